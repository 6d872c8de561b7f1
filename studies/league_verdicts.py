"""How often a league names the wrong agent as best, and how often its ranking's intervals hold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import arena
from arena.runner.nash import equilibrium
from studies.page import table, write_page
from studies.signallers import league

RUNS = 200
LONG_RUN = 2000  # sessions, from which the truth is taken where it is not known

CIRCLE = [[0, 20, -20], [-20, 0, 20], [20, -20, 0]]
LOPSIDED = [[0, 5, -15, 30], [-5, 0, 25, 10], [15, -25, 0, 20], [-30, -10, -20, 0]]
TIED_AT_TOP = [[0, 0, 40], [0, 0, 40], [-40, -40, 0]]
FOUR = ["conservative", "deceptive", "q-learning", "shark"]

PAGE = """\
# How often a league's verdict is right

Each league was run with {runs} seeds, so a figure near 5% or 95% is good to about ±3. *Wrong* and
*right* are the percentages of runs in which `best` named an agent. The last three columns are the
percentages of the ranking's intervals that held the truth.

Copies of one agent tie exactly. The circles and the tie are played by agents whose edges are
[fixed by design](../../studies/signallers.py). The four are {four}; their truth is a run of
{long_run:,} sessions.

{leagues}

The Nash intervals are built to hold all at once, so each alone is cautious.
"""


class League(NamedTuple):
    name: str
    experiment: dict[str, Any]
    gaps: NDArray[np.float64]  # the true cross-table, in the order of the agents


def designed(name: str, gaps: list[list[int]]) -> League:
    return League(name, {"agents": league(gaps), "hands": 3000}, np.array(gaps, float))


def copies(name: str, agent: str, count: int, **keys: Any) -> League:
    experiment = {"agents": {f"copy{i}": agent for i in range(count)}, "hands": 2000} | keys
    return League(name, experiment, np.zeros((count, count)))


def the_four() -> League:
    experiment = {"agents": FOUR, "hands": 500}
    gaps = np.zeros((len(FOUR), len(FOUR)))
    long_run = arena.run(experiment | {"repeats": LONG_RUN, "seed": RUNS}, workers=1)
    for pair in long_run.rows["cross_table"]:
        gaps[FOUR.index(pair["agent"]), FOUR.index(pair["opponent"])] = pair["bb_per_100"]
    return League("The four", experiment, gaps - gaps.T)


def with_shared_deals(plain: League) -> League:
    experiment = plain.experiment | {"shared_deals": True}
    return League(f"{plain.name}, shared deals", experiment, plain.gaps)


def measure(known: League) -> list[str]:
    gaps = known.gaps
    agents = list(known.experiment["agents"])
    against_others = gaps[~np.eye(len(gaps), dtype=bool)].reshape(len(gaps), -1)
    truths = {
        "nash_": (gaps @ equilibrium(gaps)).round(9),
        "worst_": against_others.min(axis=1),
        "": against_others.mean(axis=1),
    }
    is_named_rightly = []
    held: dict[str, list[bool]] = {key: [] for key in truths}
    for seed in range(RUNS):
        run = arena.run(known.experiment, seed=seed, workers=1)
        if run.best:
            is_named_rightly.append(bool(truths["worst_"][agents.index(run.best)] > 0))
        for row in run.rows["ranking"]:
            for key, truth in truths.items():
                value = truth[agents.index(row["agent"])]
                held[key].append(row[f"{key}low"] <= value <= row[f"{key}high"])
    shares = [is_named_rightly.count(False) / RUNS, is_named_rightly.count(True) / RUNS]
    shares += [float(np.mean(each)) for each in held.values()]
    return [known.name, *(f"{100 * share:.1f}" for share in shares)]


def main() -> None:
    five = copies("Five copies", "aggressive", 5)
    four = the_four()
    leagues = [
        copies("Two copies", "aggressive", 2),
        five,
        with_shared_deals(five),
        copies("Four copies at three seats", "aggressive", 4, table={"seats": 3}),
        designed("Rock, paper, scissors", CIRCLE),
        designed("A lopsided circle and a loser", LOPSIDED),
        designed("A tie at the top", TIED_AT_TOP),
        four,
        with_shared_deals(four),
    ]
    header = ["League", "Wrong", "Right", "Nash", "Worst", "Mean"]
    text = PAGE.format(
        runs=RUNS,
        four=", ".join(f"`{agent}`" for agent in FOUR),
        long_run=LONG_RUN,
        leagues=table(header, map(measure, leagues)),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
