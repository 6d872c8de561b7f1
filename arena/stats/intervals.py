"""Winrates with 95% intervals, from independent samples of any size."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Sums over samples, which add up across batches. A sample won `won` big blinds in `hands` hands.
SUMS = np.dtype(
    [
        (name, "f8")
        for name in ("samples", "hands", "won", "hands_squared", "won_squared", "won_hands")
    ],
    align=True,
)


class Winrate(NamedTuple):
    """In bb/100. With fewer than two samples, all but the first are NaN."""

    bb_per_100: Any
    se: Any
    low: Any
    high: Any


def sums_of(won: ArrayLike, hands: ArrayLike = 1) -> NDArray[Any]:
    """The SUMS of samples."""
    gains, counts = np.broadcast_arrays(np.asarray(won, float), np.asarray(hands, float))
    totals = (len(gains), counts.sum(), gains.sum(), counts @ counts, gains @ gains, gains @ counts)
    return np.array(totals, SUMS)


def add_sums(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    total = np.array(first)
    for name in SUMS.names or ():
        total[name] += second[name]
    return total


def t_quantile(degrees: ArrayLike, confidence: float = 0.95) -> Any:
    """How many standard errors a two-sided interval reaches."""
    from scipy import special

    return special.stdtrit(degrees, (1 + confidence) / 2)


def winrate_of(sums: NDArray[Any]) -> Winrate:
    """Total won over total hands, with that ratio's standard error. Takes an array of SUMS too."""
    samples, hands = sums["samples"], sums["hands"]
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = sums["won"] / hands
        scatter = (
            sums["won_squared"] - 2 * rate * sums["won_hands"] + rate**2 * sums["hands_squared"]
        )
        degrees = np.where(samples > 1, samples - 1, np.nan)
        se = np.sqrt(np.maximum(scatter, 0) * samples / degrees) / hands
    reach = t_quantile(degrees) * se
    return Winrate(100 * rate, 100 * se, 100 * (rate - reach), 100 * (rate + reach))


# With fewer, a hand's rare large pots make the usual interval much too short.
LEAST_DEALS = 30
