from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from scipy import stats

from arena.log.writer import LogWriter
from arena.stats.intervals import rate_interval
from arena.stats.players import players
from tests.field.paper import hand, walk, write_log
from tests.hands import batch_of

RAISED = "sb raises 5, bb calls 4 / bb bets 4, sb calls 4 / bb bets 8, sb folds"


@pytest.fixture
def log(tmp_path):
    day = {"currency": "USD", "decimals": 2, "time": datetime(2024, 3, 1, tzinfo=UTC)}
    hands = [
        walk(**day),
        hand(RAISED, "bb sb", nets={"bb": 9, "sb": -10}, **day),
        hand("sb raises 5, bb folds", "bb sb", nets={"bb": -2, "sb": 2}, **day),
        walk(**day | {"time": datetime(2024, 3, 2, tzinfo=UTC)}),
    ]
    return write_log(tmp_path / "log", hands)


def test_the_table_as_json(arena, log):
    big, small = arena("players", log, "--json", "--stats", "donk").json
    assert (big["player"], big["hands"], big["net"], big["bb_per_100"]) == ("bb", 4, 0.09, 112.5)
    assert (big["vpip"], big["agr"], big["postflop_bets"], big["ci95"]) == (0.25, None, 2, None)
    assert (small["net"], small["vpip"], small["pfr"], small["agr"]) == (-0.1, 0.5, 0.5, 0)
    assert (big["donk_flop"], big["donk_flop_opportunities"]) == (1, 1)
    assert small["donk_flop"] is small["donk_flop_ci95"] is None


@pytest.mark.parametrize(("definition", "rates"), [("tracker", [0.5, 0.5]), ("paper", [0.25] * 2)])
def test_other_definitions_of_vpip(arena, log, definition, rates):
    rows = arena("players", log, "--json", "--vpip", definition, "--stats", "vpip").json
    assert [row["vpip"] for row in rows] == rates


def test_filters(arena, log):
    (row,) = arena("players", log, "--json", "--player", "sb", "--from", "2024-03-02").json
    assert (row["player"], row["hands"]) == ("sb", 1)


@pytest.mark.parametrize("words", [["--stats", "nope"], ["--vpip", "papr"], ["--sort", "nett"]])
def test_mistakes_get_one_line(arena, log, words):
    outcome = arena("players", log, *words)
    assert outcome.status == 2 and outcome.err.count("\n") == 1 and words[1] in outcome.err


@pytest.mark.parametrize("words", [[], ["--stats", "steal"], ["--stats", "all", "--top", "1"]])
def test_names_stay_text(arena, tmp_path, words):
    odd = walk()
    odd.seats[0].player = "[red]\x1b[2J"
    out = arena("players", write_log(tmp_path / "log", [odd]), *words).out
    assert "[red]" in out and "\x1b" not in out and "No interval under 30 deals" in out


def test_money_is_not_summed_across_currencies(tmp_path):
    euros = walk(currency="EUR", decimals=2)
    euros.seats[0].player = "other"
    hands = [walk(), walk(5, decimals=1, big_blind=20), euros]
    table = players(write_log(tmp_path / "log", hands)).set_index("player")
    assert table.net["bb"] == 1.5 and table.net["other"] == 0.01 and np.isnan(table.net["sb"])
    assert table.bb_per_100["bb"] == pytest.approx(100 * (1 / 2 + 5 / 20) / 2)


def test_anonymous_seats_are_nobody(tmp_path):
    played = walk()
    played.seats[1] = replace(played.seats[1], anonymous=True)
    table = players(write_log(tmp_path / "log", [played]), stats="steal")
    assert table[["player", "hands", "steal_opportunities"]].to_numpy().tolist() == [["bb", 1, 0]]


def interval_of(folder, won, sessions=0):
    """The interval of a player who won these chips, over so many sessions with memory."""
    hands = [walk(int(chips), session=i * sessions // len(won)) for i, chips in enumerate(won)]
    batch = batch_of(hands)
    column = batch.table.schema.get_field_index("learning")
    learning = [[sessions > 0] * len(won)]
    batch.table = batch.table.set_column(column, batch.table.field(column), learning)
    with LogWriter(folder) as writer:
        writer.add(batch)
    return players(folder).set_index("player").loc["bb", ["ci95_low", "ci95_high"]].tolist()


def test_the_sample_is_the_hand_or_a_session_with_memory(tmp_path):
    won = np.random.default_rng(0).integers(-50, 50, 600)
    by_hand = stats.ttest_1samp(50 * won, 0).confidence_interval()
    by_session = stats.ttest_1samp(50 * won.reshape(3, -1).mean(1), 0).confidence_interval()
    assert interval_of(tmp_path / "hands", won) == pytest.approx(by_hand)
    assert interval_of(tmp_path / "sessions", won, sessions=3) == pytest.approx(by_session)
    assert np.isnan(interval_of(tmp_path / "one", won, sessions=1)).all()


def test_a_rate_has_wilsons_interval():
    expected = stats.binomtest(3, 20).proportion_ci(method="wilson")
    assert rate_interval(3 / 20, 20) == pytest.approx(expected, abs=1e-4)


def test_the_frame_has_each_statistics_interval(log):
    small = players(log, stats="pfr,donk").set_index("player").loc["sb"]
    expected = stats.binomtest(2, 4).proportion_ci(method="wilson")
    assert (small.pfr_ci95_low, small.pfr_ci95_high) == pytest.approx(expected, abs=1e-4)
    assert np.isnan([small.donk_flop_ci95_low, small.donk_flop_ci95_high]).all()
