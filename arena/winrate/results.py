"""One row for each of a player's hands in a batch: what they won, and in what conditions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
from arena.log.walk import (
    DEAL_COLUMNS,
    HISTORY_COLUMNS,
    Deals,
    Histories,
    deals_of,
    histories_of,
    load_deal,
    load_history,
)
from arena.winrate.card_luck import HOLE_LUCK, MEASURES, ON_HOLE, street_luck
from arena.winrate.flops import ALL_IN_PREFLOP, ENDS_PREFLOP, flop_class
from arena.winrate.opponents import TYPES, Reads
from arena.winrate.starting_hands import HIDDEN
from arena_envs.cards.holdings import starting_hand
from arena_envs.engine.all_in import all_in_nets, is_all_in, sampled_all_in_nets
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import FLOP, MAX_SEATS, PREFLOP
from arena_envs.engine.pots import chips_up_to, return_uncalled
from arena_envs.engine.replay import REPLAY, Replay, board_is_known, play_entry, reach_entry
from arena_envs.engine.state import Pocket, Table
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
        ("replay", REPLAY),
    ],
    align=True,
)


class _Payments(NamedTuple):
    rake: NDArray[np.int64]
    fees: NDArray[np.int64]
    promotion: NDArray[np.int64]
    seat_net: NDArray[np.int64]
    seat_cash_out: NDArray[np.int64]


_COLUMNS = ("sample", "learning", *HISTORY_COLUMNS, *DEAL_COLUMNS, *_Payments._fields)


def seats_of(batch: Batch, player: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The hands that a player was dealt into, and their place in the `seat_*` columns."""
    seats = np.flatnonzero(batch["seat_player"] == player)
    return batch.seat_offsets.searchsorted(seats, "right") - 1, seats


def results_of(log: Log, player: int, board_luck: bool) -> Iterator[NDArray[Any]]:
    """Arrays of ROW, in time order. Without `board_luck`, only the hole cards' luck is measured."""
    scratch, reads = new_record(_SCRATCH), Reads(len(log.players))
    scratch["exact_left"], scratch["board_luck"] = EXACT_ALL_INS, board_luck
    for batch in log.batches(_COLUMNS, "Valuing hands"):
        hands, seats = seats_of(batch, player)
        if len(hands) == 0:
            continue
        rows = np.zeros(len(hands), ROW)
        rows["sample"] = batch["sample"][hands]
        rows["learning"] = batch["learning"][hands]
        rows["opponents"] = reads.shares(batch, hands, seats)
        payments = _Payments(*(batch[name] for name in _Payments._fields))
        _fill(histories_of(batch), deals_of(batch), payments, hands, seats, scratch, rows)
        yield rows


@inline_kernel
def _note_deal(table: Table, pocket: Pocket, row: Record) -> None:
    row.position, row.seats = pocket.seat, table.seats
    deepest_rival = 0
    for seat in range(table.seats):
        if seat != pocket.seat:
            deepest_rival = max(deepest_rival, table.starting_stacks[seat])
    row.depth = min(deepest_rival, table.starting_stacks[pocket.seat]) / table.big_blind
    row.hand, row.stratum = HIDDEN, ENDS_PREFLOP
    if min(pocket.cards[0], pocket.cards[1]) >= 0:
        row.hand = starting_hand(pocket.cards[0], pocket.cards[1])
        for i in range(ON_HOLE):
            row.luck[i] = HOLE_LUCK[row.hand, i]


@inline_kernel
def _note_street(table: Table, pocket: Pocket, board_luck: bool, row: Record) -> None:
    """The player is still in the hand, and betting is about to start on a new street."""
    if row.hand == HIDDEN or not board_is_known(table):
        return
    first, second = int(np.int64(pocket.cards[0])), int(np.int64(pocket.cards[1]))
    board, street = np.ascontiguousarray(table.board), table.street
    if street == FLOP and row.stratum != ALL_IN_PREFLOP:
        row.stratum = flop_class(first, second, board)
    if not board_luck:
        return
    stake = table.committed[pocket.seat]
    pot = chips_up_to(table, stake) / table.big_blind
    behind = max(0.0, row.depth - stake / table.big_blind)
    ahead, far_ahead = street_luck(first, second, board, street)
    row.luck[ON_HOLE + 2 * street - 2] = ahead * pot
    row.luck[ON_HOLE + 2 * street - 1] = far_ahead * min(behind, (8 >> street) * pot)


@inline_kernel
def _follow_betting(replay: Replay, me: int, board_luck: bool, row: Record) -> None:
    """Play the hand until it ends or the player folds."""
    table, street = replay.table, PREFLOP
    while is_in_hand(table, me) and reach_entry(replay):
        if table.street > street:
            street = table.street
            _note_street(table, replay.pockets[me], board_luck, row)
        play_entry(replay)
        if street == PREFLOP and table.stacks[me] == 0:
            row.stratum = ALL_IN_PREFLOP


@kernel
def _pay_all_in(scratch: Record, me: int, row: Record) -> None:
    table = scratch.replay.table
    return_uncalled(table)
    known = board_is_known(table)
    for seat in range(table.seats):
        if is_in_hand(table, seat):
            cards = scratch.replay.pockets[seat].cards
            table.shown[seat, 0], table.shown[seat, 1] = cards[0], cards[1]
            known &= min(cards[0], cards[1]) >= 0
    row.all_in = True
    if not known:
        row.hidden_pot = chips_up_to(table, table.committed[me]) / table.big_blind
        return
    if table.street == PREFLOP and scratch.exact_left == 0:
        sampled_all_in_nets(table, 0, SAMPLED_BOARDS, scratch.stream, scratch.nets)
    else:
        scratch.exact_left -= table.street == PREFLOP
        all_in_nets(table, 0, scratch.nets)
    dead_blind = table.starting_stacks[me] - table.stacks[me] - table.committed[me]
    row.equity = (scratch.nets[me] - dead_blind) / table.big_blind


@kernel
def _fill(
    histories: Histories,
    deals: Deals,
    payments: _Payments,
    hands: NDArray[Any],
    own_seats: NDArray[Any],
    scratch: Record,
    rows: NDArray[Any],
) -> None:
    replay, table = scratch.replay, scratch.replay.table
    for index in range(len(rows)):
        row, hand, own = rows[index], hands[index], own_seats[index]
        me = own - histories.seat_offsets[hand]
        load_history(replay, histories, hand)
        load_deal(replay, deals, hand)
        row.raw = row.equity = payments.seat_net[own] / table.big_blind
        _note_deal(table, replay.pockets[me], row)
        _follow_betting(replay, me, scratch.board_luck, row)
        if is_in_hand(table, me) and is_all_in(table):
            if table.street == PREFLOP:
                row.stratum = ALL_IN_PREFLOP
            # A cash-out was agreed before the cards came, and its fee is a real cost.
            if payments.seat_cash_out[own] == 0:
                table.rake = payments.rake[hand] + payments.fees[hand] - payments.promotion[hand]
                _pay_all_in(scratch, me, row)
