"""Standard errors from groups of samples, and what they say about a winning player."""

import math
from typing import Any

import numpy as np

from arena.stats.intervals import degrees_of_freedom, standard_error, t_quantile
from arena.util.arrays import Floats
from arena.winrate.estimators import mean_of
from arena.winrate.sums import RAW, Winnings

_POWER = 0.8416  # the normal quantile for an 80% chance


def without_each(parts: Floats) -> Floats:
    """The total of all parts, followed by the totals that leave out each in turn."""
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])


def means_without_each(won: Floats, hands: Floats) -> Floats:
    return mean_of(without_each(won), without_each(hands))


def jackknife(estimates: Floats) -> Any:
    """The standard error of estimates made from `without_each`. NaN if there is one group.

    This is the jackknife by groups (Efron and Tibshirani, An Introduction to the Bootstrap, 1993).
    """
    groups = len(estimates) - 1
    return math.sqrt(groups - 1 if groups > 1 else math.nan) * estimates[1:].std(axis=0)


def error_of_mean(winnings: Winnings, base: int) -> float:
    """The plain mean's standard error, from every sample rather than from groups of them."""
    return float(standard_error(winnings.plain[base]))


def reach(winnings: Winnings, confidence: float = 0.95) -> float:
    """How many of the jackknife's errors an interval reaches to each side. NaN if it has none."""
    degrees = np.minimum(degrees_of_freedom(winnings.plain[RAW]), len(winnings.products) - 1)
    return float(t_quantile(degrees, confidence))


def two_figures(count: float) -> int:
    return round(float(f"{count:.2g}"))


def hands_to_settle(winrate: float, se: float, reaches: float, hands: int) -> float:
    """The further hands for an 80% chance that the interval leaves out zero.

    It takes the true winrate to be the estimate. 0 means that it is settled already.
    """
    if abs(winrate) > reaches * se:
        return 0
    if winrate == 0 or math.isnan(se):
        return math.nan
    return two_figures(hands * (((reaches + _POWER) * se / winrate) ** 2 - 1))
