"""NumPy's generator, with a short cut for the commonest roll: one small whole number."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

_LIMIT = 256
_NUMBERS = list(np.arange(_LIMIT, dtype=np.int64))
_LOW_BITS = (1 << 32) - 1
_NEXT_BITS = ctypes.PYFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p)


class Generator(np.random.Generator):
    """It gives the very numbers that its base would, which spends long on its arguments."""

    @functools.cached_property
    def _next_bits(self) -> Callable[[], int]:
        interface = self.bit_generator.ctypes
        return functools.partial(ctypes.cast(interface.next_uint32, _NEXT_BITS), interface.state)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        if high is None:
            first, stop = 0, low
        else:
            first, stop = low, high
        is_plain = type(first) is type(stop) is int and size is None and dtype is np.int64
        if not is_plain or endpoint or not 0 <= first < stop - 1 < _LIMIT:
            return super().integers(low, high, size, dtype, endpoint)
        # Lemire's method (2019). The few draws that would favour some numbers are made again.
        count = stop - first
        scaled = self._next_bits() * count
        while scaled & _LOW_BITS < count and scaled & _LOW_BITS < (1 << 32) % count:
            scaled = self._next_bits() * count
        return _NUMBERS[first + (scaled >> 32)]
