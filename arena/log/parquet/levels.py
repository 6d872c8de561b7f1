"""Parquet's levels, which say where a column's nulls are and where its lists begin."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.arrow_arrays import to_numpy
from arena.log.parquet.encodings import encode_levels


class Levels(NamedTuple):
    size: int  # one for each value, null and empty list
    content: bytes


class Flattener:
    """Takes a row group's columns in turn. Neighbouring lists of one shape share their levels."""

    def __init__(self) -> None:
        self._offsets: NDArray[Any] = np.empty(0)
        self._levels = Levels(0, b"")

    def flatten(self, column: pa.Array, field: pa.Field) -> tuple[Levels, pa.Array]:
        """The levels, and the values without nulls."""
        is_list = pa.types.is_list(field.type)
        values = column.flatten() if is_list else column
        if (column.null_count and not field.nullable) or (is_list and values.null_count):
            raise ValueError(f"the column {field.name} has a null where it may not")
        if not is_list:
            content = encode_levels(_present(column), 1) if field.nullable else b""
            return Levels(len(column), content), column.drop_null() if column.null_count else column
        offsets = to_numpy(column.offsets)
        if field.nullable:
            return _of_lists(np.diff(offsets), _present(column)), values
        if not np.array_equal(offsets, self._offsets):
            self._offsets, self._levels = offsets, _of_lists(np.diff(offsets), None)
        return self._levels, values


def _present(column: pa.Array) -> NDArray[np.uint8]:
    if column.null_count in (0, len(column)):
        return np.full(len(column), column.null_count == 0, np.uint8)
    return to_numpy(column.is_valid()).view(np.uint8)


def _of_lists(lengths: NDArray[Any], present: NDArray[np.uint8] | None) -> Levels:
    """The definition level counts what is there: the list, if it may be null, and then an item."""
    highest = 1 if present is None else 2
    if present is not None and not present.any():
        return Levels(len(present), encode_levels(present, 1) + encode_levels(present, highest))
    places = np.maximum(lengths if present is None else lengths * present, 1)
    firsts = places.cumsum() - places
    count = int(firsts[-1] + places[-1])
    repetition, definition = np.ones(count, np.uint8), np.full(count, highest, np.uint8)
    repetition[firsts] = 0
    definition[firsts[lengths == 0]] = highest - 1
    if present is not None:
        definition[firsts[present == 0]] = 0
    return Levels(count, encode_levels(repetition, 1) + encode_levels(definition, highest))
