"""One row for each of a player's hands in a batch: what they won, and in what conditions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
from arena.luck.all_in import all_in_nets, is_all_in, last_betting_street, sampled_all_in_nets
from arena.winrate.card_luck import HOLE_LUCK, MEASURES, ON_HOLE, street_luck
from arena.winrate.flops import ALL_IN_PREFLOP, ENDS_PREFLOP, flop_class
from arena.winrate.opponents import TYPES, Reads
from arena.winrate.starting_hands import HIDDEN
from arena_envs.cards.holdings import starting_hand
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import DEAD_BLIND, FLOP, FOLD, MAX_SEATS, PREFLOP
from arena_envs.engine.pots import chips_up_to, return_uncalled
from arena_envs.engine.state import TABLE, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record
from arena_envs.jit.streams import STREAM

# Counting every board before the flop is slow, so past this many all-ins boards are sampled.
EXACT_ALL_INS = 3000
SAMPLED_BOARDS = 100

# Amounts are in big blinds.
ROW = np.dtype(
    [
        ("sample", "i8"),
        ("raw", "f8"),
        ("equity", "f8"),
        ("hidden_pot", "f8"),  # of an all-in that cannot be valued, as a hand was not shown
        ("depth", "f8"),  # the effective stack
        ("luck", "f8", (MEASURES,)),
        ("opponents", "f8", (len(TYPES),)),  # each type's share of them
        ("hand", "i2"),
        ("stratum", "i1"),
        ("position", "i1"),  # from the left of the button
        ("seats", "i1"),
        ("all_in", "?"),
        ("learning", "?"),  # its sample is a whole session
    ],
    align=True,
)
_SCRATCH = np.dtype(
    [
        ("exact_left", "i8"),
        ("board_luck", "?"),
        ("stream", STREAM),
        ("nets", "f8", (MAX_SEATS,)),
        ("table", TABLE),
    ],
    align=True,
)


class _Columns(NamedTuple):
    big_blind: NDArray[Any]
    rake: NDArray[Any]
    fees: NDArray[Any]
    promotion: NDArray[Any]
    board: NDArray[Any]
    seat_stack: NDArray[Any]
    seat_card1: NDArray[Any]
    seat_card2: NDArray[Any]
    seat_net: NDArray[Any]
    seat_cash_out: NDArray[Any]
    action_seat: NDArray[Any]
    action_street: NDArray[Any]
    action_kind: NDArray[Any]
    action_amount: NDArray[Any]


def seats_of(batch: Batch, player: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The hands that a player was dealt into, and their place in the `seat_*` columns."""
    seats = np.flatnonzero(batch["seat_player"] == player)
    return batch.seat_offsets.searchsorted(seats, "right") - 1, seats


def results_of(log: Log, player: int, board_luck: bool) -> Iterator[NDArray[Any]]:
    """Arrays of ROW, in time order. Without `board_luck`, only the hole cards' luck is measured."""
    scratch, reads = new_record(_SCRATCH), Reads(len(log.players))
    scratch["exact_left"], scratch["board_luck"] = EXACT_ALL_INS, board_luck
    for batch in log.batches(
        [*_Columns._fields, "seat_player", "sample", "learning"], "Valuing hands"
    ):
        hands, seats = seats_of(batch, player)
        if len(hands) == 0:
            continue
        rows = np.zeros(len(hands), ROW)
        rows["sample"] = batch["sample"][hands]
        rows["learning"] = batch["learning"][hands]
        rows["opponents"] = reads.shares(batch, hands, seats)
        columns = _Columns(*(batch[name] for name in _Columns._fields))
        _fill(columns, batch.seat_offsets, batch.action_offsets, hands, seats, scratch, rows)
        yield rows


@inline_kernel
def _seat_players(table: Table, log: _Columns, hand: int, first: int, seats: int) -> None:
    table.seats, table.in_hand, table.big_blind = seats, (1 << seats) - 1, log.big_blind[hand]
    table.pot = table.dead_money = 0
    table.rake = log.rake[hand] + log.fees[hand] - log.promotion[hand]
    for i in range(5):
        table.board[i] = log.board[hand, i]
    for seat in range(seats):
        table.committed[seat], table.starting_stacks[seat] = 0, log.seat_stack[first + seat]
        table.shown[seat, 0] = log.seat_card1[first + seat]
        table.shown[seat, 1] = log.seat_card2[first + seat]
    # Of the history, only the street of the last action is needed.
    table.history_size, table.history[0].street = 1, PREFLOP


