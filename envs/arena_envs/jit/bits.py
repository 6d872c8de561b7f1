"""Single-instruction bit counts for kernels. Sets of seats and of cards are bit masks."""

from typing import Any

from numba import extending, types


def _count_bits(context: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


def _lowest_bit(context: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


count_bits = extending.intrinsic(_count_bits)
lowest_bit = extending.intrinsic(_lowest_bit)
