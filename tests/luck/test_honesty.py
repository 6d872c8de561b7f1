"""A small, seeded version of studies/luck_honesty.py."""

import functools

import pytest

from studies import luck_honesty
from studies.luck_honesty import AIVAT, CHANCE, DUPLICATE, HEADS_UP, LEARNER, SIX_SEATS, in_python
from tests.support import slow

TRUTHS = {
    HEADS_UP.name: HEADS_UP.experiment | {"hands": 2_000_000, "duplicate": True},
    SIX_SEATS.name: SIX_SEATS.experiment | {"hands": 300_000},
    LEARNER.name: LEARNER.experiment | {"repeats": 3000},
}


@functools.cache
def truth(name):
    row = luck_honesty.first_player(TRUTHS[name], luck_honesty.TRUTH_SEED)
    return row["bb_per_100"], row["se"]


@pytest.mark.parametrize(
    ("setting", "changes", "until", "replications"),
    [
        (HEADS_UP, DUPLICATE | CHANCE | {"hands": 200}, None, 60),
        (HEADS_UP, DUPLICATE | AIVAT | {"hands": 200}, None, 60),
        *slow(
            (HEADS_UP, AIVAT | {"hands": 200}, 20, 40),
            (HEADS_UP, CHANCE | in_python("BlackBox"), None, 20),
            (SIX_SEATS, AIVAT | {"hands": 240}, None, 20),
            (LEARNER, AIVAT, 70, 20),
        ),
    ],
)
def test_means_agree_and_intervals_cover(setting, changes, until, replications):
    experiment = setting.experiment | setting.run | changes
    verdict = luck_honesty.replicate(experiment, until, replications, truth(setting.name))
    assert abs(verdict.z) < 3.5
    # Three standard errors of a count that should be 95%.
    assert verdict.coverage >= 0.95 - 3 * (0.95 * 0.05 / replications) ** 0.5


def test_a_python_agent_that_states_its_probabilities_loses_its_dice_too():
    row = luck_honesty.first_player(in_python("OpenBook") | AIVAT | {"hands": 3000}, seed=0)
    rate, se = truth(HEADS_UP.name)
    assert row["se"] < 0.15 * row["raw_se"]
    assert abs(row["bb_per_100"] - rate) < 3.5 * (row["se"] ** 2 + se**2) ** 0.5
