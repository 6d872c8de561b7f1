"""Who is best: the Nash average, the worst matchup, and their intervals."""

import json
import re
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import arena as api
from arena.runner.best import with_nash_and_worst
from arena.runner.nash import equilibrium, nash_averages

CIRCLE = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]], float)
FOUR = {name: name for name in ("conservative", "deceptive", "q-learning", "shark")}


def with_copy(gaps, agent):
    order = [*range(len(gaps)), agent]
    return gaps[np.ix_(order, order)]


@pytest.mark.parametrize(
    ("gaps", "weights"),
    [
        (CIRCLE, [1 / 3] * 3),
        (with_copy(CIRCLE, 2), [1 / 3, 1 / 3, 1 / 6, 1 / 6]),
        (np.zeros((4, 4)), [1 / 4] * 4),
        # Each weighs as much as the gap between the other two.
        ([[0, 1, -2], [-1, 0, 3], [2, -3, 0]], [3 / 6, 2 / 6, 1 / 6]),
        # The first two draw, and the third would win from an even mix of them.
        ([[0, 0, 1], [0, 0, -3], [-1, 3, 0]], [3 / 4, 1 / 4, 0]),
    ],
)
def test_the_equilibrium_of_known_games(gaps, weights):
    assert equilibrium(np.array(gaps, float)) == pytest.approx(weights, abs=1e-6)


def test_nobody_wins_from_the_equilibrium_and_a_copy_changes_no_average():
    rng = np.random.default_rng(0)
    for count in rng.integers(2, 12, 60):
        half = rng.normal(0, 100, (count, count))
        gaps = half - half.T
        weights = equilibrium(gaps)
        assert weights.sum() == pytest.approx(1)
        assert (gaps @ weights).max() < 1e-6
        larger = with_copy(gaps, rng.integers(count))
        averages = nash_averages(larger, equilibrium(larger))[:count]
        assert averages == pytest.approx(gaps @ weights, abs=1e-6)


@pytest.mark.parametrize("scale", [0, 1, 10])
def test_the_intervals_cover_a_known_truth(scale):
    """A circle, and a fourth that loses 1, 2 and 3 to its members."""
    truth = np.zeros((4, 4))
    truth[:3, :3] = CIRCLE
    truth[:3, 3] = [1, 2, 3]
    truth[3, :3] = [-1, -2, -3]
    known = {"nash": scale * np.array([0, 0, 0, -2]), "worst": scale * np.array([-1, -1, -1, -3])}
    rng = np.random.default_rng(scale)
    reach = stats.t.ppf(0.975, 100)
    rows = []
    for _ in range(40):
        pairs = []
        for agent, opponent in combinations(range(4), 2):
            gap = scale * truth[agent, opponent] + rng.normal()
            rate = {"bb_per_100": gap, "se": 1, "low": gap - reach, "high": gap + reach}
            pairs.append({"agent": agent, "opponent": opponent} | rate)
        rows += with_nash_and_worst([{"agent": agent} for agent in range(4)], pairs)
    for key, values in known.items():
        held = [row[f"{key}_low"] <= values[row["agent"]] <= row[f"{key}_high"] for row in rows]
        assert np.mean(held) >= 0.92
        if scale == 10:
            assert all(row[f"{key}_high"] < -10 for row in rows if row["agent"] == 3)


def test_the_agent_that_beats_all_leads_however_many_weak_ones_there_are(arena, tmp_path):
    for agents in (FOUR, FOUR | {"copy": "q-learning"}):
        (tmp_path / "league.yaml").write_text(json.dumps({"agents": agents, "hands": 4000}))
        document = arena("run", tmp_path / "league.yaml", "--no-log", "--json").json
        first, *others = document["ranking"]
        assert document["best"] == first["agent"] == "shark"
        assert (first["nash"], first["nash_weight"]) == (0, 1)
        assert first["worst_ci95"][0] > 0
        assert first["bb_per_100"] < max(row["bb_per_100"] for row in others)


def test_a_heads_up_matchup_prints_once_unless_there_is_rake(arena, tmp_path):
    duel = {"agents": ["always-fold", "always-raise"], "hands": 100}
    (tmp_path / "duel.yaml").write_text(json.dumps(duel))
    text = arena("run", tmp_path / "duel.yaml", "--no-log").out
    assert "always-raise is best" in text
    assert "-75.0" not in text
    raked = {"agents": ["always-call", "fish"], "table": {"rake": {"rate": 0.1}}, "hands": 100}
    (tmp_path / "raked.yaml").write_text(json.dumps(raked))
    text = arena("run", tmp_path / "raked.yaml", "--no-log").out
    assert re.search(r"always-call +100 .*\n +fish +100 ", text)


def test_nobody_is_best_without_intervals_or_in_a_card_room():
    few = api.run({"agents": ["always-fold", "always-raise", "fish"], "hands": 10})
    assert few.best is None
    assert few.ranking["nash_low"].isna().all()
    pool = {"players": 30, "shares": {"shark": 0.5, "fish": 0.5}}
    assert api.run({"matchups": {"pool": pool}, "hands": 300}).best is None
