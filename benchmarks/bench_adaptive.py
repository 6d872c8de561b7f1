"""The adaptive agents' speed beside the mixture agents', each heads-up against itself."""

from collections.abc import Iterator

import arena
from benchmarks.harness import Row, rate

_LEAST_SHARES = {"deceptive": 1 / 3, "q-learning": 1 / 3, "active-sensing": 1 / 3, "bou": 1 / 10}


def _hands_a_second(*kinds: str) -> float:
    matchups = [[kind, kind] for kind in kinds]
    experiment = {"agents": list(kinds), "matchups": matchups, "hands": 100_000, "repeats": 4}
    return rate(lambda: arena.run(experiment, workers=1, log=False).hands)


def measure() -> Iterator[Row]:
    mixtures = _hands_a_second("aggressive", "optimistic", "conservative")
    for kind, share in _LEAST_SHARES.items():
        work = f"{kind} against itself, one core"
        yield Row(work, _hands_a_second(kind), "hands/s", "mixture agents", mixtures, share)
