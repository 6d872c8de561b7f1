"""A winrate's 95% interval, and the one rule for when it has one.

Each function takes the SUMS of `arena.stats.samples`, or an array of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# From 30 deals on, the interval held the true winrate of each of the four styles 94% of the time
# or more; from 10, as little as 81%. It stays short for a player whose results hang on rare
# all-ins (84% at 30 deals, 90% at 100, 94% at 300), which no bar near this one would cure.
# studies/interval_coverage.py measures it.
LEAST_DEALS = 30
LEAST_SESSIONS = 2

# A smaller error in bb/100 is rounding, as when an agent meets its copy on duplicate deals.
_DUST = 1e-6


class Winrate(NamedTuple):
    """In bb/100. With too few samples for an interval, all but the first are NaN."""

    bb_per_100: Any
    se: Any
    low: Any
    high: Any


def t_quantile(degrees: ArrayLike, confidence: float = 0.95) -> Any:
    """How many standard errors a two-sided interval reaches."""
    from scipy import special

    return special.stdtrit(degrees, (1 + confidence) / 2)


def degrees_of_freedom(sums: NDArray[Any]) -> Any:
    """Those of Student's t, or NaN where there are too few samples for an interval.

    A session is a sum of many hands, so two of them will do. Where there are sessions they hold
    most of the variance, and so they alone are counted.
    """
    by_session = sums["sessions"] > 0
    count = np.where(by_session, sums["sessions"], sums["samples"])
    least = np.where(by_session, LEAST_SESSIONS, LEAST_DEALS)
    return np.where((count >= least) & (sums["hands"] >= LEAST_DEALS), count - 1, np.nan)


def why_no_interval(sums: NDArray[Any]) -> str | None:
    """The reason that one winrate has no interval, or None if it has one."""
    if not np.isnan(degrees_of_freedom(sums)):
        return None
    if 0 < sums["sessions"] < LEAST_SESSIONS:
        return "one session in which an agent learns gives no interval"
    return f"fewer than {LEAST_DEALS} deals give no interval"


def standard_error(sums: NDArray[Any]) -> Any:
    """Of total won over total hands, in big blinds a hand. NaN for a single sample.

    This is the ratio estimator's (Cochran, Sampling Techniques, 1977, chapter 6).
    """
    samples, hands = sums["samples"], sums["hands"]
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = sums["won"] / hands
        scatter = (
            sums["won_squared"] - 2 * rate * sums["won_hands"] + rate**2 * sums["hands_squared"]
        )
        others = np.where(samples > 1, samples - 1, np.nan)
        return np.sqrt(np.maximum(scatter, 0) * samples / others) / hands


def winrate_of(sums: NDArray[Any]) -> Winrate:
    """Total won over total hands, with Student's interval."""
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = sums["won"] / sums["hands"]
    degrees, se = degrees_of_freedom(sums), standard_error(sums)
    exact = 100 * se < _DUST
    rate = np.where(exact & (100 * np.abs(rate) <= _DUST), 0.0, rate)
    se = np.where(np.isnan(degrees), np.nan, np.where(exact, 0.0, se))
    reach = t_quantile(degrees) * se
    return Winrate(100 * rate, 100 * se, 100 * (rate - reach), 100 * (rate + reach))
