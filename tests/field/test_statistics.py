import re
import tarfile
from pathlib import Path

import pytest

import arena as holdem
from arena.stats.basics import Vpip, aggression_factor, basics_of
from arena.stats.catalogue import STATISTICS, find_statistics
from arena.stats.counting import OpportunityCounts
from arena_envs.errors import InputError
from tests.field import plain_count
from tests.field.paper import hand, walk
from tests.hands import batch_of, hands_in


def counted(hands):
    batch = batch_of(hands)
    tally = OpportunityCounts(list(STATISTICS.values()), len(batch.players))
    tally.add(batch, batch["seat_player"])
    return {
        (player, name): (tally.done[row, i], tally.opportunities[row, i])
        for row, player in enumerate(batch.players)
        for i, name in enumerate(tally.names)
    }


STEAL = "utg folds, hj folds, co folds, btn raises 5, sb folds"
ON_PAPER = {
    "walk": (walk(), "bb vpip 0/1, bb vpip_tracker 0/0, bb won_hand 1/1, sb steal 0/1"),
    "squeeze": (
        hand(
            "utg raises 6, hj calls 6, co folds, btn raises 24, sb folds, bb folds, "
            "utg folds, hj folds"
        ),
        "utg fold_to_three_bet 1/1, hj fold_to_three_bet 0/0, hj cold_call 1/1, btn squeeze 1/1, "
        "co squeeze 0/1, sb three_bet 0/0, sb four_bet 0/1, btn steal 0/0, btn vpip_paper 0/1, "
        "utg open_raise_early 1/1, btn three_bet_button 1/1, btn saw_flop 0/1",
    ),
    "check-raise takes the lead away": (
        hand(
            f"{STEAL}, bb calls 3 / bb checks, btn bets 6, bb raises 18, btn calls 12 / "
            "bb checks, btn bets 20, bb folds"
        ),
        "btn steal 1/1, sb fold_to_steal 1/1, bb call_steal 1/1, bb donk_flop 0/1, "
        "btn cbet_flop 1/1, bb raise_cbet_flop 1/1, bb check_raise_flop 1/1, btn cbet_turn 0/0, "
        "btn fold_to_raise_flop 0/1, btn aggression 2/3, bb aggression_frequency 1/2, "
        "bb went_to_showdown 0/1, btn won_when_saw_flop 1/1, btn saw_river 0/1",
    ),
    "donk bet": (
        hand(f"{STEAL}, bb calls 3 / bb bets 3, btn folds"),
        "bb donk_flop 1/1, btn cbet_flop 0/0, btn fold_to_donk_flop 1/1, bb small_bet 1/1, "
        "btn fold_to_cbet_flop 0/0",
    ),
    "probe and a raked split pot": (
        hand(
            f"{STEAL}, bb calls 3 / bb checks, btn checks / bb bets 20, btn calls 20 / "
            "bb checks, btn checks",
            nets={"bb": -1, "btn": -1, "sb": -1},
        ),
        "bb probe_turn 1/1, bb donk_turn 0/0, btn delayed_cbet 0/0, bb won_at_showdown 1/1",
    ),
    "an uncalled bet is not winnings": (
        hand(
            "sb raises 199, bb calls 48", "bb sb", stacks={"bb": 50}, nets={"bb": 50, "sb": -50}
        ),
        "sb won_at_showdown 0/1, bb won_at_showdown 1/1, bb three_bet 0/0, bb saw_river 1/1, "
        "sb vpip_small_blind 1/1, sb vpip_button 0/0",
    ),
    "posts are not voluntary, and the small blind is missing": (
        hand("utg folds, co checks, btn folds, bb raises 6, co folds", "bb utg co btn",
             blinds="bb big 2, co posts 2"),
        "co vpip 0/1, co posted_blind 1/1, co limp 0/0, bb vpip_big_blind 1/1, bb three_bet 0/0",
    ),
    "a straddle is not a raise": (
        hand("btn raises 12, sb folds, bb folds, utg folds", "sb bb utg btn",
             blinds="sb small 1, bb big 2, utg straddles 4"),
        "btn open_raise 1/1, btn three_bet 0/0, utg pfr 0/1, utg vpip 0/1, btn large_open 0/1",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", ON_PAPER)
def test_hands_worked_out_on_paper(case):
    played, answers = ON_PAPER[case]
    found = counted([played])
    for player, name, answer in map(str.split, answers.split(",")):
        assert "{:.0f}/{:.0f}".format(*found[player, name]) == answer, (player, name)


@pytest.fixture(scope="module")
def wild_hands(tmp_path_factory):
    hands = []
    for seats, stack, ante in ((2, 200, 0), (6, 400, 0), (9, 90, 1)):
        kinds = ["optimistic", "shark", "gambler", "fish", "rock", "conservative", "random"]
        experiment = {
            "table": {"seats": seats, "stack": stack, "ante": ante},
            "agents": kinds[:seats],
            "matchups": [(kinds * 2)[:seats]],
        }
        folder = tmp_path_factory.mktemp("wild") / "log"
        holdem.run(experiment, out=folder, hands=400, workers=1)
        hands += hands_in(folder)
    return hands


def assert_matches_plain_count(hands):
    done, chances = plain_count.count(hands)
    found = counted(hands)
    assert found == {key: (done[key], chances[key]) for key in found}
    return {name for (_, name), (_, seen) in found.items() if seen}


def test_every_statistic_matches_a_plain_count(wild_hands):
    assert assert_matches_plain_count(wild_hands) == set(STATISTICS)


def test_real_hands_match_a_plain_count(arena, shared, tmp_path):
    with tarfile.open(shared / "data" / "stars-odd.tar.xz") as packed:
        packed.extractall(tmp_path / "files", filter="data")
    assert arena("import", tmp_path / "files", "--out", tmp_path / "log").status == 0
    assert assert_matches_plain_count(hands_in(tmp_path / "log"))


def test_the_basics_agree_with_the_statistics(wild_hands):
    batch, found = batch_of(wild_hands), counted(wild_hands)
    facts = basics_of(batch)
    for row, player in enumerate(batch.players):
        own = batch["seat_player"] == row
        for definition, name in zip(Vpip, ("vpip", "vpip_tracker", "vpip_paper"), strict=True):
            assert tuple(part[own].sum() for part in facts.vpip(definition)) == found[player, name]
        bets, calls = facts.bets[own].sum(), facts.calls[own].sum()
        assert (bets, bets + calls) == found[player, "aggression"]
        assert facts.raised[own].sum() == found[player, "pfr"][0]


def test_agr_without_calls():
    assert aggression_factor([3, 1, 0], [2, 0, 0]).tolist() == [1.5, float("inf"), 0]


def test_names_as_trackers_spell_them():
    found = find_statistics(["3-bet, WTSD", "fold to 3bet", "c-bet"])
    names = ["three_bet", "went_to_showdown", "fold_to_three_bet", "cbet_flop"]
    assert [statistic.name for statistic in found] == names
    with pytest.raises(InputError, match="did you mean 'squeeze'"):
        find_statistics("squeez")


def test_the_docs_define_every_statistic():
    page = (Path(__file__).parents[2] / "docs" / "players.md").read_text(encoding="utf-8")
    for statistic in STATISTICS.values():
        name, definition = statistic.name, statistic.definition
        # A family has one row.
        if member := re.search(r" \((on the|position:) ([\w ]+)\)$", definition):
            family = "STREET" if member[1] == "on the" else "POSITION"
            name = name.removesuffix(member[2].replace(" ", "_")) + family
            definition = definition.removesuffix(member[0])
        assert f"| `{name}` | {definition} |" in page