@inline_kernel
def _note_street(table: Table, me: int, street: int, board_luck: bool, row: Record) -> None:
    """The player is still in the hand, and betting is about to start on a new street."""
    first, second = int(np.int64(table.shown[me, 0])), int(np.int64(table.shown[me, 1]))
    if row.hand == HIDDEN or table.board[street + 1] < 0:
        return
    board = np.ascontiguousarray(table.board)
    if street == FLOP and row.stratum != ALL_IN_PREFLOP:
        row.stratum = flop_class(first, second, board)
    if not board_luck:
        return
    pot = chips_up_to(table, table.committed[me]) / table.big_blind
    behind = max(0.0, row.depth - table.committed[me] / table.big_blind)
    ahead, far_ahead = street_luck(first, second, board, street)
    row.luck[ON_HOLE + 2 * street - 2] = ahead * pot
    row.luck[ON_HOLE + 2 * street - 1] = far_ahead * min(behind, (8 >> street) * pot)


@kernel
def _pay_all_in(scratch: Record, me: int, dead_blind: int, row: Record) -> None:
    table = scratch.table
    street = last_betting_street(table)
    return_uncalled(table)
    known = street == PREFLOP or table.board[street + 1] >= 0
    for seat in range(table.seats):
        if is_in_hand(table, seat) and min(table.shown[seat, 0], table.shown[seat, 1]) < 0:
            known = False
    row.all_in = True
    if not known:
        row.hidden_pot = chips_up_to(table, table.committed[me]) / table.big_blind
        return
    if street == PREFLOP and scratch.exact_left == 0:
        sampled_all_in_nets(table, 0, SAMPLED_BOARDS, scratch.stream, scratch.nets)
    else:
        scratch.exact_left -= street == PREFLOP
        all_in_nets(table, 0, scratch.nets)
    row.equity = (scratch.nets[me] - dead_blind) / table.big_blind


@kernel
def _fill(
    log: _Columns,
    seat_offsets: NDArray[Any],
    action_offsets: NDArray[Any],
    hands: NDArray[Any],
    own_seats: NDArray[Any],
    scratch: Record,
    rows: NDArray[Any],
) -> None:
    table = scratch.table
    for index in range(len(rows)):
        row, hand, own = rows[index], hands[index], own_seats[index]
        first = seat_offsets[hand]
        me, seats = own - first, seat_offsets[hand + 1] - first
        _seat_players(table, log, hand, first, seats)
        row.position, row.seats = me, seats
        row.raw = row.equity = log.seat_net[own] / table.big_blind
        deepest = 0
        for seat in range(seats):
            deepest = deepest if seat == me else max(deepest, table.starting_stacks[seat])
        row.depth = min(deepest, table.starting_stacks[me]) / table.big_blind
        row.hand, row.stratum = HIDDEN, ENDS_PREFLOP
        if min(table.shown[me, 0], table.shown[me, 1]) >= 0:
            row.hand = starting_hand(table.shown[me, 0], table.shown[me, 1])
            for i in range(ON_HOLE):
                row.luck[i] = HOLE_LUCK[row.hand, i]
        dead_blind = 0
        for i in range(action_offsets[hand], action_offsets[hand + 1]):
            seat, street, amount = log.action_seat[i], log.action_street[i], log.action_amount[i]
            if street > table.history[0].street:
                table.history[0].street = street
                _note_street(table, me, int(np.int64(street)), scratch.board_luck, row)
            table.pot += amount
            if log.action_kind[i] == DEAD_BLIND:
                table.dead_money += amount
                dead_blind += amount if seat == me else 0
            else:
                table.committed[seat] += amount
            if log.action_kind[i] == FOLD:
                table.in_hand &= ~(1 << seat)
                if seat == me:
                    break
            elif street == PREFLOP and table.committed[me] >= table.starting_stacks[me]:
                row.stratum = ALL_IN_PREFLOP
        if is_in_hand(table, me) and is_all_in(table):
            if last_betting_street(table) == PREFLOP:
                row.stratum = ALL_IN_PREFLOP
            # A cash-out was agreed before the cards came, and its fee is a real cost.
            if log.seat_cash_out[own] == 0:
                _pay_all_in(scratch, me, dead_blind, row)
