"""The interval of a paired difference, which is zero in most hands and large in a few."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.stats.intervals import (
    LEAST_DEALS,
    LEAST_SESSIONS,
    Winrate,
    standard_error,
    t_quantile,
    winrate_with_error,
)
from arena.stats.samples import sums_of, sums_of_totals

# NEW's result less OLD's over a stretch of hands, in big blinds. `differing` counts those not zero.
DIFFERENCE = np.dtype(
    [("session", "i8"), ("hands", "i8"), ("differing", "i8"), ("total", "f8"), ("squares", "f8")]
)


def difference_of(session: int, by_hand: NDArray[np.float64]) -> NDArray[Any]:
    fields = (session, len(by_hand), np.count_nonzero(by_hand), by_hand.sum(), by_hand @ by_hand)
    return np.array(fields, DIFFERENCE)


class Differences:
    """Those against one opponent. A sample is a hand, or a session if anyone learns."""

    def __init__(self, learning: bool) -> None:
        self.learning = learning
        self.hands = 0
        self.differing = 0
        self._squares = 0.0
        self._by_session: dict[int, float] = defaultdict(float)

    def add(self, stretch: Any) -> None:
        self.hands += int(stretch["hands"])
        self.differing += int(stretch["differing"])
        self._squares += float(stretch["squares"])
        self._by_session[int(stretch["session"])] += float(stretch["total"])

    def sums(self) -> NDArray[Any]:
        totals = list(self._by_session.values())
        if self.learning:
            return sums_of(totals, self.hands / len(totals), sessions=True)
        return sums_of_totals(self.hands, 1, sum(totals), self._squares, sessions=False)


class MeanDifference:
    """The mean over opponents, who were dealt other cards but as many. `stack` is in big blinds."""

    def __init__(self, by_opponent: Sequence[Differences], stack: float) -> None:
        sums = np.array([each.sums() for each in by_opponent])
        self.hands = sum(each.hands for each in by_opponent)
        self.differing = sum(each.differing for each in by_opponent)
        self._samples = int(sums["samples"].min())
        self._mean = 100 * float(sums["won"].sum()) / self.hands
        # A change may cost a stack so seldom that no such hand has come yet. Student's interval
        # then misses far too often, so the variance counts one such hand more than were seen.
        # studies/paired_comparison.py measures both.
        variance = float(np.sum((standard_error(sums) * sums["hands"]) ** 2)) + stack**2
        self._se = 100 * math.sqrt(variance) / self.hands

    def winrate(self) -> Winrate:
        if not self.differing and self.hands >= LEAST_DEALS:
            return Winrate(0.0, 0.0, 0.0, 0.0)
        if self.differing < LEAST_DEALS or self._samples < LEAST_SESSIONS:
            return Winrate(self._mean, math.nan, math.nan, math.nan)
        return winrate_with_error(self._mean, self._se, min(self._samples, self.differing) - 1)

    def is_within(self, width: float) -> bool:
        """Where no hand has differed, play must still go on until one would have shown."""
        if not self.differing:
            return bool(t_quantile(self._samples - 1) * self._se <= width)
        return bool(self.winrate().high - self._mean <= width)
