"""Each strategy's winrate under both kinds of label, and whether the two disagree."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.evolution.game import Floats, Ints
from arena.evolution.tally import PILES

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
        from scipy.special import stdtrit

        seats = self._seats.sum(axis=1, keepdims=True)
        means = 100 * self._sums.sum(axis=1, keepdims=True) / np.maximum(seats, 1)
        influence = (100 * self._sums - self._seats * means) / np.maximum(seats, 1)
        blocks = (self._seats > 0).sum(axis=1)

        def margin(influence: Floats, blocks: Any, chance: float) -> float:
            variance = (influence**2).sum() * blocks / (blocks - 1)
            return float(stdtrit(blocks - 1, 1 - chance / 2) * np.sqrt(variance))

        def winrate(kind: int, i: int) -> Winrate:
            hands, mean = int(seats[kind, 0, i]), float(means[kind, 0, i])
            if blocks[kind, i] < 2:
                return Winrate(hands, mean if hands else None, None)
            half = margin(influence[kind, :, i], blocks[kind, i], 0.05)
            return Winrate(hands, mean, (mean - half, mean + half))

        def disagree(i: int) -> bool:
            if (fewest := blocks[:, i].min()) < 2:
                return False
            paired = influence[0, :, i] - influence[1, :, i]
            gap = abs(means[0, 0, i] - means[1, 0, i])
            return bool(gap > margin(paired, fewest, 0.05 / len(self._strategies)))

        return [
            Comparison(name, winrate(0, i), winrate(1, i), disagree(i))
            for i, name in enumerate(self._strategies)
        ]
