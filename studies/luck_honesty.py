"""Are the corrected winrates unbiased, and do their intervals cover as often as they claim?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import arena
from arena.stats.intervals import Z_95
from studies.page import table, write_page

TRUTH_SEED = 1_000_000
REPLICATIONS = 200

PAGE = """\
# Bias and coverage of corrected winrates

Each row is {replications} independent runs with [less luck](../judging.md#less-luck), set against
one long raw run. Winrates are the first agent's, in bb/100 with one standard error, and z is their
gap in standard errors. Coverage is the share of 95% intervals that hold the long run's value. It
varies by about ±{chance:.0f} points by chance. Rows of one setting share their long run and their
seeds, so their z are not independent.

{rows}

`tests/luck/test_honesty.py` runs a small version.
"""


@dataclass(frozen=True)
class Setting:
    """One matchup. `run` sizes a replication, and `truth` the long raw run."""

    name: str
    experiment: dict[str, Any]
    run: dict[str, Any]
    truth: dict[str, Any]


@dataclass(frozen=True)
class Verdict:
    mean: float
    se: float
    z: float  # the gap from the truth, in standard errors of that gap
    coverage: float
    hands: float


HEADS_UP = Setting(
    "heads-up", {"agents": ["aggressive", "optimistic"]}, {"hands": 1000}, {"hands": 40_000_000}
)
SIX_SEATS = Setting(
    "six seats, uneven stacks, rake",
    {
        "agents": ["conservative", "aggressive", "optimistic"],
        "table": {"seats": 6, "stack": {"min": 20, "max": 200}, "rake": {"rate": 0.05, "cap": 6}},
    },
    {"hands": 600},
    {"hands": 6_000_000},
)
LEARNER = Setting(
    "q-learning, 30 sessions",
    {"agents": ["q-learning", "conservative"], "hands": 60},
    {"repeats": 30},
    {"repeats": 60_000},
)


def in_python(kind: str) -> dict[str, Any]:
    """HEADS_UP, with its first agent behind a Python class."""
    agents = {"aggressive": {"type": f"studies.luck_agents:{kind}"}}
    return {"agents": agents | {"optimistic": {"type": "optimistic"}}, "hands": 300}


# The setting, the estimator's name, what it changes in the file, and the width for `until`.
CHANCE, AIVAT = {"variance_reduction": "chance"}, {"variance_reduction": "aivat"}
DUPLICATE = {"duplicate": True}
CASES: list[tuple[Setting, str, dict[str, Any], float | None]] = [
    (HEADS_UP, "duplicate", DUPLICATE | {"hands": 500}, None),
    (HEADS_UP, "chance", CHANCE, None),
    (HEADS_UP, "aivat", AIVAT, None),
    (HEADS_UP, "duplicate + chance", DUPLICATE | CHANCE | {"hands": 500}, None),
    (HEADS_UP, "duplicate + aivat", DUPLICATE | AIVAT | {"hands": 500}, None),
    (HEADS_UP, "aivat, until ±12", AIVAT | {"hands": 500}, 12),
    (HEADS_UP, "chance, Python black box", CHANCE | in_python("BlackBox"), None),
    (HEADS_UP, "aivat, Python agent", AIVAT | in_python("OpenBook"), None),
    (SIX_SEATS, "chance", CHANCE, None),
    (SIX_SEATS, "duplicate + aivat", DUPLICATE | AIVAT | {"hands": 100}, None),
    (LEARNER, "duplicate + chance", DUPLICATE | CHANCE, None),
    (LEARNER, "aivat", AIVAT, None),
    (LEARNER, "aivat, until ±40", AIVAT, 40),
]


def first_player(experiment: dict[str, Any], seed: int, until: float | None = None) -> Any:
    standings = arena.run(experiment, seed=seed, workers=1, log=False, until=until)
    return standings.rows["results"][0]


def true_winrate(setting: Setting) -> tuple[float, float]:
    row = first_player(setting.experiment | setting.truth, TRUTH_SEED)
    return row["bb_per_100"], row["se"]


def replicate(
    experiment: dict[str, Any], until: float | None, replications: int, truth: tuple[float, float]
) -> Verdict:
    rows = [first_player(experiment, seed, until) for seed in range(replications)]
    rates = np.array([row["bb_per_100"] for row in rows])
    mean, se = float(rates.mean()), float(rates.std(ddof=1)) / math.sqrt(replications)
    coverage = float(np.mean([row["low"] <= truth[0] <= row["high"] for row in rows]))
    hands = float(np.mean([row["hands"] for row in rows]))
    return Verdict(mean, se, (mean - truth[0]) / math.hypot(se, truth[1]), coverage, hands)


def study(replications: int) -> Iterator[list[str]]:
    truths: dict[str, tuple[float, float]] = {}
    for setting, estimator, changes, until in CASES:
        if setting.name not in truths:
            truths[setting.name] = true_winrate(setting)
        truth = truths[setting.name]
        found = replicate(setting.experiment | setting.run | changes, until, replications, truth)
        yield [
            setting.name,
            estimator,
            f"{found.hands:,.0f}",
            f"{truth[0]:+.1f} ± {truth[1]:.1f}",
            f"{found.mean:+.1f} ± {found.se:.1f}",
            f"{found.z:+.1f}",
            f"{found.coverage:.1%}",
        ]


if __name__ == "__main__":
    header = ["Setting", "Estimator", "Hands a run", "Long raw run", "Mean", "z", "Coverage"]
    text = PAGE.format(
        replications=REPLICATIONS,
        chance=100 * Z_95 * math.sqrt(0.95 * 0.05 / REPLICATIONS),
        rows=table(header, study(REPLICATIONS)),
    )
    write_page(__file__, text)
