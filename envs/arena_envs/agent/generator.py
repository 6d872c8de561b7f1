"""NumPy's generator, with short cuts for the commonest rolls: one fraction, one small integer.

They give the very numbers that NumPy would, which spends far longer on its arguments. They
hold the GIL in place of its lock, so that two threads do not draw the same number.
"""

import ctypes
import functools
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.calls import c_function_giving, entry_point
from arena_envs.jit.kernels import gil_kernel
from arena_envs.jit.memory import record_at

_LIMIT = 256
_NUMPY, _INT64, _FLOAT64 = np.random.Generator, np.int64, np.float64
_INTEGERS = list(np.arange(_LIMIT, dtype=_INT64))

# The `bitgen_t` of NumPy's C API.
_FIELDS = ("state", "next_uint64", "next_uint32", "next_double")
_source_at = record_at(np.dtype([(name, "i8") for name in _FIELDS]))
_address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_call_for_bits = c_function_giving(np.uint32)
_call_for_fraction = c_function_giving(np.float64)


class Generator(np.random.Generator):
    """Its copies are plain NumPy ones, and a copy of `rng.random` calls our method on one."""

    __slots__ = ("_below", "_fraction", "_source")

    def __init__(self, bit_generator: np.random.BitGenerator) -> None:
        super().__init__(bit_generator)
        self._source = _address_in(bit_generator.capsule, b"BitGenerator")
        self._fraction, self._below = _entry_points()

    def random(self, size: Any = None, dtype: Any = _FLOAT64, out: Any = None) -> Any:
        if size is None and dtype is _FLOAT64 and out is None and type(self) is Generator:
            return self._fraction(self._source)
        return _NUMPY.random(self, size, dtype, out)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = _INT64,
        endpoint: bool = False,
    ) -> Any:
        if high is None:
            first, stop = 0, low
        else:
            first, stop = low, high
        is_plain = type(first) is type(stop) is int and size is None and dtype is _INT64
        if is_plain and not endpoint and 0 <= first < stop - 1 < _LIMIT and type(self) is Generator:
            return _INTEGERS[first + self._below(self._source, stop - first)]
        return _NUMPY.integers(self, low, high, size, dtype, endpoint)


def fractions_from(rngs: Sequence[np.random.Generator]) -> NDArray[np.float64]:
    """One `random()` from each."""
    if set(map(type, rngs)) != {Generator}:
        return np.array([rng.random() for rng in rngs])
    sources = np.fromiter(map(attrgetter("_source"), rngs), np.int64, len(rngs))
    _fill_fractions(sources, fractions := np.empty(len(rngs)))
    return fractions


@functools.cache
def _entry_points() -> tuple[Callable[[int], float], Callable[[int, int], int]]:
    return entry_point(_fraction, integers=1), entry_point(_below, integers=2)


@gil_kernel
def _fraction(address: int) -> float:
    source = _source_at(address)
    return float(_call_for_fraction(source.next_double, source.state))


@gil_kernel
def _fill_fractions(addresses: NDArray[np.int64], fractions: NDArray[np.float64]) -> None:
    for i in range(len(addresses)):
        fractions[i] = _fraction(addresses[i])


@gil_kernel
def _below(address: int, count: int) -> int:
    """Lemire's method (2019). The few draws that would favour some numbers are made again."""
    source = _source_at(address)
    while True:
        scaled = np.int64(_call_for_bits(source.next_uint32, source.state)) * count
        if scaled & 0xFFFFFFFF >= (1 << 32) % count:
            return int(scaled >> 32)
