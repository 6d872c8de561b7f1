"""Standard errors from the groups of a tally, and what they say about a winning player."""

import math
from typing import Any

import numpy as np

from arena.stats.intervals import standard_error, t_quantile
from arena.stats.samples import SUMS
from arena.winrate.estimators import Floats, mean_of
from arena.winrate.sums import ONE, Tally

_POWER = 0.8416  # the normal quantile for an 80% chance


def without_each(parts: Floats) -> Floats:
    """The total of all parts, followed by the totals that leave out each in turn."""
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])


def means_without_each(won: Floats, hands: Floats) -> Floats:
    return mean_of(without_each(won), without_each(hands))


def jackknife(estimates: Floats) -> Any:
    """The standard error of estimates made from `without_each`. NaN if there is one group."""
    groups = len(estimates) - 1
    return math.sqrt(groups - 1 if groups > 1 else math.nan) * estimates[1:].std(axis=0)


def error_of_mean(tally: Tally, base: int) -> float:
    """The plain mean's standard error, from every sample rather than from groups of them."""
    totals, sums = tally.totals, np.zeros((), SUMS)
    sums["samples"], sums["hands"] = totals["samples"], totals["hands"]
    sums["won"] = tally.products[:, ONE, base].sum()
    sums["hands_squared"] = totals["closed"][ONE, ONE]
    sums["won_squared"] = totals["closed"][base, base]
    sums["won_hands"] = totals["closed"][ONE, base]
    return float(standard_error(sums))


def reach(tally: Tally, confidence: float = 0.95) -> float:
    """How many standard errors an interval reaches to each side."""
    return float(t_quantile(len(tally.products) - 1 or math.nan, confidence))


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
