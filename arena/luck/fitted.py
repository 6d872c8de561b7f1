"""The tables that `python -m arena.luck.fit` makes."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FITTED_FILE = Path(__file__).with_name("fitted.npz")


class Fitted(NamedTuple):
    allowances: NDArray[np.float32]  # for average players, as value.ALLOWANCE_SHAPE
    # The chance of two hands' next grades, by street, whether the first wins, and their grades now.
    moves: NDArray[np.float64]
    preflop_equity: NDArray[np.float64]  # by the two grades


@functools.cache
def fitted() -> Fitted:
    with np.load(FITTED_FILE) as stored:
        allowances, counts = stored["allowances"].astype(np.float32), stored["moves"] + 1e-3
    totals = counts.sum(axis=(4, 5))
    return Fitted(allowances, counts / totals[..., None, None], totals[0, 1] / totals[0].sum(0))
