"""Each strategy's winrate under both kinds of label, and whether the two disagree."""

from dataclasses import dataclass

import numpy as np

from arena.evolution.sums import PILES
from arena.stats.intervals import FAMILY_ERROR, t_quantile, winrate_of
from arena.stats.samples import sums_of
from arena.util.arrays import Floats, Ints

LABELS = ("same-window", "previous-window")


@dataclass(frozen=True)
class StrategyWinrate:
    hands: int
    bb_per_100: float | None
    ci95: tuple[float, float] | None


@dataclass(frozen=True)
class WinratesByLabel:
    strategy: str
    same_window: StrategyWinrate
    previous_window: StrategyWinrate
    disagree: bool


class LabelledWinnings:
    """Both winrates are over the same seats: those that have both labels."""

    def __init__(self, strategies: tuple[str, ...]) -> None:
        self._strategies = strategies
        self._seats, self._sums = np.zeros((2, len(LABELS), PILES[0], len(strategies)))

    def add(self, same: Ints, previous: Ints, payoffs: Floats, blocks: Ints) -> None:
        """All by seat. A seat whose block is negative is left out."""
        used = (same >= 0) & (previous >= 0) & (blocks >= 0)
        shape, size = self._seats.shape[1:], self._seats[0].size
        starts, payoffs = blocks[used] % PILES[0] * len(self._strategies), payoffs[used]
        for kind, labels in enumerate((same, previous)):
            cells = starts + labels[used]
            self._seats[kind] += np.bincount(cells, minlength=size).reshape(shape)
            self._sums[kind] += np.bincount(cells, payoffs, size).reshape(shape)

    def comparisons(self, sessions: bool) -> list[WinratesByLabel]:
        """`sessions` says that blocks are sessions or runs of hands, and not single deals."""
        return [self._compare(i, sessions) for i in range(len(self._strategies))]

    def _compare(self, strategy: int, sessions: bool) -> WinratesByLabel:
        seats, won = self._seats[:, :, strategy], self._sums[:, :, strategy]
        same = _winrate(won[0], seats[0], sessions)
        previous = _winrate(won[1], seats[1], sessions)
        disagree = False
        if same.ci95 and previous.ci95:
            hands = seats.sum(axis=1, keepdims=True)
            means = won.sum(axis=1, keepdims=True) / hands
            # The two rest on the same piles, so the error of their gap is taken pile by pile.
            influence = (won - seats * means) / hands
            piles = (seats > 0).sum(axis=1).min()
            error = np.sqrt(((influence[0] - influence[1]) ** 2).sum() * piles / (piles - 1))
            reach = t_quantile(piles - 1, 1 - FAMILY_ERROR / len(self._strategies)) * error
            disagree = bool(abs(means[0, 0] - means[1, 0]) > reach)
        return WinratesByLabel(self._strategies[strategy], same, previous, disagree)


def _winrate(won: Floats, seats: Floats, sessions: bool) -> StrategyWinrate:
    """From each pile's totals."""
    hands, used = int(seats.sum()), seats > 0
    found = winrate_of(sums_of(won[used], seats[used], sessions=sessions))
    ci95 = None if np.isnan(found.se) else (float(found.low), float(found.high))
    return StrategyWinrate(hands, float(found.bb_per_100) if hands else None, ci95)
