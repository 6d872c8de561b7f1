"""How a style agent sizes a bet or a raise."""

from arena_envs.engine.codes import PREFLOP
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel

# A raise of more than this share of the stack commits it to the pot.
_COMMITTED_PREFLOP = 0.45
_COMMITTED_POSTFLOP = 0.75


@inline_kernel
def raise_or_shove(table: Table, fraction: float) -> int:
    """A raise by a fraction of the pot, or all-in if it would leave little behind."""
    action = pot_raise(table, fraction)
    committed = _COMMITTED_PREFLOP if table.street == PREFLOP else _COMMITTED_POSTFLOP
    return int(table.max_raise_to) if action > committed * table.max_raise_to else action
