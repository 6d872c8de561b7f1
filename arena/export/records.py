"""The records in which hands go to the compiled writers, and what those need worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.export.text_buffer import Page
from arena.formats.draft import MAX_BOARDS
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel

Row: TypeAlias = Any
Rows: TypeAlias = NDArray[Any]

STORED = ("decimals", "small_blind", "big_blind", "max_seats", "rake", "fees", "promotion")
NEVER = len(codes.STREETS)

_TEXTS = ("source", "hand_id", "site_number", "table", "currency", "sign", "notes")
_PLACES = ("first_seat", "seats", "first_move", "moves", "ordinal", "session")
# Days are written as the number yyyymmdd, and times of day as hhmmss.
_CLOCKS = ("day", "time", "milliseconds", "new_york_day", "new_york_time")
_TALLIED = ("hero", "pot", "uncalled", "leader", "last_street", "contenders", "runs", "cap")
_FLAGS = ("dated", "capped", "fast_fold", "in_chips", "has_code", "from_stars", "is_seen_whole")

HAND = np.dtype(
    [(name, "i8") for name in (*STORED, *_TEXTS, *_PLACES, *_CLOCKS, *_TALLIED)]
    + [("boards", "i8", (MAX_BOARDS, 5))]
    + [(name, "?") for name in _FLAGS],
    align=True,
)
SEAT_STORED = ("number", "stack", "net", "cash_out", "card1", "card2", "shown", "anonymous")
SEAT = np.dtype(
    [(name, "i8") for name in (*SEAT_STORED, "name", "is_hero", "staked", "won", "folded_on")]
)
# `total` is the seat's bet on the street after the move, and `over` by how much that tops the rest.
# A raise `is_idle` if nobody has the chips to call any of it.
MOVE_STORED = ("seat", "street", "kind", "amount")
MOVE = np.dtype([(name, "i8") for name in (*MOVE_STORED, "total", "over", "all_in", "is_idle")])


@dataclass(frozen=True)
class Writer:
    """A format. `write` adds hands from an index on until the page is full, and says where."""

    suffix: str
    write: Callable[[Page, Rows, Rows, Rows, int], int]
    spell: Callable[[str], str]  # a user's text, made safe for the format
    spell_name: Callable[[str], str]
    spell_id: Callable[[str], str]
    header: str = ""


@kernel
def _tally_moves(hand: Row, seats: Rows, moves: Rows, bets: Rows, dead: Rows) -> None:
    top_bet = hand.last_street = 0
    for move in moves:
        if move.street != hand.last_street:
            top_bet, hand.last_street = 0, move.street
            for seat in range(hand.seats):
                bets[seat] = 0
        player = seats[move.seat]
        player.staked += move.amount
        if move.kind == codes.DEAD_BLIND:
            dead[move.seat] += move.amount
        elif move.kind == codes.FOLD:
            player.folded_on = move.street
        elif move.kind != codes.ANTE:
            bets[move.seat] += move.amount
        move.total, move.over = bets[move.seat], bets[move.seat] - top_bet
        move.all_in = move.amount > 0 and player.staked == player.stack
        if move.kind == codes.RAISE:
            move.is_idle = True
            for seat in range(hand.seats):
                rival = seats[seat]
                if seat != move.seat and rival.folded_on == NEVER:
                    move.is_idle &= bets[seat] + rival.stack - rival.staked <= top_bet
        top_bet = max(top_bet, move.total)


@kernel
def tally(hands: Rows, all_seats: Rows, all_moves: Rows) -> None:
    """Work out the pot, the uncalled bet and each seat's winnings from the actions and nets."""
    bets, dead = np.empty(codes.MAX_SEATS, np.int64), np.empty(codes.MAX_SEATS, np.int64)
    for hand in hands:
        seats = all_seats[hand.first_seat : hand.first_seat + hand.seats]
        moves = all_moves[hand.first_move : hand.first_move + hand.moves]
        for seat in range(hand.seats):
            bets[seat], dead[seat], seats[seat].folded_on = 0, 0, NEVER
        _tally_moves(hand, seats, moves, bets, dead)
        most = second = 0
        hand.pot, hand.hero, hand.is_seen_whole = hand.promotion, codes.NOBODY, True
        for seat in range(hand.seats):
            player = seats[seat]
            live = player.staked - dead[seat]
            second = max(second, min(most, live))
            hand.leader = seat if live > most else hand.leader
            most = max(most, live)
            player.won = player.net + player.staked - player.cash_out
            hand.pot += player.staked
            hand.contenders += player.folded_on == NEVER
            hand.cap = max(hand.cap, player.stack) if hand.capped else 0
            hand.hero = seat if player.is_hero and hand.hero == codes.NOBODY else hand.hero
            hand.is_seen_whole &= player.card2 >= 0
        hand.uncalled = most - second
        hand.pot -= hand.uncalled
        seats[hand.leader].won -= hand.uncalled
        hand.runs = 1 + (hand.boards[1, 0] >= 0) + (hand.boards[2, 0] >= 0)


@kernel
def board_size(street: int) -> int:
    return street + 2 if street else 0
