"""Eight floats that a kernel works on at once, for loops that Numba cannot vectorise.

They add, subtract, multiply and divide lane by lane. LLVM picks the processor's instructions.
Arrays are flat and contiguous, and an index counts from the start. All here takes float32;
arithmetic, `add_product`, `load` and `store` take float64 too.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

LANES = 8

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_VECTOR, [0.0] * LANES)
_ONES = ir.Constant(_VECTOR, [1.0] * LANES)
_FLOATS = types.float32[::1]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any) -> None:
        super().__init__(f"Lanes({number})")
        self.number = number


_LANES = _LanesType(types.float32)


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        number = manager.lookup(kind.number).get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, LANES))


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return left if left == right and isinstance(left, _LanesType) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    extending.type_callable(function)(lambda context: result_type)
    extending.lower_builtin(function, _LanesType, _LanesType)(generate)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _pointer(context: Any, builder: Any, floats: Any, index: Any, kind: Any = _LANES) -> Any:
    array = context.make_array(kind.number[::1])(context, builder, floats)
    if context.enable_boundscheck:
        for end in (index, builder.add(index, index.type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    return builder.bitcast(
        builder.gep(array.data, [index]), context.get_value_type(kind).as_pointer()
    )


def _shuffle(builder: Any, left: Any, right: Any, picks: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), LANES), picks)
    return builder.shuffle_vector(left, right, mask)


@extending.intrinsic  # type: ignore[untyped-decorator]
def load(context: Any, floats: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats, index = arguments
        pointer = _pointer(context, builder, floats, index, signature.return_type)
        return builder.load(pointer, align=4)

    return _LanesType(floats.dtype)(floats.dtype[::1], types.int64), generate


@extending.intrinsic  # type: ignore[untyped-decorator]
def store(context: Any, floats: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats, index, lanes = arguments
        builder.store(lanes, _pointer(context, builder, floats, index, signature.args[2]), align=4)
        return context.get_dummy_value()

    return types.none(lanes.number[::1], types.int64, lanes), generate


def _fill_lanes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    empty = context.get_constant_null(signature.return_type)
    first = builder.insert_element(empty, arguments[0], ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


@extending.intrinsic  # type: ignore[untyped-decorator]
def broadcast(context: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _LANES(types.float32), _fill_lanes


@extending.intrinsic  # type: ignore[untyped-decorator]
def broadcast_float64(context: Any, number: Any) -> Any:
    return _LanesType(types.float64)(types.float64), _fill_lanes


@extending.intrinsic  # type: ignore[untyped-decorator]
def add_product(context: Any, total: Any, left: Any, right: Any) -> Any:
    """`total + left * right`, in one instruction where the processor has it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[1:], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return total(total, total, total), generate


@extending.intrinsic  # type: ignore[untyped-decorator]
def maximum(context: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _LANES(_LANES, _LANES), generate


@extending.intrinsic  # type: ignore[untyped-decorator]
def is_zero(context: Any, lanes: Any) -> Any:
    """1 in the lanes that hold 0, and 0 in the others."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", arguments[0], _ZEROS), _ONES, _ZEROS)

    return _LANES(_LANES), generate


@extending.intrinsic  # type: ignore[untyped-decorator]
def transpose(
    context: Any, source: Any, rows: Any, offset: Any, target: Any, to_rows: Any, to_offset: Any
) -> Any:
    """Copy a square, turned over: its row i starts at `rows[i] + offset`, and so in the target."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def pointers(side: int) -> list[Any]:
            floats, starts, shift = arguments[side : side + 3]
            data = context.make_array(signature.args[side + 1])(context, builder, starts).data
            firsts = [builder.load(cgutils.gep(builder, data, i)) for i in range(LANES)]
            return [_pointer(context, builder, floats, builder.add(at, shift)) for at in firsts]

        square = [builder.load(pointer, align=4) for pointer in pointers(0)]
        for size in (1, 2, 4):  # swap the blocks of this size that lie off the diagonal
            upper = [i - size + LANES if i & size else i for i in range(LANES)]
            lower = [pick + size for pick in upper]
            square = [
                _shuffle(builder, square[i & ~size], square[i | size], lower if i & size else upper)
                for i in range(LANES)
            ]
        for lanes, pointer in zip(square, pointers(3), strict=True):
            builder.store(lanes, pointer, align=4)
        return context.get_dummy_value()

    if rows.dtype != types.int64 or to_rows.dtype != types.int64:
        return None
    return types.none(_FLOATS, rows, types.int64, _FLOATS, to_rows, types.int64), generate
