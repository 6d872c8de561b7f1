"""`type: acpc`"""

import json
import re
import sys

import gymnasium
import pytest
from pokerkit import HandHistory

import arena as api
from arena_agents import blueprint
from arena_envs import InputError
from arena_envs.agent.session import Driver, Player, _advance
from arena_envs.cards.notation import parse_cards
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import give_cards, post_blinds
from tests.acpc.bot import Rules
from tests.acpc.support import Transcript, bot, game_file, heard
from tests.hands import hands_in
from tests.support import have_ended, parts_of, slow, untimed


def play(folder, style, *others, hands=20, log=None, workers=1, **keys):
    agents = {"bot": bot(folder, style)} | {f"other{i}": kind for i, kind in enumerate(others)}
    table = {"seats": len(agents)} | keys.pop("table", {})
    experiment = {"agents": agents, "table": table, "hands": hands, "repeats": 1}
    experiment |= {"matchups": [list(agents)]} | keys
    return api.run(experiment, log and folder / log, workers=workers)


def bettings(folder):
    (lines,) = heard(folder).values()
    return [line.split(":")[3] for line in lines]


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("arena.running._draw", lambda *arguments: None)


@pytest.mark.parametrize("seats", [*slow(2), 3])
def test_we_send_the_real_dealers_lines(shared, tmp_path, seats):
    real = Transcript(shared, seats)
    (tmp_path / "script.json").write_text(json.dumps(real.answers))
    built = blueprint("acpc", {"run": bot(tmp_path, "script")["run"]})
    game = TableConfig(seats=seats, blinds=(50, 100), stack=20_000).new_game()
    game["table"]["starting_stacks"] = 20_000
    with Driver([Player(f"p{seat}", built) for seat in range(seats)]) as driver:
        game["agents"][:seats] = driver.seated
        for number, _, cards, nets, names in real.hands:
            holes, _, board = cards.partition("/")
            seat_at = [int(name[1]) - 1 for name in names.split("|")]
            for seat, hole in zip(seat_at, holes.split("|"), strict=True):
                give_cards(game, seat, *parse_cards(hole))
            runout = parse_cards(board.replace("/", ""))
            game["runout"][: len(runout)] = runout
            game["table"]["hand_number"] = int(number)
            post_blinds(game, seats, seat_at[-1])
            driver.run(game, _advance, game.base)
            driver.finish_hand(game)
            exact = list(map(float, nets.split("|")))
            assert game["table"]["net"][seat_at] == pytest.approx(exact, abs=0.5)
    assert len(real.hands) == {2: 1000, 3: 500}[seats]
    assert sorted(heard(tmp_path).values()) == sorted(real.sent)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seats", [2, 3, 6])
def test_we_send_pokerkits_lines(tmp_path, seats):
    play(tmp_path, "random", *["random"] * (seats - 1), hands=30, log="log")
    api.export_hands(tmp_path / "log", "phh", tmp_path / "all.phhs")
    expected = []
    with (tmp_path / "all.phhs").open("rb") as file:
        for number, history in enumerate(HandHistory.load_all(file)):
            told = history.to_acpc_protocol(history.players.index("bot"), number)
            expected += [line.strip() for way, line in told if way == "S->"]
    assert list(heard(tmp_path).values()) == [expected]


@pytest.mark.parametrize(
    ("move", "played"),
    [("r3", "r4"), ("r-9", "r4"), ("r999", "r200"), ("B6", "r6"), ("r", "c"), ("pass", "c")],
)
def test_an_invalid_action_is_mended_as_by_the_real_dealer(tmp_path, capsys, move, played):
    play(tmp_path, move, "always-call", hands=1)
    assert bettings(tmp_path)[1] == played
    assert (f"is invalid, and was played as {played}" in capsys.readouterr().err) == (move != "B6")


def test_the_bots_free_fold_is_a_check(tmp_path):
    play(tmp_path, "f", "always-call", hands=2)
    assert bettings(tmp_path)[-1] == "cc/cc/cc/cc"


def test_answers_to_other_states_are_ignored(tmp_path):
    eager = play(tmp_path, "eager", "random", "random").results
    assert untimed(eager).equals(untimed(play(tmp_path, "c", "random", "random").results))


def test_an_opponents_free_fold_is_told_within_the_rules(tmp_path):
    play(tmp_path, "c", "tests.acpc.players:Folder", "always-raise", hands=3)
    ends = [
        betting for betting in bettings(tmp_path) if Rules([200] * 3, 1, 2, betting).turn is None
    ]
    assert len(ends) == 3 and all(betting.count("f") == 1 for betting in ends)
    for seats in (2, 3, 4):
        others = ["tests.acpc.players:Folder", "random", "tests.acpc.players:Folder"][: seats - 1]
        play(tmp_path, "random", *others, hands=60)  # the bot stops at any state against the rules


