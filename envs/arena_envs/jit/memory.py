"""Copying part of a record in a kernel, where Numba by itself copies only the whole."""

from typing import Any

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
