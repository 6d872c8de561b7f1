"""Which numbers a matchup's sessions have. A session's number decides its cards."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.experiment.file import MAX_SESSIONS
from arena_envs.settings import SettingError


class Numbers(NamedTuple):
    """One matchup's sessions are `first`, `first + step`, and so on."""

    first: int
    step: int


class Numbering:
    """Matchups that start together take turns in one block of MAX_SESSIONS numbers.

    Those added to a run later get a block of their own, so the others keep their cards.
    """

    def __init__(self, numbers: Iterable[Sequence[int]]) -> None:
        self.numbers = [Numbers(*each) for each in numbers]
        self.longest_step = max(each.step for each in self.numbers)
        self._places = {each.first: place for place, each in enumerate(self.numbers)}
        self._steps = {each.first // MAX_SESSIONS: each.step for each in self.numbers}
        for place, (first, step) in enumerate(self.numbers):
            if step != self._steps[first // MAX_SESSIONS] or first % MAX_SESSIONS >= step:
                raise SettingError(("session_numbers", place), "no run numbers its sessions so")
            if self._places[first] != place:
                raise SettingError(("session_numbers", place), "two matchups have these numbers")

    def session(self, place: int, repeat: int) -> int:
        first, step = self.numbers[place]
        return first + repeat * step

    def repeat_of(self, session: int) -> int:
        block, within = divmod(session, MAX_SESSIONS)
        return within // self._steps[block]

    def place_of(self, session: int) -> int:
        """That of its matchup in the schedule."""
        step = self._steps[session // MAX_SESSIONS]
        return self._places[session - self.repeat_of(session) * step]


def in_turn(matchups: int, block: int = 0) -> list[Numbers]:
    return [Numbers(block * MAX_SESSIONS + place, matchups) for place in range(matchups)]


def carried_over(
    earlier: Sequence[Sequence[str]], numbering: Numbering, matchups: Sequence[Sequence[str]]
) -> Numbering:
    """For `matchups`, where those among the `earlier` ones keep their numbers."""
    known: dict[tuple[str, ...], deque[Numbers]] = defaultdict(deque)
    for names, numbers in zip(earlier, numbering.numbers, strict=True):
        known[tuple(names)].append(numbers)
    queues = [known[tuple(names)] for names in matchups]
    kept = [queue.popleft() if queue else None for queue in queues]
    block = max(each.first for each in numbering.numbers) // MAX_SESSIONS + 1
    added = iter(in_turn(kept.count(None), block))
    return Numbering(numbers or next(added) for numbers in kept)
