import json
import math
from pathlib import Path

import pytest

import arena as api
from arena_envs import InputError
from arena_envs.agent.outside import supervised
from arena_envs.agent.remarks import MOST_FAULTS, MOST_OUTPUT_BYTES, show_output
from tests.support import parts_of

FOLD = {"time_limit": 30, "then": "fold"}
HASTY = {"time_limit": 0.5, "then": "fold"}


def play(bot, out=None, workers=1, resume=False, **keys):
    experiment = {"agents": {"bot": bot, "rival": "always-raise"}, "hands": 8, "repeats": 1}
    return api.run(experiment | keys, out, workers=workers, resume=resume)


def row_of(*arguments, **keys):
    return play(*arguments, **keys).rows["results"][0]


def vicious(vice, where="act"):
    return {"type": "vices:Vicious", "vice": vice, "where": where}


def folding(**keys):
    return row_of({"type": "vices:Folder", **keys})["bb_per_100"]


@pytest.mark.parametrize(
    ("vice", "kind"),
    [
        ("raises", "error"),
        ("illegal", "illegal"),
        ("nothing", "illegal"),
        ("exits", "crash"),
        ("segfaults", "crash"),
        ("loops in C", "timeout"),
        ("swallows", "timeout"),
        ("babbles", "timeout"),
    ],
)
def test_a_class_with_a_fault_folds_and_plays_on(vice, kind):
    row = row_of(vicious(vice), faults=HASTY if kind == "timeout" else FOLD)
    assert row["faults"] == {kind: 1}
    assert row["bb_per_100"] == folding() != row_of("always-call")["bb_per_100"]


@pytest.mark.parametrize(
    ("vice", "kind"),
    [
        ("illegal", "illegal"),
        ("fraction", "illegal"),
        ("garbled", "illegal"),
        ("exit", "crash"),
        ("twice", "flood"),
        ("flood", "flood"),
        ("late", "timeout"),
    ],
)
def test_a_program_with_a_fault_folds_and_plays_on(program, vice, kind):
    row = row_of(program(vice), faults=HASTY if kind == "timeout" else FOLD)
    assert row["faults"] == {kind: 1}
    assert row["bb_per_100"] == folding()
    keeps_running = vice in ("illegal", "fraction")
    assert len(list(Path().glob("*.seen"))) == (1 if keeps_running else 2)


