"""The names of the seats, by where they are from the button."""

from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from arena_envs.engine.codes import ANTE, BIG_BLIND, SMALL_BLIND
from arena_envs.jit.kernels import inline_kernel


class Position(IntEnum):
    """The first four count back from the button."""

    BUTTON = 0
    CUTOFF = 1
    HIJACK = 2
    EARLY = 3
    SMALL_BLIND = 4
    BIG_BLIND = 5


POSITIONS = tuple(position.name.lower().replace("_", " ") for position in Position)


@inline_kernel
def position_of(seat: int, button: int, seats: int, history: NDArray[Any]) -> int:
    """The number of a Position. A blind is whoever posted it, so heads-up nobody is the button."""
    for i in range(len(history)):
        entry = history[i]
        if entry.kind < ANTE:
            break
        if entry.seat == seat and entry.kind == SMALL_BLIND:
            return Position.SMALL_BLIND.value
        if entry.seat == seat and entry.kind == BIG_BLIND:
            return Position.BIG_BLIND.value
    return min((button - seat) % seats, Position.EARLY.value)
