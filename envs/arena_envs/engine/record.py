"""The record of simulated hands: flat columns that the engine fills and a log writer takes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.betting import left_of
from arena_envs.engine.codes import MAX_ACTIONS
from arena_envs.engine.state import ENTRY, Game
from arena_envs.jit.hints import select, short_range, small
from arena_envs.jit.kernels import inline_kernel

HAND_ROW = np.dtype(
    [
        ("session", "i8"),
        ("hand_number", "i8"),
        ("rake", "i8"),
        ("seats", "i4"),
        ("actions", "i4"),
        ("board_size", "i1"),
        ("board", "i1", (5,)),
    ],
    align=True,
)
SEAT_ROW = np.dtype(
    [
        ("stack", "i8"),
        ("net", "i8"),
        ("player", "i4"),
        ("number", "i1"),
        ("card1", "i1"),
        ("card2", "i1"),
        ("shown", "?"),
    ],
    align=True,
)
_USED = np.dtype([("hands", "i8"), ("seats", "i8"), ("actions", "i8")], align=True)


class Recording(NamedTuple):
    """Room for hands. Seats are stored from the left of the button round to the button."""

    used: NDArray[Any]
    hands: NDArray[Any]
    seats: NDArray[Any]
    actions: NDArray[Any]


def new_recording(hands: int, seats: int, longest_hands: int = 1) -> Recording:
    """Room for `hands` usual hands, and always for `longest_hands` of any length."""
    return Recording(
        np.zeros(1, _USED),
        np.empty(hands, HAND_ROW),
        np.empty(hands * seats, SEAT_ROW),
        np.empty(hands * seats * 6 + longest_hands * MAX_ACTIONS, ENTRY),
    )


def clear_recording(recording: Recording) -> None:
    recording.used[0] = (0, 0, 0)


@inline_kernel
def has_room(recording: Recording, hands: int) -> bool:
    used = recording.used[0]
    return bool(
        used.hands + hands <= len(recording.hands)
        and used.actions + hands * MAX_ACTIONS <= len(recording.actions)
    )


@inline_kernel
def record_hand(recording: Recording, game: Game, session: int) -> None:
    """Append a finished hand. The caller has asked `has_room`."""
    table, used = game.table, recording.used[0]
    hand = recording.hands[used.hands]
    hand.session, hand.hand_number, hand.rake = session, table.hand_number, table.rake
    hand.seats, hand.actions, hand.board_size = table.seats, table.history_size, table.board_size
    for i in range(5):
        hand.board[i] = table.board[i]
    seat, first_seat, first_action = table.button, used.seats, used.actions
    for position in short_range(table.seats):
        seat = small(left_of(table, seat))
        row, cards = recording.seats[np.uint64(first_seat + position)], game.pockets[seat].cards
        row.stack, row.net = table.starting_stacks[seat], table.net[seat]
        row.player, row.number = table.player_ids[seat], seat + 1
        row.card1, row.card2, row.shown = cards[0], cards[1], table.shown[seat, 0] >= 0
    for i in short_range(table.history_size):
        entry, action = table.history[i], recording.actions[np.uint64(first_action + i)]
        position = entry.seat - table.button - 1
        action.seat = position + select(position < 0, table.seats, 0)
        action.street, action.kind, action.amount = entry.street, entry.kind, entry.amount
    used.hands += 1
    used.seats += table.seats
    used.actions += table.history_size
