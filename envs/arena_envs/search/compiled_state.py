"""Teaching Numba about `State`, so that `@njit` code takes, steps and returns one.

There an action is its code, and a view is a tuple of the attributes that need no Python.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import extending, types
from numba.core import cgutils
from numpy.typing import NDArray

from arena_envs.cards.strength import strength_of
from arena_envs.engine.codes import NOBODY
from arena_envs.engine.state import RULES, Pocket, Table
from arena_envs.errors import IllegalActionError
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import new_record
from arena_envs.jit.streams import Stream, next_bits
from arena_envs.search import steps
from arena_envs.search.state import USUAL_SIZES, State

_PACKED = types.uint8[::1]
_NO_RAKE = new_record(RULES)


class _StateType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="State")


class _Model(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("packed", _PACKED)])


_STATE = _StateType()


def _holding(context: Any, builder: Any, packed: Any) -> Any:
    state = cgutils.create_struct_proxy(_STATE)(context, builder)
    state.packed = packed
    return state._getvalue()


def _unbox(kind: Any, value: Any, c: Any) -> Any:
    attribute = c.pyapi.object_getattr_string(value, "_packed")
    packed = c.unbox(_PACKED, attribute)
    c.pyapi.decref(attribute)
    return extending.NativeValue(_holding(c.context, c.builder, packed.value), packed.is_error)


def _box(kind: Any, value: Any, c: Any) -> Any:
    packed = c.box(_PACKED, cgutils.create_struct_proxy(kind)(c.context, c.builder, value).packed)
    maker = c.pyapi.unserialize(c.pyapi.serialize_object(State))
    state = c.pyapi.call_function_objargs(maker, [packed])
    c.pyapi.decref(packed)
    c.pyapi.decref(maker)
    return state


def _wrap(context: Any, packed: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.nrt.incref(builder, _PACKED, arguments[0])
        return _holding(context, builder, arguments[0])

    return _STATE(_PACKED), generate


_state_with: Callable[[steps.Packed], State] = extending.intrinsic(_wrap)
extending.typeof_impl.register(State)(lambda value, context: _STATE)
extending.register_model(_StateType)(_Model)
extending.make_attribute_wrapper(_StateType, "packed", "_packed")
extending.unbox(_StateType)(_unbox)
extending.box(_StateType)(_box)


@kernel
def state_from(table: Table, pocket: Pocket, stream: Stream) -> State:
    """`State.from_view` for a compiled agent, with the usual menu. It knows of no rake."""
    seed: Any = np.int64(next_bits(stream))
    return _state_with(steps.pack_seen(table, pocket, _NO_RAKE, USUAL_SIZES, seed))


class _View(NamedTuple):
    hole: tuple[int, int]
    board: NDArray[np.int8]
    strength: float
    street: int
    pot: int
    stacks: NDArray[np.int64]
    bets: NDArray[np.int64]
    to_call: int
    can_raise: bool
    min_raise_to: int
    max_raise_to: int


@kernel
def _view(packed: steps.Packed, seat: int) -> _View:
    steps.check_seat(packed, seat)
    game = steps.game_in(packed)
    table, cards = game.table, game.pockets[seat].cards
    return _View(
        (int(cards[0]), int(cards[1])),
        table.board[: table.board_size].copy(),
        strength_of(cards[0], cards[1], table.board, table.board_size),
        table.street,
        table.pot,
        table.stacks[: table.seats].copy(),
        table.bets[: table.seats].copy(),
        table.to_call,
        table.can_raise,
        table.min_raise_to,
        table.max_raise_to,
    )


def _child(state: Any, action: Any) -> Any:
    if not isinstance(action, types.Integer):  # Numba would cut 6.5 chips to 6
        raise IllegalActionError(
            "child() takes FOLD_ACTION, CALL_ACTION or whole chips to raise to"
        )
    return lambda state, action: _state_with(steps.child(state._packed, action))


# Each takes the types of its arguments, and gives the function to compile for them.
_ATTRIBUTES: dict[str, Callable[..., Any]] = {
    "to_act": lambda state: lambda state: steps.game_in(state._packed).table.to_act,
    "is_over": lambda state: lambda state: state.to_act == NOBODY,
    "returns": lambda state: lambda state: steps.returns(state._packed),
}
_METHODS: dict[str, Callable[..., Any]] = {
    "child": _child,
    "legal_actions": lambda state: lambda state: steps.legal_actions(state._packed),
    "information_key": lambda state, seat: (
        lambda state, seat: steps.information_key(state._packed, seat)
    ),
    "view_of": lambda state, seat: lambda state, seat: _view(state._packed, seat),
    "redeal": lambda state, seed, seat=NOBODY: (
        lambda state, seed, seat=NOBODY: _state_with(steps.redeal(state._packed, seed, seat))
    ),
}
for _name, _overload in _ATTRIBUTES.items():
    extending.overload_attribute(_StateType, _name)(_overload)
for _name, _overload in _METHODS.items():
    extending.overload_method(_StateType, _name, strict=False)(_overload)
