"""Lookup tables that all kernels share.

Numba copies a global array into every kernel that reaches it, which slows compiling and crowds
the processor's cache, and it will not cache a kernel whose array is above 1 MB. A table here is
one copy in memory that kernels find by name when they are loaded.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import extending, types
from numpy.typing import NDArray

_kept: list[NDArray[Any]] = []


def shared_table(name: str, values: NDArray[Any]) -> Callable[[int], int]:
    """A function for kernels that gives item `i` of an integer array. It checks no bounds."""
    values, symbol = np.ascontiguousarray(values), f"holdem_arena_{name}"
    _kept.append(values)
    binding.add_symbol(symbol, values.ctypes.data)
    item, size = numba.from_dtype(values.dtype), values.size

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = builder.module.globals.get(symbol)
        if table is None:
            layout = ir.ArrayType(context.get_data_type(item), size)
            table = ir.GlobalVariable(builder.module, layout, symbol)
            table.global_constant = True
        value = builder.load(builder.gep(table, [ir.IntType(64)(0), arguments[0]]))
        return context.cast(builder, value, item, types.int64)

    def look_up(context: Any, index: Any) -> Any:
        return types.int64(types.int64), generate

    lookup: Callable[[int], int] = extending.intrinsic(look_up)
    return lookup
