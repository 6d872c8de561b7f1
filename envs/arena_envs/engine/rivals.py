"""How a seat stands to the others in the hand: who acts later, and how much can be lost."""

from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel


@inline_kernel
def seats_behind(table: Table, seat: int) -> int:
    """How many seats come after this one once the flop is dealt, folded or not."""
    behind = table.button - seat
    return int(behind if behind >= 0 else behind + table.seats)


@inline_kernel
def rivals_behind(table: Table, seat: int) -> int:
    """Those of them that are still in the hand."""
    own, rivals = seats_behind(table, seat), 0
    for rival in range(table.seats):
        rivals += is_in_hand(table, rival) and seats_behind(table, rival) < own
    return rivals


@inline_kernel
def deepest_rival(table: Table, seat: int) -> int:
    """The most that any other player in the hand can bet in all on this street."""
    most = 0
    for rival in range(table.seats):
        if rival != seat and is_in_hand(table, rival):
            most = max(most, table.bets[rival] + table.stacks[rival])
    return most


@inline_kernel
def effective_stack(table: Table, seat: int) -> int:
    """The most that the seat can still lose."""
    return int(max(0, min(table.stacks[seat], deepest_rival(table, seat) - table.bets[seat])))
