"""The tables that `python -m arena.luck.fit` makes."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FITTED_FILE = Path(__file__).with_name("fitted.npz")
_PRIOR_COUNT = 1e-3  # so that a pair of levels that was never met still leads somewhere


class Fitted(NamedTuple):
    residuals: NDArray[np.float32]  # for average players, as value.RESIDUALS_SHAPE
    # The probability of two hands' next levels, by street, whether the first wins, and levels now.
    transitions: NDArray[np.float64]
    preflop_equity: NDArray[np.float64]  # by the two levels


@functools.cache
def fitted() -> Fitted:
    with np.load(FITTED_FILE) as stored:
        residuals = stored["residuals"].astype(np.float32)
        counts = stored["transitions"] + _PRIOR_COUNT
    totals = counts.sum(axis=(4, 5))
    return Fitted(
        residuals=residuals,
        transitions=counts / totals[..., None, None],
        preflop_equity=totals[0, 1] / totals[0].sum(0),
    )
