"""Where a player's money goes: `breakdown`, the totals, the graph and merged names."""

import tarfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from arena import Filters, InputError, break_down, estimate_winrate, import_hands, players, run
from arena.log.notes import Note
from arena.winrate.breakdown import KEYS
from arena.winrate.result_tables import money_table
from arena_envs.engine.codes import FOLD
from tests.hands import hands_in

HERO = "aggressive"


@pytest.fixture(scope="module")
def own_hands(played):
    """The hero's hands, worked out without the engine."""
    rows = []
    for hand in hands_in(played):
        seat = [each.player for each in hand.seats].index(HERO)
        folded = {entry.seat for entry in hand.history if entry.kind == FOLD}
        showdown = seat not in folded and len(folded) < 2
        rows.append({"seat": seat, "net": hand.seats[seat].net, "showdown": showdown})
    return pd.DataFrame(rows)


@pytest.mark.parametrize("key", [key for key in KEYS if key != "opponent"])
def test_the_groups_add_up_to_the_player(arena, played, own_hands, key):
    groups = arena("breakdown", played, "--by", key, "--player", HERO, "--json").json
    assert sum(group["net"] for group in groups) == own_hands.net.sum()
    assert sum(group["hands"] for group in groups) == len(own_hands)
    assert len({group["group"] for group in groups}) == len(groups)


def test_a_group_has_the_interval_of_its_own_hands(played, own_hands):
    groups = break_down(played, "position", HERO).set_index("group")
    for seat, position in enumerate(["small blind", "big blind", "button"]):
        nets, group = own_hands.net[own_hands.seat == seat], groups.loc[position]
        ends = np.array(stats.ttest_1samp(nets, 0).confidence_interval())
        assert [group.ci95_low, group.ci95_high] == pytest.approx(100 * ends / 2)
        assert [group.net_ci95_low, group.net_ci95_high] == pytest.approx(len(nets) * ends)


def test_each_opponent_has_the_hands_that_they_sat_in(tmp_path):
    matchups = [["shark", "fish", "rock"], ["shark", "fish", "fish"]]
    file = {"agents": ["shark", "fish", "rock"], "matchups": matchups, "table": {"seats": 3}}
    run(file, tmp_path, hands=200, workers=1)
    groups = break_down(tmp_path, "opponent", "shark").set_index("group")
    assert set(groups.index) == set(players(tmp_path).player) - {"shark"}
    for opponent, group in groups.iterrows():
        seats = [seat for hand in hands_in(tmp_path, Filters(opponent)) for seat in hand.seats]
        nets = [seat.net for seat in seats if seat.player == "shark"]
        assert (group.hands, group.net) == (len(nets), sum(nets))


@pytest.mark.slow
def test_the_graph_follows_the_running_totals(played, own_hands):
    report = estimate_winrate(played, HERO)
    graph = report.money.graph.set_index("hands")[1:]
    assert len(graph) == 1000
    assert graph.index[-1] == len(own_hands)
    at_showdown = own_hands.net.where(own_hands.showdown, 0)
    assert graph.net.tolist() == own_hands.net.cumsum()[graph.index - 1].tolist()
    assert graph.showdown.tolist() == at_showdown.cumsum()[graph.index - 1].tolist()
    assert (graph.showdown + graph.non_showdown).equals(graph.net)
    adjusted = 100 * graph.adjusted.iloc[-1] / 2 / len(own_hands)
    assert adjusted == pytest.approx(report.estimators.bb_per_100["equity"])


def test_currencies_are_never_added_together(shove, log_of):
    dollars = shove("AhAs", "KhKs", 190, currency="USD", decimals=2, rake=8, fees=2)
    euros = shove("KhKs", "AhAs", -200, currency="EUR", decimals=1, notes=Note.UNKNOWN_RAKE)
    log = log_of([dollars, euros])
    groups = break_down(log, "showdown")
    assert groups[["currency", "net"]].values.tolist() == [["EUR", -20], ["USD", 1.9]]
    report = estimate_winrate(log)
    assert (report.money.unit, report.money.graph.net.tolist()) == ("bb", [0, 95, -5])
    shown = {row[1].text: row[-1].text for row in money_table(report).cells()}
    assert shown == {"+$1.90": "$0.10", "-€20.00": "unknown"}


def test_merged_names_are_one_player_in_every_command(arena, shove, log_of):
    log = log_of([shove("AhAs", "KhKs", 200, me=name) for name in ("old", "new", "a,b")])
    merge = ["--merge", "new,old", "--merge", "a,b", "--json"]
    assert [(row["player"], row["hands"]) for row in arena("players", log, *merge).json] == [
        ("new", 3),
        ("you", 3),
    ]
    assert arena("winrate", log, *merge).json["hands"] == 3
    assert arena("breakdown", log, "--by", "hand", "--player", "old", *merge).json[0]["net"] == 600
    (against,) = arena("breakdown", log, "--by", "opponent", "--player", "you", *merge).json
    assert (against["group"], against["hands"]) == ("new", 3)


def test_an_owner_on_two_sites_can_be_merged(arena, shove, log_of, tmp_path):
    hands = [shove("AhAs", "KhKs", 200), replace(shove("AhAs", "KhKs", 200), source="other")]
    log, merge = log_of(hands), ["--merge", "me", "--json"]
    assert arena("winrate", log, "--player", "me").status == 2
    assert arena("winrate", log, "--player", "me (other)", *merge).json["hands"] == 2
    assert [row["player"] for row in arena("hands", log, *merge).json] == ["me", "me"]
    assert "me won 400 chips" in str(
        arena("report", log, "--out", tmp_path / "a.html", *merge).json
    )
    words = ["--format", "decisions", "--out", tmp_path, "--hero", "me"]
    assert arena("export", log, *words, *merge).json["exported"] == 4


@pytest.mark.parametrize(
    ("names", "cause"),
    [("me,you", "two people"), ("me", "two or more"), ("me,yuo", "did you mean 'you'")],
)
def test_names_that_cannot_be_merged(shove, log_of, names, cause):
    with pytest.raises(InputError, match=cause):
        players(log_of([shove("", "", 200)]), filters=Filters(merge=names))


def test_a_mistyped_key_gets_a_suggestion(arena, played):
    outcome = arena("breakdown", played, "--by", "postion", "--player", HERO)
    assert (outcome.status, "did you mean 'position'" in outcome.err) == (2, True)


def test_the_ggpoker_owner_wins_at_showdown_and_loses_without(shared, tmp_path):
    with tarfile.open(shared / "data" / "gg.tar.xz") as packed:
        packed.extractall(tmp_path / "files", filter="data")
    import_hands(tmp_path / "files", tmp_path / "log")
    assert break_down(tmp_path / "log", "showdown").net.round().tolist() == [135, -203]
