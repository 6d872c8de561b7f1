"""The style agent against the mixture agents, and the card room."""

import functools
from collections.abc import Iterator

import arena
from benchmarks.harness import Row, rate

_MIXTURES = ["aggressive", "optimistic", "conservative"]
_PRESETS = ["rock", "shark", "fish", "gambler"]


def _hands_played(experiment: dict[str, object]) -> float:
    return float(arena.run(experiment, workers=1, log=False).hands)


def _hands_a_second(kinds: list[str], seats: int) -> float:
    matchups = [[kind] * seats for kind in kinds]
    experiment = {"agents": kinds, "matchups": matchups, "table": {"seats": seats}, "hands": 50_000}
    return rate(functools.partial(_hands_played, experiment), seconds=1)


def measure() -> Iterator[Row]:
    for seats in (2, 6):
        mixtures = _hands_a_second(_MIXTURES, seats)
        for kind in ["style", *_PRESETS] if seats == 2 else ["style"]:
            work, ours = f"{kind} at {seats} seats, one core", _hands_a_second([kind], seats)
            yield Row(work, ours, "hands/s", "mixture agents", mixtures, 1 / 3)
    pool = {"players": 2000, "shares": dict.fromkeys(_PRESETS, 0.25)}
    room = {"matchups": {"pool": pool}, "table": {"seats": 6}, "hands": 500_000}
    ours = rate(functools.partial(_hands_played, room))
    yield Row("card room of 2,000 players, one core", ours, "hands/s", note="with its set-up")