def test_a_war_of_raises_stays_within_the_protocols_limit(tmp_path):
    play(tmp_path, "r0", "tests.acpc.players:Spy", hands=2)
    longest = [len(re.findall("[cr]", betting.split("/")[0])) for betting in bettings(tmp_path)]
    assert max(longest) == 64


@pytest.mark.slow
def test_each_session_and_rotation_has_one_process_on_any_number_of_workers(tmp_path):
    keys = {"duplicate": True, "variance_reduction": "chance", "repeats": 2}
    play(tmp_path, "random", "shark", log="one", **keys)
    assert len(heard(tmp_path)) == 4
    play(tmp_path, "random", "shark", log="two", workers=2, **keys)
    assert parts_of(tmp_path / "one") == parts_of(tmp_path / "two")
    assert len(hands_in(tmp_path / "two")) == 80
    assert len(heard(tmp_path)) == 8 and have_ended(heard(tmp_path))


@pytest.mark.parametrize(
    ("style", "message"), [("exit", "exited with status 7"), ("rude", "it began with 'HELLO'")]
)
def test_a_failing_bot_stops_the_run_with_the_cause(tmp_path, style, message):
    with pytest.raises(InputError, match=message):
        play(tmp_path, style, "always-call")
    assert have_ended(heard(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "faults", "processes"),
    [("exit", "crash", 2), ("hang", "timeout", 2), ("pass", "", 1)],
)
def test_under_faults_a_failed_bot_is_started_again(tmp_path, style, faults, processes):
    run = play(tmp_path, style, "always-raise", hands=8, faults={"time_limit": 2, "then": "fold"})
    assert run.results.set_index("player")["faults"]["bot"] == ({faults: 1} if faults else {})
    assert len(heard(tmp_path)) == processes and have_ended(heard(tmp_path))
    assert any(lines[-1].split(":")[2] == "7" for lines in heard(tmp_path).values())


def test_a_program_that_never_connects_is_reported():
    silent = {"type": "acpc", "run": [sys.executable, "-S", "-c", "print('no such option')"]}
    with pytest.raises(InputError, match=r"(?s)exited with status 0.*no such option"):
        api.run({"agents": {"bot": silent, "fish": None}, "hands": 2}, workers=1)


@pytest.mark.parametrize(
    ("table", "obstacle"),
    [
        ({"ante": 1}, "antes"),
        ({"straddle": 4}, "straddles"),
        ({"carry_over": True}, "stacks that carry over"),
        ({"stack": [200, 200, 100]}, "stacks that differ"),
        ({"stack": {"min": 100, "max": 200}}, "stacks that differ"),
        ({"stack": 2}, "stacks of one big blind"),
        ({"stack": 2**31}, "stacks above"),
    ],
)
def test_a_table_that_no_game_file_describes_is_refused(tmp_path, table, obstacle):
    with pytest.raises(InputError, match=f"bot: an ACPC bot cannot play with {obstacle}"):
        play(tmp_path, "c", "fish", "rock", table=table)
    assert not heard(tmp_path)


def test_the_user_is_told_the_game_file_until_they_name_it(tmp_path, capsys):
    def run(**settings):
        agents = {"bot": bot(tmp_path, "c") | settings, "fish": None}
        api.run({"agents": agents, "hands": 1, "repeats": 1}, workers=1)
        return capsys.readouterr().err

    told = re.search("GAMEDEF.*END GAMEDEF", run(), re.DOTALL)[0]
    assert "stack = 200 200\nblind = 2 1\nfirstPlayer = 2 1 1 1" in told
    (tmp_path / "told.game").write_text(told)
    assert "GAMEDEF" not in run(game=tmp_path / "told.game")
    with pytest.raises(InputError, match=r"(?s)for another table.*stack = 200 200"):
        run(game=game_file(tmp_path, [20_000] * 2))


def test_it_is_an_opponent_in_an_environment(tmp_path):
    with gymnasium.make("arena.gym:Holdem-v0", opponents=[bot(tmp_path, "c")]) as env:
        env.reset(seed=1)
        while not any(env.step(1)[2:4]):
            pass
    assert "cc/cc/cc/cc" in bettings(tmp_path) and have_ended(heard(tmp_path))
    with pytest.raises(InputError, match="cannot play with antes"):
        gymnasium.make("arena.gym:Holdem-v0", opponents=[bot(tmp_path, "c")], ante=1)
