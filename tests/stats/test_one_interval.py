"""A player's plain winrate has one interval, or none, whichever command shows it."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import arena
from arena.cardroom import room
from arena.log.reader import open_log
from arena.stats.intervals import winrate_of
from arena.stats.samples import RUNNING_SUMS, add_hand, closed, sums_of, sums_of_totals

# Each case has the opponent, the experiment's keys, and whether there is an interval.
CASES = {
    "29 deals": ("fish", {"hands": 29}, False),
    "30 deals": ("fish", {"hands": 30}, True),
    "1,000 deals": ("fish", {"hands": 1000}, True),
    "29 duplicate deals": ("fish", {"hands": 29, "duplicate": True}, False),
    "30 duplicate deals": ("fish", {"hands": 30, "duplicate": True}, True),
    "one session": ("q-learning", {"hands": 200, "repeats": 1}, False),
    "two sessions": ("q-learning", {"hands": 20, "repeats": 2}, True),
    "two short sessions": ("q-learning", {"hands": 10, "repeats": 2}, False),
}


def play(case, folder):
    opponent, keys, _ = CASES[case]
    return arena.run({"agents": ["shark", opponent], **keys}, folder, workers=1)


def textbook_interval(folder):
    """SciPy's, from the shark's mean in each sample."""
    log = open_log(folder)
    (batch,) = log.batches()
    won = 100 * batch["seat_net"][batch["seat_player"] == log.player_id("shark")]
    by_sample = (won / batch["big_blind"]).reshape(len(set(batch["sample"])), -1).mean(axis=1)
    return tuple(stats.ttest_1samp(by_sample, 0).confidence_interval())


@pytest.mark.parametrize("case", CASES)
def test_run_players_and_winrate_agree(case, tmp_path):
    run = play(case, tmp_path).results.set_index("player").loc["shark"]
    player = arena.players(tmp_path).set_index("player").loc["shark"]
    raw = arena.estimate_winrate(tmp_path, "shark").estimators.loc["raw"]
    expected = textbook_interval(tmp_path) if CASES[case][2] else (np.nan, np.nan)
    for found in ((run.low, run.high), (player.ci95_low, player.ci95_high), (raw.low, raw.high)):
        assert found == pytest.approx(expected, rel=1e-9, nan_ok=True)


@pytest.mark.parametrize("case", ["29 deals", "1,000 deals"])
def test_the_page_shows_one_interval(case, tmp_path):
    folder = play(case, tmp_path / "run").folder
    rows = []
    for filters in (arena.Filters(player="shark"), arena.Filters()):
        arena.write_report(folder, tmp_path / "page.html", filters)
        page = (tmp_path / "page.html").read_text(encoding="utf-8").replace("−", "-")
        rows += re.findall("<tr>(.*?)(?=<tr>|</tbody>)", page, re.DOTALL)
    if CASES[case][2]:  # otherwise no row at all may have one
        rows = [row for row in rows if re.search(">(real result|shark)<", row)]
    assert len(rows) >= 3  # among the estimators, in the ranking, and among the matchups
    shown = {ends for row in rows for ends in re.findall(r"([-+][\d.]+) to ([-+][\d.]+)", row)}
    expected = tuple(f"{end:+.1f}" for end in textbook_interval(folder))
    assert shown == ({expected} if CASES[case][2] else set())


@pytest.mark.parametrize("sessions", [1, 3])
def test_a_room_with_learners_counts_sessions_as_its_log_does(sessions, tmp_path, monkeypatch):
    monkeypatch.setattr(room, "SESSION_HANDS", 600 // sessions)
    pool = {"players": 12, "fast_fold": True, "shares": {"q-learning": 1 / 12, "fish": 11 / 12}}
    experiment = {"agents": ["q-learning"], "table": {"seats": 6}, "matchups": {"pool": pool}}
    results = arena.run(experiment, tmp_path, hands=600, workers=1).results
    by_type = results.set_index("player").loc["q-learning"]
    (name,) = pd.read_csv(tmp_path / "players.csv").query("agent == 'q-learning'").player
    alone = arena.players(tmp_path).set_index("player").loc[name]
    assert np.isnan(by_type.low) == (sessions == 1)
    expected = pytest.approx((alone.ci95_low, alone.ci95_high), nan_ok=True)
    assert (by_type.low, by_type.high) == expected


def test_every_way_to_add_samples_gives_the_same_sums():
    won = np.random.default_rng(0).integers(-50, 50, (40, 3)).astype(float)
    running = np.zeros(1, RUNNING_SUMS)
    for (sample, _), result in np.ndenumerate(won):
        add_hand(running[0], sample, True, result)
    totals = won.sum(axis=1)
    assert closed(running)[0] == sums_of(totals, 3, sessions=True)
    assert closed(running)[0] == sums_of_totals(40, 3, totals.sum(), totals @ totals, sessions=True)


def test_samples_of_unequal_length_are_covered():
    rng = np.random.default_rng(1)
    hands = rng.integers(1, 7, (2000, 60))
    won = rng.normal(0.5 * hands, 5 * np.sqrt(hands))
    found = winrate_of(np.array(list(map(sums_of, won, hands))))
    assert np.mean((found.low < 50) & (found.high > 50)) == pytest.approx(0.95, abs=0.015)
