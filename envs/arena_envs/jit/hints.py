"""What a hot kernel can tell LLVM about its loops, branches and memory."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils

_WORD = ir.IntType(64)
_LINE_BYTES = 64


def _select(context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


def _small(context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.and_(arguments[0], _WORD(15))

    return types.int64(types.int64), generate


def _prefetch(context: Any, record: Any, start: Any, stop: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, to keep, and data
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(flag.type for flag in flags)])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        first = builder.bitcast(arguments[0], cgutils.voidptr_t)
        with cgutils.for_range_slice(builder, *arguments[1:], _WORD(_LINE_BYTES)) as (offset, _):
            builder.call(fetch, [builder.gep(first, [offset]), *flags])
        return context.get_dummy_value()

    return types.none(record, types.int64, types.int64), generate


def _borrowed(context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        uncounted = context.make_array(array)(context, builder, arguments[0])
        uncounted.meminfo = uncounted.meminfo.type(None)
        return uncounted._getvalue()

    return array(array), generate


class _Loop(types.SimpleIteratorType):  # type: ignore[misc]
    """An iterator that is held as the address of where it stands, and a limit."""


@extending.register_model(_Loop)
class _LoopModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([_WORD.as_pointer(), _WORD]))


_SHORT_RANGE, _MEMBERS = _Loop("ShortRange", types.int64), _Loop("Members", types.int64)


def _short_range(context: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = cgutils.alloca_once_value(builder, _WORD(0))
        return cgutils.make_anonymous_struct(builder, [start, arguments[0]])

    return _SHORT_RANGE(types.int64), generate


def _members(context: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left = cgutils.alloca_once_value(builder, arguments[0])
        return cgutils.make_anonymous_struct(builder, [left, _WORD(0)])

    return _MEMBERS(types.int64), generate


def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    place, limit = cgutils.unpack_tuple(builder, arguments[0], 2)
    now = builder.load(place)
    if signature.args[0] == _MEMBERS:
        result.set_valid(builder.icmp_signed("!=", now, limit))
        result.yield_(builder.cttz(now, cgutils.false_bit))
        builder.store(builder.and_(now, builder.sub(now, _WORD(1))), place)
        return
    builder.assume(builder.icmp_signed(">=", now, _WORD(0)))
    result.set_valid(builder.icmp_signed("<", now, limit))
    result.yield_(now)
    # Through an empty instruction, behind which LLVM cannot count the turns.
    opaque = ir.FunctionType(_WORD, [_WORD])
    builder.store(builder.asm(opaque, "", "=r,0", [builder.add(now, _WORD(1))], False), place)


extending.lower_builtin("iternext", _Loop)(
    imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next)
)

# select(condition, a, b) is `a if condition else b` for integers, with no branch to mispredict.
select = extending.intrinsic(_select)
# small(n) is n, for n from 0 to 15, such as a seat. As an index it cannot count from the end.
small = extending.intrinsic(_small)
# prefetch(record, start, stop) has these bytes of a record brought into the processor's cache.
prefetch = extending.intrinsic(_prefetch)
# borrowed(array) is an argument that the caller keeps alive. Its rows are taken without counting
# references, which is slow, and slower still where threads share the count.
borrowed = extending.intrinsic(_borrowed)
# short_range(n) is range(n), never unrolled or vectorised: over a few seats, that only costs.
short_range = extending.intrinsic(_short_range)
# `for seat in members(mask)` goes through the bits that are set, from the lowest.
members = extending.intrinsic(_members)
