"""What Numba lacks for records in a kernel: part of one, one on the stack or at an address."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils


def _copy_bytes(context: Any, source: Any, target: Any, size: Any) -> Any:
    if not isinstance(source, types.Record) or source != target:
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        from_record, to_record, count = arguments
        cgutils.raw_memcpy(builder, to_record, from_record, count, 1)
        return context.get_dummy_value()

    return types.none(source, target, types.int64), generate


# copy_bytes(source, target, size) copies the start of a record to another of the same dtype.
copy_bytes = extending.intrinsic(_copy_bytes)


def local_record(dtype: np.dtype[Any]) -> Callable[[], Any]:
    """A function for kernels that gives a record on the stack, with whatever bytes were there.

    It costs nothing, and lasts until the kernel that asked for it returns.
    """
    record = numba.from_dtype(dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            pointer = builder.alloca(context.get_data_type(record))
            pointer.align = 8
        return pointer

    def allocate(context: Any) -> Any:
        return record(), generate

    allocator: Callable[[], Any] = extending.intrinsic(allocate)
    return allocator


def record_at(dtype: np.dtype[Any]) -> Callable[[int], Any]:
    """A function for kernels that gives the record at an address."""
    record = numba.from_dtype(dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(record))

    def find(context: Any, address: Any) -> Any:
        return record(types.int64), generate

    finder: Callable[[int], Any] = extending.intrinsic(find)
    return finder


def _address_of(context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], context.get_value_type(types.int64))

    return types.int64(record), generate


# address_of(record) is the reverse of `record_at`.
address_of = extending.intrinsic(_address_of)
