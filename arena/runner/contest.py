"""What the runner needs from anything that it plays: a tournament or a card room."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.parts import PartWriter, StagedPart
from arena.runner.standings import Standings
from arena.util.pools import Tick
from arena_envs.agent.faults import AgentError
from arena_envs.agent.remarks import Remarks, collecting_remarks

Keep = Callable[[Batch], None]  # takes the hands that are to be logged, in order


class Unit(NamedTuple):
    """Work that any worker can do alone, with the same outcome."""

    hands: int
    work: Any
    pieces: tuple[int, ...] = ()  # the hands of each, where `work` is a list that may be cut short

    def after(self, hands: int) -> "Unit":
        """What is left once the first pieces, with so many hands, have been played."""
        played = [0, *accumulate(self.pieces)].index(hands)
        if not played:
            return self
        return Unit(self.hands - hands, self.work[played:], self.pieces[played:])


class Round(NamedTuple):
    hands: int
    units: Iterable[Unit]


class Plan(Protocol):
    """The part of a contest that workers get."""

    @property
    def in_python(self) -> bool:
        """Whether some agent needs the interpreter, so that threads would not help."""

    def warm_up(self) -> None: ...

    def play(self, work: Any, keep: Keep | None, tick: Tick) -> NDArray[Any]:
        """Play a unit's work, and return its scores.

        If an agent fails, the error's `scores` may be those of the pieces that it has kept.
        """

    def close(self) -> None:
        """Close the agents that it has kept for a later unit."""


class Rounds(Protocol):
    """All that playing needs."""

    @property
    def plan(self) -> Plan: ...

    def rounds(self) -> Iterator[Round]:
        """Each is asked for once the scores of the one before have been added."""

    def add(self, scores: NDArray[Any]) -> None: ...


class Contest(Rounds, Protocol):
    def files(self) -> dict[str, str]:
        """Texts to keep beside the log, by file name."""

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
    remarks: Remarks = field(default_factory=Remarks)
    failure: AgentError | None = None  # which cut the unit short, and stops the run


def perform(plan: Plan, task: Task, tick: Tick) -> Done:
    with collecting_remarks() as remarks:
        if task.path is None:
            return Done(plan.play(task.unit.work, None, tick), None, remarks)
        failure = None
        with PartWriter(task.path, task.hands_before) as part:
            try:
                scores = plan.play(task.unit.work, part.add, tick)
            except AgentError as error:
                if error.scores is None:
                    raise
                scores, failure = error.scores, error
        return Done(scores, part.staged(), remarks, failure)


def with_field(scores: NDArray[Any], name: str, values: NDArray[Any]) -> NDArray[Any]:
    """Scores with one more field, which has a row of `values` for each. Most units need none."""
    fields = [(each, scores.dtype[each]) for each in scores.dtype.names or ()]
    wider = np.zeros(len(scores), [*fields, (name, values.dtype, values.shape[1:])])
    wider[[each for each, _ in fields]] = scores
    wider[name] = values
    return wider
