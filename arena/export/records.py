"""The records in which hands go to the compiled writers, and what those need worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.formats.draft import MAX_BOARDS
from arena.log.schema import UNKNOWN_STACK
from arena.log.walk import Histories, load_history
from arena.util.text_buffer import TextBuffer
from arena_envs.engine import codes
from arena_envs.engine.betting import rival_can_exceed
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import Replay, play_entry, reach_entry
from arena_envs.engine.state import Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

Row: TypeAlias = Any
Rows: TypeAlias = NDArray[Any]

STORED = ("decimals", "small_blind", "big_blind", "max_seats", "rake", "fees", "promotion")
NEVER = len(codes.STREETS)

_TEXTS = ("source", "hand_id", "site_number", "table", "currency", "sign", "notes")
_PLACES = ("first_seat", "seats", "first_entry", "entries", "ordinal", "session")
# Days are written as the number yyyymmdd, and times of day as hhmmss.
_CLOCKS = ("day", "time", "milliseconds", "new_york_day", "new_york_time")
_DERIVED = ("hero", "pot", "uncalled", "leader", "contenders", "runs", "cap")
_NOTED = ("capped", "fast_fold", "unknown_stack", "unknown_rake")
_FLAGS = (*_NOTED, "dated", "in_chips", "has_code", "from_stars", "is_seen_whole")

HAND = np.dtype(
    [(name, "i8") for name in (*STORED, *_TEXTS, *_PLACES, *_CLOCKS, *_DERIVED)]
    + [("boards", "i8", (MAX_BOARDS, 5))]
    + [(name, "?") for name in _FLAGS],
    align=True,
)
SEAT_STORED = ("number", "stack", "net", "cash_out", "card1", "card2", "shown", "anonymous")
SEAT = np.dtype(
    [(name, "i8") for name in (*SEAT_STORED, "name", "is_hero", "staked", "won", "folded_on")]
)
# `total` is the seat's bet on the street afterwards, and `over` by how much that tops the rest.
# A raise `is_idle` if nobody has the chips to call any of it.
ENTRY_STORED = ("seat", "street", "kind", "amount")
DESCRIBED_ENTRY = np.dtype(
    [(name, "i8") for name in (*ENTRY_STORED, "total", "over", "all_in", "is_idle")]
)


@dataclass(frozen=True)
class Writer:
    """A format. `write` adds hands from an index on until the buffer is full, and says where."""

    suffix: str
    write: Callable[[TextBuffer, Rows, Rows, Rows, int], int]
    spell: Callable[[str], str]  # a user's text, made safe for the format
    spell_name: Callable[[str], str]
    spell_id: Callable[[str], str]
    header: str = ""
    has_hand_numbers: bool = False  # beside the ids
    is_imported: bool = True  # and so must keep within the limits of an import


@inline_kernel
def is_stack_unknown(hand: Row, player: Row) -> bool:
    return bool(hand.unknown_stack and player.stack == UNKNOWN_STACK)


@inline_kernel
def _describe_entries(replay: Replay, seats: Rows, entries: Rows) -> None:
    table = replay.table
    for player in seats:
        player.folded_on = NEVER
    for entry in entries:
        reach_entry(replay)
        seat, top_bet = entry.seat, table.top_bet
        entry.is_idle = entry.kind == codes.RAISE and not rival_can_exceed(table, seat, top_bet)
        play_entry(replay)
        entry.total = table.bets[seat]
        entry.over = entry.total - top_bet
        entry.all_in = entry.amount > 0 and table.stacks[seat] == 0
        if entry.kind == codes.FOLD:
            seats[seat].folded_on = entry.street


@inline_kernel
def _describe_result(table: Table, hand: Row, seats: Rows) -> None:
    for seat in range(hand.seats):
        seats[seat].staked = seats[seat].stack - table.stacks[seat]
    hand.leader, hand.uncalled = return_uncalled(table)
    hand.pot = table.pot + hand.promotion
    hand.contenders = count_bits(table.in_hand)
    hand.runs = 1 + (hand.boards[1, 0] >= 0) + (hand.boards[2, 0] >= 0)
    hand.hero = codes.NOBODY
    hand.is_seen_whole = True
    for seat in range(hand.seats):
        player = seats[seat]
        player.won = player.stack + player.net - table.stacks[seat] - player.cash_out
        hand.is_seen_whole &= player.card2 >= 0
        if hand.capped:
            hand.cap = max(hand.cap, player.stack)
        if player.is_hero and hand.hero == codes.NOBODY:
            hand.hero = seat


@kernel
def fill_derived(
    replay: Replay, histories: Histories, hands: Rows, all_seats: Rows, all_entries: Rows
) -> None:
    """Work out what the log does not store: bets' totals, the pot, and each seat's winnings."""
    for index in range(len(hands)):
        hand = hands[index]
        seats = all_seats[hand.first_seat : hand.first_seat + hand.seats]
        entries = all_entries[hand.first_entry : hand.first_entry + hand.entries]
        load_history(replay, histories, index)
        _describe_entries(replay, seats, entries)
        _describe_result(replay.table, hand, seats)
