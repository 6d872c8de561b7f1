"""The usual types of array, and dividing where there may be nothing to divide by."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def divide(top: Floats, bottom: Floats, empty: float = np.nan) -> Floats:
    """A quotient that is `empty` where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(top, bottom)
    quotient: Floats = np.divide(top, bottom, out=np.full(top.shape, empty), where=bottom > 0)
    return quotient
