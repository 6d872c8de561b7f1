"""Each strategy's winrate under both kinds of label, and whether the two disagree."""

from dataclasses import dataclass

import numpy as np

from arena.evolution.game import Floats, Ints
from arena.evolution.sums import PILES
from arena.stats.intervals import sums_of, t_quantile, winrate_of
from arena.stats.ledger import FEWEST_HANDS

LABELS = ("same-window", "previous-window")


@dataclass(frozen=True)
class Winrate:
    hands: int
    bb_per_100: float | None
    ci95: tuple[float, float] | None


@dataclass(frozen=True)
class Comparison:
    strategy: str
    same_window: Winrate
    previous_window: Winrate
    disagree: bool


class WinrateTally:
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

    def comparisons(self) -> list[Comparison]:
        return [self._compare(i) for i in range(len(self._strategies))]

    def _compare(self, strategy: int) -> Comparison:
        seats, won = self._seats[:, :, strategy], self._sums[:, :, strategy]
        same, previous = map(_winrate, won, seats)
        disagree = False
        if same.ci95 and previous.ci95:
            hands = seats.sum(axis=1, keepdims=True)
            means = won.sum(axis=1, keepdims=True) / hands
            # The two rest on the same piles, so the error of their gap is taken pile by pile.
            influence = (won - seats * means) / hands
            piles = (seats > 0).sum(axis=1).min()
            error = np.sqrt(((influence[0] - influence[1]) ** 2).sum() * piles / (piles - 1))
            reach = t_quantile(piles - 1, 1 - 0.05 / len(self._strategies)) * error
            disagree = bool(abs(means[0, 0] - means[1, 0]) > reach)
        return Comparison(self._strategies[strategy], same, previous, disagree)


def _winrate(won: Floats, seats: Floats) -> Winrate:
    """From each pile's totals."""
    hands, used = int(seats.sum()), seats > 0
    found = winrate_of(sums_of(won[used], seats[used]))
    enough = used.sum() > 1 and hands >= FEWEST_HANDS
    ci95 = (float(found.low), float(found.high)) if enough else None
    return Winrate(hands, float(found.bb_per_100) if hands else None, ci95)