@pytest.mark.parametrize("where", ["hand_ended", "close"])
@pytest.mark.parametrize(("vice", "kind"), [("raises", "error"), ("exits", "crash")])
def test_a_fault_between_decisions_is_counted_and_costs_no_chips(vice, kind, where):
    row = row_of(vicious(vice, where), faults=FOLD)
    assert row["faults"] == {kind: 1}
    assert row["bb_per_100"] == row_of("always-call")["bb_per_100"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "kind"),
    [
        (vicious("raises", "start"), "error"),
        (vicious("swallows", "start"), "timeout"),
        (vicious("swallows", "always"), "timeout"),
        ({"type": "command", "run": ["sleep", 99]}, "timeout"),
    ],
)
def test_a_bot_that_never_answers_is_soon_left_out(bot, kind, monkeypatch):
    """To wait for each of its 600 decisions would take minutes."""
    monkeypatch.setattr(supervised, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(supervised, "_PATIENCE_LIMITS", 0)
    starts = 30 if kind == "error" else 0.2
    keys = {"hands": 30, "repeats": 20}
    row = row_of(bot, faults={"time_limit": 0.1, "start_limit": starts, "then": "fold"}, **keys)
    assert row["faults"] == {kind: 600}
    assert (
        row["bb_per_100"] == row_of({"type": "vices:Folder", "always": True}, **keys)["bb_per_100"]
    )


def test_start_up_is_not_charged_to_the_first_decision(program):
    row = row_of(program("slow-start"), hands=1, faults={"time_limit": 1, "then": "fold"})
    assert row["faults"] == {}
    assert row["seconds_per_decision"] < 1 / 4


@pytest.mark.parametrize("bot", ["vices:Moody", {"type": "vices:dicey", "fails_in": -1}])
def test_a_faultless_agent_plays_the_same_hands(bot):
    keys = {"hands": 40, "repeats": 2, "duplicate": True}
    free, held = play(bot, **keys), play(bot, faults=FOLD, **keys)
    assert held.sessions.equals(free.sessions)
    assert held.results["faults"].tolist() == [{}, {}]


def test_a_compiled_agent_of_the_users_is_held_to_the_rules_too():
    row = row_of({"type": "vices:dicey", "fails_in": 3}, faults=FOLD)
    assert row["faults"] == {"illegal": 2}  # it checks the flop, and then folds to the bet


def test_a_false_claim_to_have_no_memory_is_a_fault():
    play("vices:Liar", "run", faults=FOLD)
    assert "remembers = False" in Path("run/faults/bot.txt").read_text()


def test_aivat_does_not_trust_the_probabilities_of_an_agent_that_may_fail():
    standings = play("vices:FailsToFold", hands=300, faults=FOLD, variance_reduction="aivat")
    assert standings.rows["results"][0]["faults"]["error"] > 200
    assert any("leaves in the luck" in note for note in standings.notes)


def test_with_then_stop_a_time_limit_stops_the_run():
    with pytest.raises(InputError, match=r"'bot' failed in hand 3 .*no answer in 0.5 s"):
        play(vicious("loops in C"), faults={"time_limit": 0.5})


def test_faults_are_shown_and_the_first_few_kept_with_their_hands(arena):
    keys = {"agents": {"a/b": vicious("raises"), "rival": "always-raise"}, "faults": FOLD}
    Path("league.yaml").write_text(json.dumps(keys | {"hands": 8, "repeats": 7}))
    shown = arena("run", "league.yaml", "--out", "run", "--workers", 1).out
    assert "error 7" in shown
    assert "1 agent had 7 faults" in shown
    (kept,) = Path("run/faults").iterdir()
    assert kept.read_text().count("ZeroDivisionError") == MOST_FAULTS
    assert kept.read_text().count("Hand 3, preflop") == MOST_FAULTS
    mine, rival = arena("run", "league.yaml", "--out", "run", "--resume", "--json").json["results"]
    assert (mine["faults"], rival["faults"]) == ({"error": 7}, {})
    assert mine["seconds_per_decision"] > 0
    assert rival["seconds_per_decision"] is None


def test_what_is_printed_is_kept_up_to_a_bound():
    play(vicious("babbles"), "run", faults=HASTY, repeats=2)
    assert Path("run/stderr/bot.txt").stat().st_size == MOST_OUTPUT_BYTES


def test_a_flood_in_one_run_does_not_silence_the_next(capsys):
    show_output("bot", b"x" * MOST_OUTPUT_BYTES)
    capsys.readouterr()
    play(vicious("babbles"), faults=HASTY)
    assert "bot: " in capsys.readouterr().err


@pytest.mark.slow
def test_faults_survive_workers_and_a_resume(monkeypatch):
    from arena.runner.run_folder import RunFolder

    keys = {"faults": FOLD, "repeats": 4}
    whole = row_of(vicious("raises"), "whole", workers=2, **keys)
    assert 'vices.py", line' in Path("whole/faults/bot.txt").read_text()
    keep = RunFolder.keep

    def keep_two(self, unit, *rest):
        if unit == 2:
            raise KeyboardInterrupt
        keep(self, unit, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "keep", keep_two)
        play(vicious("raises"), "cut", **keys)
    resumed = row_of(vicious("raises"), "cut", resume=True, **keys)
    assert resumed["faults"] == whole["faults"] == {"error": 4}
    assert parts_of(Path("cut")) == parts_of(Path("whole"))


def test_a_card_room_survives_its_players(program):
    agents = {"class": vicious("exits", "always"), "program": program("exit"), "fish": None}
    pool = {"players": 3, "shares": dict.fromkeys(agents, 1 / 3)}
    keys = {"agents": agents, "matchups": {"pool": pool}, "table": {"seats": 3}, "hands": 10}
    rows = api.run(keys | {"faults": FOLD}, workers=1).rows["results"]
    faults = {row["player"]: set(row["faults"]) for row in rows}
    assert faults == {"class": {"crash"}, "program": {"crash"}, "fish": set()}


def test_an_agent_in_our_own_process_is_timed():
    mine, rival = play(vicious("dawdles", "always"), hands=1, table={"stack": 4}).rows["results"]
    assert mine["seconds_per_decision"] >= 0.5
    assert math.isnan(rival["seconds_per_decision"])


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"time_limit": 0}, "faults.time_limit: should be greater than 0"),
        ({"then": "fould"}, "did you mean 'fold'"),
        ({"timelimit": 1}, "did you mean 'time_limit'"),
        ("fold", "faults: should be keys with values"),
    ],
)
def test_bad_rules_are_refused(faults, message):
    with pytest.raises(InputError, match=message):
        play("random", faults=faults)
