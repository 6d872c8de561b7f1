"""Bet sizes: a share of the pot, a menu of them, and the nearest to any other bet."""

from arena_envs.engine.codes import CALL_ACTION
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel


@inline_kernel
def pot_raise(table: Table, fraction: float) -> int:
    """Raise by a fraction of the pot after calling, kept within the limits; else call."""
    if not table.can_raise:
        return CALL_ACTION
    size = min(fraction * (table.pot + table.to_call) + 0.5, float(table.max_raise_to))
    return int(max(table.min_raise_to, min(table.top_bet + int(size), table.max_raise_to)))
