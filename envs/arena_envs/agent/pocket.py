"""What a compiled agent can ask about its own cards."""

from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.kernels import inline_kernel


@inline_kernel
def strength_on(table: Table, pocket: Pocket, street: int) -> float:
    """The hand's strength on a street that has been dealt. It is worked out once."""
    street = max(0, min(street, table.street))
    if pocket.strengths[street] < 0:
        pocket.strengths[street] = strength_of(
            pocket.cards[0], pocket.cards[1], table.board, board_size_on(street)
        )
    return float(pocket.strengths[street])


@inline_kernel
def strength(table: Table, pocket: Pocket) -> float:
    """The hand's strength now, from 0 to 1."""
    return strength_on(table, pocket, table.street)
