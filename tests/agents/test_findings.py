"""The statistics behind studies/findings.py."""

import numpy as np
import pandas as pd
import pytest

import arena
from studies.adaptive import hypotheses
from studies.adaptive.effects import Effect, least, mean_of
from studies.adaptive.play import MIXTURES, bundled


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(1, 3, "supported"), (-9, -1, "refuted"), (-2, 2, "refuted"), (-2, 30, "undecided")],
)
def test_verdicts(low, high, verdict):
    assert Effect((low + high) / 2, low, high).verdict == verdict


@pytest.mark.parametrize("truths", [(0, 0, 0), (0, 1, 5)])
def test_the_interval_of_the_least_of_three_covers_the_truth(truths):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        effect = least([mean_of(rng.normal(truth, 10, 30), comparisons=3) for truth in truths])
        covered += effect.low <= 0 <= effect.high
    assert covered >= 940


@pytest.mark.parametrize(
    ("a_over_c", "loss", "verdict"), [(-30, 10, "supported"), (30, -10, "refuted")]
)
def test_only_a_cycle_leaves_no_agent_dominant(a_over_c, loss, verdict):
    noise = np.array([-1.0, 1.0] * 10)
    sessions = {("a", "b"): 10 + noise, ("b", "c"): 20 + noise, ("c", "a"): noise - a_over_c}
    effect = hypotheses._worst_loss_of_the_best(sessions, ["a", "b", "c"])
    assert (effect.value, effect.verdict) == (loss, verdict)


def values_of(group):
    return [(finding.hypothesis, pytest.approx(finding.effect.value)) for finding in group.findings]


def test_early_and_late_winrates_are_those_of_the_logged_hands(tmp_path):
    arena.run(bundled("explore-exploit") | {"repeats": 2}, tmp_path, hands=22_000)
    columns = ["hand_number", "seat_player", "seat_net"]
    seats = pd.read_parquet(tmp_path / "hands", columns=columns).explode(columns[1:])
    won = seats.query("seat_player == 'q-learning'").groupby("hand_number")["seat_net"].mean()
    rates = 100 * won.to_numpy(float) / 2  # the big blind is two chips
    assert values_of(hypotheses.explore_exploit(2)) == [
        ("EE-H1", -rates[:100].mean()),
        ("EE-H2", rates[400:500].mean()),
        ("EE-H2", rates[20_000:].mean()),
    ]


def winrates(name):
    """Of the first agent of each matchup, by that agent and its rival."""
    results = arena.run(bundled(name) | {"repeats": 2}).results.drop_duplicates("matchup")
    return pd.Series(results["bb_per_100"].to_numpy(), pd.MultiIndex.from_tuples(results.matchup))


def test_the_effects_of_sensing_are_gaps_between_the_runs_winrates():
    means = winrates("active-sensing").groupby(level=0).mean()
    plain = means["sensing(epsilon=0)"]
    assert values_of(hypotheses.active_sensing(2)) == [
        ("AS-H1", plain - means["no-model"]),
        ("AS-H2", means["sensing(epsilon=0.1)"] - plain),
        ("AS-H2", means["sensing(epsilon=0.2)"] - plain),
    ]


def test_the_effects_of_bou_are_gaps_between_its_matchups_winrates():
    group = hypotheses.boundary_of_use(2, {"type": "always-fold"})
    rates = pd.DataFrame(group.sessions).mean()
    means = rates.drop("active-sensing", level=1).groupby(level=0).mean()
    assert -75 <= means["strength-only bou"] < 0  # the control can lose only its blinds
    assert values_of(group) == [
        ("BoU-H1", means["bou"] - means["strength-only bou"]),
        ("BoU-H2", means["bou"] - means[list(MIXTURES)].max()),
        ("Showdown", rates["bou", "active-sensing"]),
    ]


def test_the_effects_of_the_simple_agents_follow_from_the_runs_winrates():
    rates = winrates("simple-agents")
    wins = rates.unstack().combine_first(-rates.unstack().T)
    for name in MIXTURES:
        wins.loc[name, name] = np.nan
    worst = wins.min(axis=1)
    group = hypotheses.simple_agents(2)
    mirrors = np.array([group.sessions[name, name] for name in MIXTURES])
    assert values_of(group) == [
        ("SA-H1", -worst[list(MIXTURES)].max()),
        ("SA-H1", -worst.drop(list(MIXTURES)).max()),
        ("SA-H2", np.abs(mirrors).mean() - 5),
        ("SA-H2", np.mean([rates[name, name] for name in MIXTURES])),
    ]
