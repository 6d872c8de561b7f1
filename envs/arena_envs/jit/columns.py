"""Turning short rows of bytes into columns, which LLVM would do a byte at a time."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

ROWS_AT_ONCE = 32


def _split_rows(context: Any, rows: Any, columns: Any, first: Any) -> Any:
    width, length = columns.shape

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(rows)(context, builder, arguments[0]).data
        target = context.make_array(columns)(context, builder, arguments[1]).data
        start = builder.gep(source, [builder.mul(arguments[2], cgutils.intp_t(width))])
        all_bytes = ir.VectorType(cgutils.int8_t, width * ROWS_AT_ONCE)
        loaded = builder.load(builder.bitcast(start, all_bytes.as_pointer()), align=1)
        places = ir.VectorType(cgutils.int32_t, ROWS_AT_ONCE)
        for i in range(width):
            picks = places(list(range(i, all_bytes.count, width)))
            column = builder.shuffle_vector(loaded, loaded, picks)
            place = builder.gep(target, [builder.add(arguments[2], cgutils.intp_t(i * length))])
            builder.store(column, builder.bitcast(place, column.type.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(rows, columns, types.int64), generate


# split_rows(rows, columns, first) sets `columns[i, row]` to byte i of ROWS_AT_ONCE rows from
# `first` on. `rows` is flat and contiguous, and `columns` is a record's field.
split_rows = extending.intrinsic(_split_rows)
