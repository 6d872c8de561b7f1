"""The intervals of the card room and of `players` hold a known truth about 95% of the time."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.cardroom.contest import RoomPlan
from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena.stats.catalogue import STATISTICS
from arena.stats.intervals import effective_opportunities, rate_interval, winrate_of
from arena.stats.samples import sums_of
from arena_envs.engine.config import TableConfig


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shares", "seats"),
    [
        ({"rock": 0.3, "shark": 0.3, "fish": 0.4}, 6),
        ({"always-fold": 0.5, "aggressive": 0.5}, 3),  # who sits with whom decides much
    ],
)
def test_a_types_winrate_in_a_card_room(shares, seats):
    """One population lives its life 120 times over, and the truth is the mean of them all."""
    table = TableConfig.checked({"seats": seats})
    room = open_room(Pool(players=40, shares=shares), table, {}, 4000, 0, Path())
    lives = replace(room, units=[replace(room.units[0], seed=seed) for seed in range(120)])
    plan = RoomPlan(lives, sorted(shares))
    sums = np.array([plan.play(life, None, lambda hands: None) for life in range(120)])
    truth = 100 * sums["won"].sum(axis=0) / sums["hands"].sum(axis=0)
    found = winrate_of(sums)
    covered = (found.low <= truth) & (truth <= found.high)
    assert covered.mean(axis=0).min() >= 0.89
    assert covered.mean() <= 0.985


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """300 players who are all alike, with stacks that carry over and no rake."""
    folder = tmp_path_factory.mktemp("twins")
    pool = {"players": 300, "shares": {"fish": 1}, "spread": 0, "regulars": 0}
    experiment = {"agents": ["fish"], "table": {"seats": 6}, "matchups": {"pool": pool}}
    arena.run(experiment, folder, hands=40_000, workers=1)
    return arena.players(folder, "all").query("hands >= 100")


def test_each_players_winrate(twins):
    assert 0.92 <= np.mean((twins.ci95_low <= 0) & (twins.ci95_high >= 0)) <= 0.98


def test_each_players_statistics(twins):
    """The truth is the rate of all the players together."""
    coverage = {}
    for name in STATISTICS:
        rows = twins[(twins[f"{name}_opportunities"] >= 10) & twins[f"{name}_ci95_low"].notna()]
        if len(rows) >= 200:
            truth = np.average(rows[name], weights=rows[f"{name}_opportunities"])
            low, high = rows[f"{name}_ci95_low"], rows[f"{name}_ci95_high"]
            coverage[name] = np.mean((low - 1e-9 <= truth) & (truth <= high + 1e-9))
    assert len(coverage) > 40
    assert {name: share for name, share in coverage.items() if share < 0.89} == {}
    assert 0.94 <= np.mean(list(coverage.values())) <= 0.97


@pytest.mark.parametrize(("samples", "each", "sessions"), [(200, 4, False), (8, 200, True)])
def test_a_rate_whose_opportunities_come_in_related_runs(samples, each, sessions):
    rng = np.random.default_rng(0)
    taken = rng.binomial(each, rng.beta(2, 3, (2000, samples)))
    sums = np.array([sums_of(row, each, sessions=sessions) for row in taken])
    low, high = rate_interval(sums["won"] / sums["hands"], effective_opportunities(sums))
    assert np.mean((low < 0.4) & (high > 0.4)) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("repeats", [1, 6])
def test_a_learners_statistics_count_its_sessions(repeats, tmp_path):
    experiment = {"agents": ["q-learning", "aggressive"], "hands": 300, "repeats": repeats}
    arena.run(experiment, tmp_path, workers=1)
    learner = arena.players(tmp_path, "vpip").set_index("player").loc["q-learning"]
    low, high = rate_interval(learner.vpip, learner.hands)
    if repeats == 1:
        assert np.isnan(learner.vpip_ci95_low)
    else:
        assert learner.vpip_ci95_high - learner.vpip_ci95_low > 1.3 * (high - low)
