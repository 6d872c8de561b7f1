"""Playing one schedule twice, with each version in the same seat.

Cards and dice are keyed by seed, session, hand and seat, so both versions get the same.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.comparing.differences import Differences, MeanDifference, difference_of
from arena.experiment.file import MAX_SESSIONS
from arena.log.batch import Batch
from arena.runner.contest import Keep, Round, Unit
from arena.tournament.schedule import Schedule, Stretch
from arena.tournament.session import TournamentPlan
from arena.tournament.tournament import GROWTH_BETWEEN_LOOKS, Precision
from arena.util.pools import Tick


class PairedPlan:
    def __init__(self, new: Schedule, old: Schedule) -> None:
        self._new = TournamentPlan(new)
        self._old = TournamentPlan(old)

    @property
    def in_python(self) -> bool:
        return self._new.in_python or self._old.in_python

    def warm_up(self) -> None:
        self._new.warm_up()
        self._old.warm_up()

    def play(self, work: list[Stretch], keep: Keep | None, tick: Tick) -> NDArray[Any]:
        """A DIFFERENCE for each stretch."""
        by_hand = _won(self._new, work, tick) - _won(self._old, work, tick)
        ends = np.cumsum([stretch.deals for stretch in work])
        pieces = zip(work, np.split(by_hand, ends[:-1]), strict=True)
        return np.array([difference_of(stretch.session, piece) for stretch, piece in pieces])

    def close(self) -> None:
        with ExitStack() as closing:
            closing.callback(self._new.close)
            closing.callback(self._old.close)


def _won(plan: TournamentPlan, work: list[Stretch], tick: Tick) -> NDArray[np.float64]:
    """By the version in each hand, in big blinds."""
    version = plan.schedule.players[0]
    chips = []

    def keep(batch: Batch) -> None:
        chips.append(batch["seat_corrected"][batch["seat_player"] == batch.players.index(version)])

    plan.play(work, keep, tick)
    return np.concatenate(chips, dtype=np.float64) / plan.schedule.experiment.table.big_blind


class Pairing:
    """Rounds of sessions, as many against each opponent. The schedules differ in one agent."""

    def __init__(
        self, new: Schedule, old: Schedule, stack: float, precision: Precision | None
    ) -> None:
        self.plan = PairedPlan(new, old)
        self._stack = stack
        self._precision = precision
        # Sessions are cut to suit the version that has memory, or else the slower one.
        self._schedule = max(new, old, key=_demands)
        learning = any(matchup.learning for matchup in self._schedule.matchups)
        self.by_opponent = [Differences(learning) for _ in new.matchups]

    def rounds(self) -> Iterator[Round]:
        schedule = self._schedule
        repeats = range(schedule.repeats)
        while repeats:
            sessions = schedule.sessions([repeats] * len(schedule.matchups))
            hands = 2 * len(sessions) * schedule.session_hands
            yield Round(hands, map(_unit, schedule.units(sessions, played={})))
            repeats = range(repeats.stop, self._repeats_after(repeats.stop))

    def _repeats_after(self, played: int) -> int:
        """It stops on the interval's width and never on the verdict, which keeps the error rate."""
        if self._precision is None or self.overall().is_within(self._precision.width):
            return played
        allowed = self._precision.max_hands // self._schedule.session_hands
        most = MAX_SESSIONS // len(self.by_opponent)
        return min(math.ceil(played * GROWTH_BETWEEN_LOOKS), allowed, most)

    def add(self, scores: NDArray[Any]) -> None:
        for stretch in scores:
            self.by_opponent[self._schedule.numbering.place_of(stretch["session"])].add(stretch)

    def overall(self) -> MeanDifference:
        return MeanDifference(self.by_opponent, self._stack)

    def against_each(self) -> list[MeanDifference]:
        return [MeanDifference([each], self._stack) for each in self.by_opponent]


def _demands(schedule: Schedule) -> tuple[int, int]:
    matchups = schedule.matchups
    return sum(each.learning for each in matchups), sum(each.in_python for each in matchups)


def _unit(stretches: list[Stretch]) -> Unit:
    return Unit(2 * sum(stretch.deals for stretch in stretches), stretches)
