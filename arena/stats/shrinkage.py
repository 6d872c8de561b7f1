"""Pulling the rates of thinly seen players towards the field's."""

from dataclasses import dataclass

import numpy as np

from arena.stats.intervals import rate_interval
from arena.util.arrays import Floats, divide

# Prior weights to try, in opportunities.
_WEIGHTS = np.geomspace(0.25, 2048, 27)
# Players can look all alike by chance, so an interval credits the prior with no more than this.
_MOST_CREDIT = 100


@dataclass(frozen=True)
class Shrinkage:
    """For each statistic, a beta prior: its mean, and its weight in opportunities."""

    mean: Floats
    weight: Floats

    def rates(self, done: Floats, opportunities: Floats) -> Floats:
        return (done + self.mean * self.weight) / (opportunities + self.weight)

    def interval(self, rates: Floats, opportunities: Floats) -> tuple[Floats, Floats]:
        """For a long-run rate, whose estimate has the prior's weight as well as its own."""
        return rate_interval(rates, opportunities + np.minimum(self.weight, _MOST_CREDIT))


def tune_shrinkage(
    done: Floats, opportunities: Floats, later: Floats, importance: Floats
) -> Shrinkage:
    """The mean and weight that best predict each statistic's `later` rates, in squared error."""
    errors, means = [], []
    for weight in _WEIGHTS:
        pull = weight / (opportunities + weight)
        left = later - done / (opportunities + weight)
        mean = divide((importance * pull * left).sum(0), (importance * pull**2).sum(0), 0.0)
        means.append(mean.clip(0, 1))
        errors.append((importance * (left - pull * means[-1]) ** 2).sum(0))
    best = np.argmin(errors, axis=0)
    return Shrinkage(np.array(means)[best, np.arange(len(best))], _WEIGHTS[best])


def field_shrinkage(done: Floats, opportunities: Floats) -> Shrinkage:
    """Priors from the players' totals alone, by the moments of the beta-binomial."""
    rates = divide(done, opportunities, 0.0)
    importance = opportunities / (opportunities + 20)  # so that no single regular is the field
    total = importance.sum(0)
    mean = divide((importance * rates).sum(0), total, 0.0)
    spread = divide((importance * (rates - mean) ** 2).sum(0), total, 0.0)
    thinness = divide(divide(importance, opportunities, 0.0).sum(0), total, 0.0)
    between = divide(divide(spread, mean * (1 - mean), 0.0) - thinness, 1 - thinness, 0.0)
    weight = divide(1 - between, between, _WEIGHTS[-1])
    # A handful of players cannot show that everybody is alike.
    return Shrinkage(mean, np.minimum(weight, total - 1).clip(_WEIGHTS[0], _WEIGHTS[-1]))
