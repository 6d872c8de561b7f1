"""The rules of betting: whose turn it is, what they may do, and what it does to the table."""

import numpy as np

from arena_envs.engine.codes import (
    ANTE,
    BET,
    CALL,
    CALL_ACTION,
    CHECK,
    DEAD_BLIND,
    FOLD,
    FOLD_ACTION,
    MAX_ACTIONS,
    MAX_SEATS,
    NOBODY,
    PREFLOP,
    RAISE,
)
from arena_envs.engine.state import Table
from arena_envs.jit.bits import lowest_bit
from arena_envs.jit.hints import members, select, short_range, small
from arena_envs.jit.kernels import inline_kernel

# From here on a raise must be all-in. Ten all-ins and the calls of them fit in the room left.
_LAST_FREE_RAISE = MAX_ACTIONS - 160


@inline_kernel
def left_of(table: Table, seat: int) -> int:
    return seat + 1 if seat + 1 < table.seats else 0


@inline_kernel
def first_after(seats: int, seat: int) -> int:
    """The first member of a non-empty set of seats, going left from `seat`."""
    later = seats & (-2 << seat)
    return int(lowest_bit(later if later else seats))


@inline_kernel
def is_in_hand(table: Table, seat: int) -> bool:
    return bool((table.in_hand >> seat) & 1)


@inline_kernel
def board_size_on(street: int) -> int:
    """BOARD_SIZES, for compiled code."""
    return street + 2 if street else 0


@inline_kernel
def clear_table(table: Table, seats: int, button: int, big_blind: int) -> None:
    """Begin a hand from `table.starting_stacks`, before any post."""
    table.seats, table.button, table.big_blind = seats, button, big_blind
    table.street, table.board_size, table.history_size = PREFLOP, 0, 0
    table.pot = table.dead_money = table.top_bet = table.last_raise = table.rake = 0
    table.in_hand = table.with_chips = (1 << seats) - 1
    table.waiting, table.to_act, table.finished = 0, NOBODY, False
    for i in range(5):
        table.board[i] = -1
    # Each of these loops, being of a fixed length, is a few wide stores.
    for seat in range(MAX_SEATS):
        table.stacks[seat] = table.starting_stacks[seat]
    for seat in range(MAX_SEATS):
        table.bets[seat] = table.committed[seat] = table.net[seat] = 0
    for seat in range(MAX_SEATS):
        table.shown[seat, 0] = table.shown[seat, 1] = -1


@inline_kernel
def _pay(table: Table, seat: int, kind: int, amount: int) -> None:
    entry = table.history[np.uint64(table.history_size)]
    table.history_size += 1
    table.stacks[seat] -= amount
    table.pot += amount
    if table.stacks[seat] == 0:
        table.with_chips &= ~(1 << seat)
    entry.seat, entry.street, entry.kind, entry.amount = seat, table.street, kind, amount


@inline_kernel
def post(table: Table, seat: int, kind: int, amount: int) -> None:
    """Take a forced bet, or as much of it as the seat has."""
    seat = small(seat)
    amount = min(amount, table.stacks[seat])
    if amount == 0:
        return
    _pay(table, seat, kind, amount)
    if kind == DEAD_BLIND:
        table.dead_money += amount
        return
    table.committed[seat] += amount
    if kind != ANTE:
        table.bets[seat] += amount
        table.top_bet = max(table.top_bet, table.bets[seat])


@inline_kernel
def rival_can_exceed(table: Table, seat: int, total: int) -> bool:
    """Whether another player in the hand has bet, or could bet, more than `total`."""
    for rival in members(table.in_hand & ~(1 << seat)):
        if table.bets[rival] + table.stacks[rival] > total:
            return True
    return False


@inline_kernel
def is_open_to(table: Table, seat: int) -> bool:
    """Whether the seat has yet to act, or a full raise has reopened the betting since it did."""
    # Owing less than a full raise means that only short all-ins came since this seat acted.
    return bool(table.top_bet - table.bets[seat] >= table.last_raise)


@inline_kernel
def stacks_allow_raise(table: Table, seat: int) -> bool:
    """Whether the seat has more than the call, and a rival has more than the bet."""
    owed = table.top_bet - table.bets[seat]
    return bool(table.stacks[seat] > owed and rival_can_exceed(table, seat, table.top_bet))


@inline_kernel
def price_for(table: Table, seat: int) -> int:
    """The chips that a call would cost the seat."""
    return int(min(table.top_bet - table.bets[seat], table.stacks[seat]))


@inline_kernel
def give_turn(table: Table, seat: int) -> None:
    table.to_act, table.to_call = seat, price_for(table, seat)
    table.can_raise = is_open_to(table, seat) and stacks_allow_raise(table, seat)
    table.max_raise_to = table.bets[seat] + table.stacks[seat]
    full_raise = table.top_bet + max(table.last_raise, table.big_blind)
    crowded = table.history_size >= _LAST_FREE_RAISE
    table.min_raise_to = table.max_raise_to if crowded else min(full_raise, table.max_raise_to)


@inline_kernel
def pass_turn(table: Table, seat: int) -> None:
    """Give the turn to the next waiting seat after `seat`, or to NOBODY if the round is over."""
    if table.waiting == 0 or table.in_hand & (table.in_hand - 1) == 0:
        table.to_act, table.to_call, table.can_raise = NOBODY, 0, False
        return
    give_turn(table, first_after(table.waiting, seat))


@inline_kernel
def open_round(table: Table, after: int) -> None:
    """Start a round of betting with the first player to the left of seat `after`."""
    table.waiting = table.with_chips
    if table.street == PREFLOP:
        for seat in short_range(table.seats):
            if table.bets[seat] and not rival_can_exceed(table, seat, table.bets[seat]):
                table.waiting &= ~(1 << seat)
    alone = table.waiting and table.waiting & (table.waiting - 1) == 0
    if alone and table.bets[lowest_bit(table.waiting)] >= table.top_bet:
        table.waiting = 0
    pass_turn(table, after)


@inline_kernel
def next_street(table: Table) -> None:
    """Move on to the next street. The caller turns up `table.board` as far as `board_size`."""
    table.street += 1
    table.board_size = board_size_on(table.street)
    table.top_bet = table.last_raise = 0
    for seat in range(MAX_SEATS):
        table.bets[seat] = 0
    open_round(table, table.button)


@inline_kernel
def is_legal(table: Table, action: int) -> bool:
    if action in (FOLD_ACTION, CALL_ACTION):
        return bool(table.to_act != NOBODY)
    return bool(table.can_raise and table.min_raise_to <= action <= table.max_raise_to)


@inline_kernel
def apply_action(table: Table, action: int) -> None:
    """Play a legal action for the seat whose turn it is."""
    seat = small(table.to_act)
    if action <= CALL_ACTION:  # one branch for a fold and a call, so there is less to mispredict
        folds, to_call = action == FOLD_ACTION, table.to_call
        kind, amount = select(folds, FOLD, CALL if to_call else CHECK), select(folds, 0, to_call)
        table.in_hand &= ~(folds << seat)
        table.with_chips &= ~(folds << seat)
    else:
        kind, amount = (RAISE if table.top_bet else BET), action - table.bets[seat]
        table.last_raise = max(table.last_raise, action - table.top_bet)
        table.top_bet = action
        table.waiting = table.with_chips
    table.bets[seat] += amount
    table.committed[seat] += amount
    table.waiting &= ~(1 << seat)
    _pay(table, seat, kind, amount)
    pass_turn(table, seat)
