"""The records that hold a hand in play.

What everyone may see (TABLE) and what one seat may see (POCKET) are separate records. An agent
is handed those two and never the GAME around them, so it cannot reach a hidden card.
"""

from typing import Any, TypeAlias

import numpy as np

from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS
from arena_envs.jit.hints import prefetch
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.memory import copy_bytes
from arena_envs.jit.records import new_record, offset_of
from arena_envs.jit.streams import STREAM

Table: TypeAlias = Any
Pocket: TypeAlias = Any
Choices: TypeAlias = Any
Seated: TypeAlias = Any
Rules: TypeAlias = Any
Game: TypeAlias = Any

MAX_CHOICES = 32

ENTRY = np.dtype(
    [
        ("amount", "i8"),  # the chips that this action added
        ("seat", "i1"),
        ("street", "i1"),
        ("kind", "i1"),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("seats", "i8"),
        ("button", "i8"),
        ("big_blind", "i8"),
        ("hand_number", "i8"),
        ("street", "i8"),
        ("board_size", "i8"),
        ("pot", "i8"),  # everything put in so far, this street's bets included
        ("dead_money", "i8"),
        ("top_bet", "i8"),  # the total that a call on this street comes to
        ("last_raise", "i8"),  # the largest step by which top_bet has risen on this street
        # Sets of seats, as bit masks.
        ("in_hand", "i8"),
        ("with_chips", "i8"),  # in the hand and not all-in
        ("waiting", "i8"),  # yet to act in this round
        # The decision at hand.
        ("to_act", "i8"),
        ("to_call", "i8"),
        ("can_raise", "?"),
        ("min_raise_to", "i8"),
        ("max_raise_to", "i8"),
        ("finished", "?"),
        ("rake", "i8"),
        ("history_size", "i8"),
        ("board", "i1", (5,)),
        ("shown", "i1", (MAX_SEATS, 2)),  # -1 until a showdown turns the cards up
        ("player_ids", "i4", (MAX_SEATS,)),  # they last the session
        ("starting_stacks", "i8", (MAX_SEATS,)),
        ("stacks", "i8", (MAX_SEATS,)),
        ("bets", "i8", (MAX_SEATS,)),  # on this street
        ("committed", "i8", (MAX_SEATS,)),  # in the whole hand, without dead money
        ("net", "i8", (MAX_SEATS,)),  # set when the hand is finished
        ("history", ENTRY, (MAX_ACTIONS,)),  # last, so that a copy can stop at history_size
    ],
    align=True,
)
# A table's state is every field before its history. The rules only ever append to the history.
STATE_BYTES = offset_of(TABLE, "history")
_ENTRY_BYTES = ENTRY.itemsize

POCKET = np.dtype(
    [
        ("seat", "i8"),
        ("cards", "i1", (2,)),
        ("strengths", "f8", (4,)),  # by street; -1 until someone asks
    ],
    align=True,
)

CHOICES = np.dtype(
    [("size", "i8"), ("actions", "i8", (MAX_CHOICES,)), ("probabilities", "f8", (MAX_CHOICES,))],
    align=True,
)

SEATED = np.dtype(
    [
        # The addresses of a compiled agent's functions and records. All are 0 where Python plays.
        *((name, "i8") for name in ("act", "probabilities", "learn", "params", "memory")),
        ("player", "i8"),  # its number with the driver
    ],
    align=True,
)

RULES = np.dtype(
    [
        ("seats", "i8"),
        ("small_blind", "i8"),
        ("big_blind", "i8"),
        ("ante", "i8"),
        ("straddle", "i8"),
        ("rake_per_million", "i8"),
        ("rake_cap", "i8"),
        ("rake_without_flop", "?"),
        ("carry_over", "?"),
        # Each stack is drawn between these two, which are usually equal.
        ("least_stacks", "i8", (MAX_SEATS,)),
        ("most_stacks", "i8", (MAX_SEATS,)),
    ],
    align=True,
)

GAME = np.dtype(
    [
        ("rules", RULES),
        ("runout", "i1", (5,)),  # the whole board, dealt face down at the start
        ("deck", "i1", (52,)),
        ("dealer", STREAM),
        ("streams", STREAM, (MAX_SEATS,)),
        ("pockets", POCKET, (MAX_SEATS,)),
        ("agents", SEATED, (MAX_SEATS,)),
        ("choices", CHOICES),
        ("answered", "?"),  # Python has left `answer` for the seat at which the loop paused
        ("answer", "i8"),
        ("refused_action", "i8"),  # what a compiled agent tried, when the loop stops on it
        ("asked_seat", "i8"),  # who was last asked to learn, to name them if they fail
        ("table", TABLE),  # last, so that a copy can stop where the table's history does
    ],
    align=True,
)
_GAME_STATE_BYTES = offset_of(GAME, "table") + STATE_BYTES
_CHOICES_AT, _ANSWERED_AT = offset_of(GAME, "choices"), offset_of(GAME, "answered")
_USUAL_END = _GAME_STATE_BYTES + 16 * _ENTRY_BYTES


@inline_kernel
def copy_state(source: Table, target: Table) -> None:
    """Copy a table without its history, to try an action on the copy or to take one back.

    The target's history is left as it is: right if the target went on from this very state,
    and otherwise not to be read. An agent that is to see the copy needs `copy_table`.
    """
    copy_bytes(source, target, STATE_BYTES)


@inline_kernel
def copy_table(source: Table, target: Table) -> None:
    """Copy a table with its history so far."""
    copy_bytes(source, target, STATE_BYTES + source.history_size * _ENTRY_BYTES)


@inline_kernel
def copy_game_to(source: Game, target: Game) -> None:
    copy_bytes(source, target, _GAME_STATE_BYTES + source.table.history_size * _ENTRY_BYTES)


@inline_kernel
def prefetch_game(game: Game) -> None:
    """Ask for what play reads before it does: many tables overflow the nearest caches."""
    prefetch(game, 0, _CHOICES_AT)
    prefetch(game, _ANSWERED_AT, _USUAL_END)


def copy_game(game: Game) -> Game:
    """A new game at the same point, with the same cards, random streams and seated agents."""
    size = _GAME_STATE_BYTES + int(game["table"]["history_size"]) * _ENTRY_BYTES
    copy = new_record(GAME)
    copy.base.view(np.uint8)[:size] = np.asarray(game).reshape(1).view(np.uint8)[:size]
    return copy


def seat_being_asked(game: Game) -> int:
    """The seat whose agent is deciding or, once the hand is over, learning."""
    return int(game["asked_seat"] if game["table"]["finished"] else game["table"]["to_act"])
