"""One row for each of a player's hands in a batch: what they won, and in what conditions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.frames.all_ins import VALUER, Payments, payments_of, rides_on_the_board, value_all_in
from arena.frames.seats import LOG_COLUMNS, Seats
from arena.log.reader import Log
from arena.log.walk import (
    Deals,
    Histories,
    deals_of,
    histories_of,
    load_deal,
    load_history,
    position_in,
)
from arena.winrate.card_luck import HOLE_LUCK, MEASURES, ON_HOLE, street_luck
from arena.winrate.flops import ALL_IN_PREFLOP, ENDS_PREFLOP, flop_class
from arena.winrate.money import MoneyTally
from arena.winrate.opponents import TYPES, Reads
from arena.winrate.starting_hands import HIDDEN
from arena_envs.cards.holdings import starting_hand
from arena_envs.engine.all_in import is_all_in
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import FLOP, PREFLOP
from arena_envs.engine.pots import chips_up_to
from arena_envs.engine.replay import Replay, board_is_known, new_replay, play_entry, reach_entry
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record

# Amounts are in big blinds.
ROW = np.dtype(
    [
        ("sample", "i8"),
        ("raw", "f8"),
        ("equity", "f8"),
        ("adjusted_net", "f8"),  # the same in the hand's smallest unit
        ("hidden_pot", "f8"),  # of an all-in that cannot be valued, as a hand was not shown
        ("depth", "f8"),  # the effective stack
        ("luck", "f8", (MEASURES,)),
        ("opponents", "f8", (len(TYPES),)),  # each type's share of them
        ("hand", "i2"),
        ("stratum", "i1"),
        ("position", "i1"),  # the number of a Position
        ("all_in", "?"),
        ("learning", "?"),  # its sample is a whole session
    ],
    align=True,
)


def results_of(
    log: Log, player: int, board_luck: bool, tally: MoneyTally | None = None
) -> Iterator[NDArray[Any]]:
    """Arrays of ROW, in time order. Without `board_luck`, only the hole cards' luck is measured.

    `tally` is given the hands on the way, since valuing their all-ins is most of the work.
    """
    valuer, replay, reads = new_record(VALUER), new_replay(), Reads(len(log.players))
    for batch in log.batches(LOG_COLUMNS, "Valuing hands"):
        hands, seats = batch.seats_of(player)
        if len(hands) == 0:
            continue
        rows = np.zeros(len(hands), ROW)
        rows["sample"] = batch["sample"][hands]
        rows["learning"] = batch["learning"][hands]
        rows["opponents"] = reads.shares(batch, hands, seats)
        logged = histories_of(batch), deals_of(batch), payments_of(batch)
        _fill(valuer, replay, *logged, hands, seats, board_luck, rows)
        if tally is not None:
            tally.add(Seats(batch, seats, valuer), rows["adjusted_net"])
        yield rows


@inline_kernel
def _note_deal(replay: Replay, me: int, row: Record) -> None:
    table, pocket = replay.table, replay.pockets[me]
    row.position = position_in(replay, me)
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
def _fill(
    valuer: Record,
    replay: Replay,
    histories: Histories,
    deals: Deals,
    payments: Payments,
    hands: NDArray[Any],
    own_seats: NDArray[Any],
    board_luck: bool,
    rows: NDArray[Any],
) -> None:
    table = replay.table
    for index in range(len(rows)):
        row, hand, own = rows[index], hands[index], own_seats[index]
        me = own - histories.seat_offsets[hand]
        load_history(replay, histories, hand)
        load_deal(replay, deals, hand)
        row.raw = payments.seat_net[own] / table.big_blind
        row.adjusted_net = payments.seat_net[own]
        _note_deal(replay, me, row)
        _follow_betting(replay, me, board_luck, row)
        if is_in_hand(table, me) and is_all_in(table) and table.street == PREFLOP:
            row.stratum = ALL_IN_PREFLOP
        row.all_in = rides_on_the_board(table, me, payments.seat_cash_out[own])
        if row.all_in:
            if value_all_in(valuer, replay, payments, hand):
                row.adjusted_net = valuer.nets[me]
            else:
                row.hidden_pot = chips_up_to(table, table.committed[me]) / table.big_blind
        row.equity = row.adjusted_net / table.big_blind
