"""Loading logged hands into the engine's replay, which puts them back on a table.

A kernel takes `new_replay()` and `histories_of(batch)`, and for each hand calls `load_history`,
and `load_deal` if it needs cards. Seats are numbered as in the log, so the button is the last.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.hand import Hand, LoggedEntry
from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS
from arena_envs.engine.dealer import give_cards
from arena_envs.engine.positions import position_of
from arena_envs.engine.replay import Replay, new_replay, start_replay
from arena_envs.errors import InputError
from arena_envs.jit.kernels import inline_kernel


class Histories(NamedTuple):
    """The betting in a batch."""

    seat_offsets: NDArray[np.int64]
    action_offsets: NDArray[np.int64]
    big_blind: NDArray[np.int64]
    seat_stack: NDArray[np.int64]
    action_seat: NDArray[np.int8]
    action_street: NDArray[np.int8]
    action_kind: NDArray[np.int8]
    action_amount: NDArray[np.int64]


class Deals(NamedTuple):
    """The players and cards in a batch. Of a hand that was run twice, the first board."""

    seat_offsets: NDArray[np.int64]
    board: NDArray[np.int8]
    seat_player: NDArray[np.int32]
    seat_card1: NDArray[np.int8]
    seat_card2: NDArray[np.int8]


HISTORY_COLUMNS = Histories._fields[2:]
DEAL_COLUMNS = Deals._fields[1:]


def histories_of(batch: Batch) -> Histories:
    """The batch needs HISTORY_COLUMNS."""
    # Kernels check no bounds, and another program may have written the log.
    if (batch.seats > MAX_SEATS).any() or (np.diff(batch.action_offsets) > MAX_ACTIONS).any():
        raise InputError(f"a hand of the log has over {MAX_SEATS} seats or {MAX_ACTIONS} actions")
    columns = (batch[name] for name in HISTORY_COLUMNS)
    return Histories(batch.seat_offsets, batch.action_offsets, *columns)


def deals_of(batch: Batch) -> Deals:
    """The batch needs DEAL_COLUMNS."""
    return Deals(batch.seat_offsets, *(batch[name] for name in DEAL_COLUMNS))


@inline_kernel
def load_history(replay: Replay, histories: Histories, hand: int) -> None:
    """Start the replay of the hand at this index of the batch."""
    first_seat = histories.seat_offsets[hand]
    seats = histories.seat_offsets[hand + 1] - first_seat
    for seat in range(seats):
        replay.table.starting_stacks[seat] = histories.seat_stack[first_seat + seat]
    first_entry = histories.action_offsets[hand]
    replay.history_size = histories.action_offsets[hand + 1] - first_entry
    for i in range(replay.history_size):
        entry, at = replay.history[i], np.uint64(first_entry + i)
        entry.seat = histories.action_seat[at]
        entry.street = histories.action_street[at]
        entry.kind = histories.action_kind[at]
        entry.amount = histories.action_amount[at]
    start_replay(replay, seats, seats - 1, histories.big_blind[hand])


@inline_kernel
def load_deal(replay: Replay, deals: Deals, hand: int) -> None:
    """Give a replay that has just started its players, their pockets and the board to come."""
    for i in range(5):
        replay.runout[i] = deals.board[hand, i]
    for seat in range(replay.table.seats):
        at = deals.seat_offsets[hand] + seat
        replay.table.player_ids[seat] = deals.seat_player[at]
        give_cards(replay, seat, deals.seat_card1[at], deals.seat_card2[at])


@inline_kernel
def position_in(replay: Replay, seat: int) -> int:
    """The number of the seat's Position, from the start of the replay on."""
    table = replay.table
    return position_of(seat, table.button, table.seats, replay.history[: replay.history_size])


def replay_of_hand(hand: Hand) -> Replay:
    """For Python: the start of one hand's betting, without cards."""
    seats, replay = len(hand.seats), new_replay()
    replay["table"]["starting_stacks"][:seats] = [seat.stack for seat in hand.seats]
    replay["history_size"] = len(hand.history)
    replay["history"][list(LoggedEntry._fields)][: len(hand.history)] = hand.history
    start_replay(replay, seats, seats - 1, hand.big_blind)
    return replay
