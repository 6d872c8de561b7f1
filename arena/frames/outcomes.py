"""How each hand of a batch came out, for each seat. Amounts are in the hand's smallest unit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.frames.all_ins import Payments, payments_of, rides_on_the_board, value_all_in
from arena.log.batch import Batch
from arena.log.walk import (
    Deals,
    Histories,
    deals_of,
    histories_of,
    load_deal,
    load_history,
    position_in,
)
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import BET, CALL, FOLD, PREFLOP, RIVER
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import Replay, new_replay, next_entry, play_entry, reach_decision
from arena_envs.engine.state import Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

# By the betting before the flop. The last takes in 5-bets and more.
POT_TYPES = ("walk", "limped", "single-raised", "3-bet", "4-bet")
_WALK, _LIMPED = range(2)

OUTCOME = np.dtype(
    [
        ("pot", "i8"),  # before rake, and without an uncalled bet
        ("winnings", "i8"),  # what the pot paid this seat
        ("rake_share", "f8"),
        ("players_at_end", "i1"),
        ("pot_type", "i1"),
        ("position", "i1"),
        ("last_street", "i1"),
        ("showdown", "?"),
    ],
    align=True,
)


def outcomes_of(batch: Batch) -> NDArray[Any]:
    """An OUTCOME for each item of the `seat_*` columns."""
    outcomes = np.zeros(batch.seat_offsets[-1], OUTCOME)
    _read_outcomes(new_replay(), histories_of(batch), payments_of(batch), outcomes)
    return outcomes


def adjusted_nets(
    batch: Batch, hands: NDArray[np.int64], seats: NDArray[np.int64], valuer: Record
) -> NDArray[np.float64]:
    """These seats' nets, with each all-in whose cards are known paid at its equity."""
    nets = batch["seat_net"][seats].astype(float)
    logged = histories_of(batch), deals_of(batch), payments_of(batch)
    _adjust(valuer, new_replay(), *logged, hands, seats, nets)
    return nets


@inline_kernel
def _follow_betting(replay: Replay, seats: NDArray[Any]) -> int:
    """Play the hand out, noting where each seat folds. Returns the number of its pot type."""
    pot_type = _WALK
    while reach_decision(replay):
        entry = next_entry(replay)
        if entry.kind == FOLD:
            seats[entry.seat].last_street = entry.street
        elif entry.street == PREFLOP and entry.kind >= CALL:
            pot_type = max(pot_type, _LIMPED) + (entry.kind >= BET)
        elif entry.street > PREFLOP:
            pot_type = max(pot_type, _LIMPED)
        play_entry(replay)
    return min(pot_type, len(POT_TYPES) - 1)


@inline_kernel
def _share_rake(table: Table, seats: NDArray[Any]) -> None:
    """Those who were paid bear it in proportion. If all cashed out, they bear it alike."""
    paid = 0
    for outcome in seats:
        paid += outcome.winnings
    for seat, outcome in enumerate(seats):
        if paid:
            outcome.rake_share = outcome.winnings / paid
        elif is_in_hand(table, seat):
            outcome.rake_share = 1 / outcome.players_at_end


@kernel
def _read_outcomes(
    replay: Replay, histories: Histories, payments: Payments, outcomes: NDArray[Any]
) -> None:
    table = replay.table
    for hand in range(len(histories.big_blind)):
        load_history(replay, histories, hand)
        first = histories.seat_offsets[hand]
        seats = outcomes[first : first + table.seats]
        pot_type = _follow_betting(replay, seats)
        return_uncalled(table)
        for seat, outcome in enumerate(seats):
            outcome.pot, outcome.pot_type = table.pot, pot_type
            outcome.players_at_end = count_bits(table.in_hand)
            outcome.position = position_in(replay, seat)
            if is_in_hand(table, seat):
                outcome.showdown = outcome.players_at_end > 1
                outcome.last_street = RIVER if outcome.showdown else table.street
                staked = table.starting_stacks[seat] - table.stacks[seat]
                net = payments.seat_net[first + seat] - payments.seat_cash_out[first + seat]
                outcome.winnings = max(0, net + staked)
        _share_rake(table, seats)


@kernel
def _adjust(
    valuer: Record,
    replay: Replay,
    histories: Histories,
    deals: Deals,
    payments: Payments,
    hands: NDArray[np.int64],
    seats: NDArray[np.int64],
    nets: NDArray[np.float64],
) -> None:
    replayed = valued = -1  # the last such hands, which their other seats need not repeat
    is_known = False
    for row, hand in enumerate(hands):
        if hand != replayed:
            replayed = hand
            load_history(replay, histories, hand)
            load_deal(replay, deals, hand)
            while reach_decision(replay):
                play_entry(replay)
        me = seats[row] - histories.seat_offsets[hand]
        if rides_on_the_board(replay.table, me, payments.seat_cash_out[seats[row]]):
            if hand != valued:
                valued = hand
                is_known = value_all_in(valuer, replay, payments, hand)
            if is_known:
                nets[row] = valuer.nets[me]
