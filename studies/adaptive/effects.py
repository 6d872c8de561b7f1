"""Effects in bb/100 with 95% intervals, and the rule that turns one into a verdict.

A session is one sample. A series is an array with one winrate for each seed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.stats.intervals import t_quantile

Series = NDArray[np.float64]

NEGLIGIBLE = 5.0  # bb/100


class Effect(NamedTuple):
    value: float
    low: float
    high: float

    def __neg__(self) -> "Effect":
        return Effect(-self.value, -self.high, -self.low)

    def __str__(self) -> str:
        return f"{self.value:+.1f} [{self.low:+.1f}, {self.high:+.1f}]"

    @property
    def verdict(self) -> str:
        """On the claim that the effect is positive."""
        if self.low > 0:
            return "supported"
        return "refuted" if self.high < NEGLIGIBLE else "undecided"


def mean_of(series: Series, comparisons: int = 1) -> Effect:
    """The interval is widened so that `comparisons` of them all hold at once (Bonferroni)."""
    se = series.std(ddof=1) / np.sqrt(len(series))
    mean, reach = (
        float(series.mean()),
        float(t_quantile(len(series) - 1, 1 - 0.05 / comparisons) * se),
    )
    return Effect(mean, mean - reach, mean + reach)


def least(effects: Sequence[Effect]) -> Effect:
    """The smallest of some effects. Its interval holds whenever all of theirs do."""
    return Effect(*map(min, zip(*effects, strict=True)))


def greatest(effects: Sequence[Effect]) -> Effect:
    return -least([-effect for effect in effects])
