"""What was found."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.leaks.mends import Mend


class Example(NamedTuple):
    """Two hands of the log, on one deal."""

    played: int
    mended: int


@dataclass(frozen=True)
class Leak:
    """In `spot` the agent `does` one thing, `frequency` of the time, and `better` would `gain`."""

    street: str
    spot: str
    does: str
    better: str
    size: float | str | None  # of a better bet or raise: a fraction of the pot, or `all-in`
    frequency: float
    per_100_hands: float  # how often it does so
    gain: float  # in bb/100, over all hands
    ci95: tuple[float, float]
    sentence: str
    mend: Mend
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True)
class Leaks:
    agent: str
    against: list[str]
    hands: int
    leaks: list[Leak]  # largest first
    unproven: list[Leak]  # the other spots that were measured
    notes: list[str]
    log: Path | None  # of the examples
