"""The abstraction of the learners and of luck's value function: ten levels and three moves."""

from arena_envs.engine.codes import BET, FOLD
from arena_envs.jit.kernels import inline_kernel

LEVELS = 10
MOVES = ("fold", "call", "raise")
FOLDS, CALLS, RAISES = range(3)


@inline_kernel
def level_of(strength: float) -> int:
    """The tenth that a hand's strength falls in."""
    return min(int(strength * LEVELS), LEVELS - 1)


@inline_kernel
def move_of(kind: int) -> int:
    """The move for a decision in a hand's history. A check is a call and a bet is a raise."""
    return int(kind != FOLD) + int(kind >= BET)
