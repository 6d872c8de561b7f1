"""Arrays to and from Arrow, by their buffers.

`pa.array`, `pa.scalar` and `to_numpy` all import pandas, which takes a fifth of a short run.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray


def to_arrow(values: ArrayLike, kind: pa.DataType) -> pa.Array:
    """Numbers or flags, with no nulls."""
    flat = np.ascontiguousarray(values, kind.to_pandas_dtype())
    stored = np.packbits(flat, bitorder="little") if kind == pa.bool_() else flat
    return pa.Array.from_buffers(kind, len(flat), [None, pa.py_buffer(stored)])


def texts_to_arrow(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """Perhaps a view that cannot be written to."""
    is_number = pa.types.is_integer(array.type) or pa.types.is_floating(array.type)
    if not is_number or array.null_count or not len(array):
        return np.asarray(array.to_numpy(zero_copy_only=False))
    numbers = np.frombuffer(
        array.buffers()[1], array.type.to_pandas_dtype(), array.offset + len(array)
    )
    numbers.flags.writeable = False
    return numbers[array.offset :]
