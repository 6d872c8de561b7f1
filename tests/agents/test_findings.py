"""The statistics behind docs/findings.md."""

import numpy as np
import pytest

from studies.adaptive import hypotheses
from studies.adaptive.effects import Effect, least, mean_of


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


def test_every_hypothesis_gets_an_effect():
    groups = [
        hypotheses.simple_agents(2),
        hypotheses.explore_exploit(2),
        hypotheses.active_sensing(2),
        hypotheses.boundary_of_use(2, {"type": "bou"}),
    ]
    findings = [finding for group in groups for finding in group.findings]
    names = {f"{group}-H{number}" for group in ("SA", "EE", "AS", "BoU") for number in (1, 2)}
    assert {finding.hypothesis for finding in findings} == names | {"Showdown"}
    assert all(effect.low < effect.value < effect.high for _, _, effect in findings)
