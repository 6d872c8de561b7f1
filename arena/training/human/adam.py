"""Adam (Kingma and Ba, 2015), for an array that is fitted by climbing a gradient."""

import numpy as np
from numpy.typing import NDArray

_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.999
_LEAST_SQUARE = 1e-12


class Adam:
    def __init__(self, values: NDArray[np.float32], rate: float) -> None:
        self._values, self._rate = values, rate
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)
        self._steps = 0

    def climb(self, gradient: NDArray[np.float32], pace: float) -> None:
        """Change the values in place. `pace` scales the rate."""
        self._steps += 1
        self._mean += (1 - _MEAN_DECAY) * (gradient - self._mean)
        self._square += (1 - _SQUARE_DECAY) * (gradient**2 + _LEAST_SQUARE - self._square)
        unbiasing = (1 - _SQUARE_DECAY**self._steps) ** 0.5 / (1 - _MEAN_DECAY**self._steps)
        self._values += pace * self._rate * unbiasing * self._mean / np.sqrt(self._square)
