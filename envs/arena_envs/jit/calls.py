"""Calling a compiled function by its address.

Numba passes every record as a plain pointer, so one machine-level call fits all agents, whatever
their parameters and memory hold. The engine is therefore compiled once, a call costs a few
nanoseconds, and an agent's exception still passes through.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils


def _call_at(context: Any, address: Any, records: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer_types = [types.voidptr] * len(records)
        pointers = [
            (builder.inttoptr if isinstance(kind, types.Integer) else builder.bitcast)(
                value, cgutils.voidptr_t
            )
            for kind, value in zip(
                records, cgutils.unpack_tuple(builder, arguments[1]), strict=True
            )
        ]
        convention = context.call_conv
        function_type = convention.get_function_type(types.int64, pointer_types)
        function = builder.inttoptr(arguments[0], function_type.as_pointer())
        status, result = convention.call_function(
            builder, function, types.int64, pointer_types, pointers
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, records), generate


# call_at(address, (record or address of one, ...)) -> the function's integer result, if it has one
call_at = extending.intrinsic(_call_at)


def function_address(
    function: Callable[..., Any], dtypes: Sequence[np.dtype[Any]], *, returns_action: bool = False
) -> int:
    """Compile a jitted function for records of these dtypes, for `call_at`."""
    dispatcher: Any = function
    arguments = tuple(numba.from_dtype(dtype) for dtype in dtypes)
    dispatcher.compile((types.int64 if returns_action else types.none)(*arguments))
    compiled = dispatcher.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def entry_point(function: Callable[..., Any], integers: int) -> Callable[..., Any]:
    """A kernel of so many integers, for Python to call in half the time, as no types are sought."""
    dispatcher: Any = function
    compiled: Callable[..., Any] = dispatcher.compile((types.int64,) * integers)
    return compiled


def c_function_giving(dtype: type[np.generic]) -> Callable[[int, int], Any]:
    """A function for kernels that calls the C function at an address, with another address."""
    result = numba.from_dtype(np.dtype(dtype))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, argument = arguments
        function_type = ir.FunctionType(context.get_value_type(result), [argument.type])
        return builder.call(builder.inttoptr(address, function_type.as_pointer()), [argument])

    def call(context: Any, address: Any, argument: Any) -> Any:
        return result(types.int64, types.int64), generate

    caller: Callable[[int, int], Any] = extending.intrinsic(call)
    return caller
