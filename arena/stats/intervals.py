"""A winrate's 95% interval, the one rule for when it has one, and a rate's interval.

`sums` are the SUMS of `arena.stats.samples`, or an array of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.util.arrays import Floats

# From 30 deals on, the interval held the true winrate of each of the four styles 94% of the time
# or more; from 10, as little as 81%. It stays short for a player whose results hang on rare
# all-ins (84% at 30 deals, 90% at 100, 94% at 300), which no bar near this one would cure.
# studies/interval_coverage.py measures it.
LEAST_DEALS = 30
LEAST_SESSIONS = 2

Z_95 = 1.96  # standard errors, for a normal interval
FAMILY_ERROR = 0.05  # the chance of any false finding among several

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


def winrate_with_error(bb_per_100: float, se: float, degrees: float) -> Winrate:
    """Student's interval, for an error that was worked out in some other way."""
    if se < _DUST:
        se = 0.0
        bb_per_100 = 0.0 if abs(bb_per_100) <= _DUST else bb_per_100
    reach = float(t_quantile(degrees)) * se
    return Winrate(bb_per_100, se, bb_per_100 - reach, bb_per_100 + reach)


def mean_of_winrates(
    rates: Winrate, degrees: ArrayLike, weights: NDArray[Any]
) -> tuple[Winrate, float]:
    """The weighted mean of independent winrates, and its degrees of freedom by Welch (1947).

    `rates` has an array in each field.
    """
    mean = float(np.average(rates.bb_per_100, weights=weights))
    variances = (weights * rates.se) ** 2 / weights.sum() ** 2
    se = float(np.sqrt(variances.sum()))
    joint = float(se**4 / (variances**2 / degrees).sum() if se > 0 else np.min(degrees))
    reach = float(t_quantile(joint)) * se
    return Winrate(mean, se, mean - reach, mean + reach), joint


def effective_opportunities(sums: NDArray[Any]) -> Any:
    """How many independent opportunities would give a rate as precisely. NaN from one session.

    Here `hands` counts opportunities, and `won` those taken. A sample's opportunities are
    related, so they may be worth fewer (Korn and Graubard, 1998).
    """
    samples, sessions, opportunities = sums["samples"], sums["sessions"], sums["hands"]
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = sums["won"] / opportunities
        variance = standard_error(sums) ** 2
        # With one opportunity a deal, this is the binomial's variance.
        variance = np.where(sessions > 0, variance, variance * (samples - 1) / samples)
        effective = np.where(variance > 0, rate * (1 - rate) / variance, samples)
    degrees = np.where(sessions >= LEAST_SESSIONS, sessions - 1, np.nan)
    allowance = np.ones(sums.shape)
    allowance[sessions > 0] = (t_quantile(np.inf) / t_quantile(degrees[sessions > 0])) ** 2
    return np.minimum(effective, opportunities) * allowance


def rate_interval(rate: Floats, opportunities: Floats, z: float = Z_95) -> tuple[Floats, Floats]:
    """The interval of Wilson (1927), at 95% by default. NaN where there was no opportunity."""
    # statsmodels has it too, but importing that would add most of a second to `arena players`.
    extra = z**2
    centre = (rate * opportunities + extra / 2) / (opportunities + extra)
    reach = z * np.sqrt(rate * (1 - rate) * opportunities + extra / 4) / (opportunities + extra)
    return np.maximum(centre - reach, 0), np.minimum(centre + reach, 1)
