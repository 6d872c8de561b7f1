"""How far each way of removing luck shrinks the standard error, for the same hands played.

    python studies/luck_gain.py [--hands 100000]

benchmarks/bench_luck.py gives the gain for each second of computing.
"""

import argparse
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

import arena
from arena.cli.output import print_table

MIXTURES = ["aggressive", "optimistic", "conservative"]
METHODS: dict[str, dict[str, Any]] = {
    "duplicate": {"duplicate": True},
    "chance": {"variance_reduction": "chance"},
    "aivat": {"variance_reduction": "aivat"},
    "duplicate + chance": {"duplicate": True, "variance_reduction": "chance"},
    "duplicate + aivat": {"duplicate": True, "variance_reduction": "aivat"},
}
RAW_HANDS = 2_000_000


def spread(agents: list[str], method: dict[str, Any], hands: int) -> float:
    """The standard error scaled to one hand, as the root mean square over the players."""
    deals = hands // len(agents) if method.get("duplicate") else hands
    experiment = {"agents": sorted(set(agents)), "matchups": [agents], "hands": deals}
    table = {"table": {"seats": len(agents)}}
    results = arena.run(experiment | table | method, workers=1, log=False).results
    return float(np.sqrt((results["se"] ** 2 * results["hands"]).mean()))


def study(hands: int) -> Iterator[list[str]]:
    tables = [(" v ".join(pair), list(pair), hands) for pair in itertools.combinations(MIXTURES, 2)]
    tables += [
        ("six seats, two of each", MIXTURES * 2, hands // 4),
        ("shark v fish", ["shark", "fish"], hands // 2),
    ]
    for name, agents, played in tables:
        raw = spread(agents, {}, RAW_HANDS)
        yield [name, *(f"{spread(agents, each, played) / raw:.3f}" for each in METHODS.values())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000)
    print_table(["table", *METHODS], study(parser.parse_args().hands))
