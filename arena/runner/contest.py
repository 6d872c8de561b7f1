"""What the runner needs from anything that it plays: a tournament or a card room."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.parts import StagedPart, write_part
from arena.runner.standings import Standings

Tick = Callable[[int], None]  # told of hands played; it raises to stop the work


class Unit(NamedTuple):
    """Work that any worker can do alone, with the same outcome."""

    hands: int
    orders: Any


class Round(NamedTuple):
    hands: int
    units: Iterable[Unit]


class Plan(Protocol):
    """The part of a contest that workers get."""

    @property
    def in_python(self) -> bool:
        """Whether some agent needs the interpreter, so that threads would not help."""

    def warm_up(self) -> None: ...

    def play(self, orders: Any, logged: bool, tick: Tick) -> Generator[Batch, None, NDArray[Any]]:
        """Yields the hands if they are logged, and returns their scores."""


class Contest(Protocol):
    @property
    def plan(self) -> Plan: ...

    def files(self) -> dict[str, str]:
        """Texts to keep beside the log, by file name."""

    def rounds(self) -> Iterator[Round]:
        """Each is asked for once the scores of the one before have been added."""

    def add(self, scores: NDArray[Any]) -> None: ...

    def standings(self) -> Standings: ...


@dataclass(frozen=True)
class Task:
    unit: Unit
    path: Path | None  # where to write the hands, if they are logged
    hands_before: int


@dataclass(frozen=True)
class Done:
    scores: NDArray[Any]
    staged: StagedPart | None


def perform(plan: Plan, task: Task, tick: Tick) -> Done:
    scores = []

    def batches() -> Iterator[Batch]:
        scores.append((yield from plan.play(task.unit.orders, task.path is not None, tick)))

    if task.path is None:
        list(batches())
        return Done(scores[0], None)
    staged = write_part(task.path, batches(), task.hands_before)
    return Done(scores[0], staged)
