"""The kernels behind `State`.

A state is held as bytes: its menu of bets, then a GAME that is cut off where the history ends.
That is 3 kB, a twelfth of a whole one. The bytes are never changed once made.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.notation import RANKS, SUITS
from arena_envs.engine.betting import is_legal
from arena_envs.engine.codes import ANTE, BET, FOLD, NOBODY, RAISE
from arena_envs.engine.dealer import deal_unknown, give_cards, play_action
from arena_envs.engine.sizes import BET_SIZES, MASKED, write_menu
from arena_envs.engine.state import (
    ENTRY,
    GAME,
    POCKET,
    RULES,
    STATE_BYTES,
    Game,
    Pocket,
    Rules,
    Table,
    copy_table,
)
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import copy_bytes, local_record, record_at
from arena_envs.jit.records import Record, offset_of
from arena_envs.jit.streams import DEAL_STREAM, STREAM, open_stream, subkey

Packed: TypeAlias = NDArray[np.uint8]

_WHOLE = np.dtype([("sizes", BET_SIZES), ("game", GAME)], align=True)
GAME_AT = offset_of(_WHOLE, "game")
TABLE_AT = GAME_AT + offset_of(GAME, "table")
_HISTORY_AT = TABLE_AT + STATE_BYTES
_ENTRY_BYTES, _POCKET_BYTES = ENTRY.itemsize, POCKET.itemsize
_RULES_BYTES, _SIZES_BYTES = RULES.itemsize, BET_SIZES.itemsize

_whole_at = record_at(_WHOLE)
_new_stream = local_record(STREAM)


@inline_kernel
def game_in(packed: Packed) -> Game:
    """It lives only as long as `packed`, and has no room for a longer history."""
    return _whole_at(packed.ctypes.data).game


@inline_kernel
def _with_room(packed: Packed, entries: int) -> Packed:
    copy = np.zeros(len(packed) + entries * _ENTRY_BYTES, np.uint8)
    copy_bytes(_whole_at(packed.ctypes.data), _whole_at(copy.ctypes.data), len(packed))
    return copy


@kernel
def pack(table: Table, rules: Rules, sizes: Record) -> Packed:
    """A state at this table, whose hidden cards are still to be filled in."""
    packed = np.zeros(_HISTORY_AT + table.history_size * _ENTRY_BYTES, np.uint8)
    whole = _whole_at(packed.ctypes.data)
    copy_bytes(sizes, whole.sizes, _SIZES_BYTES)
    copy_bytes(rules, whole.game.rules, _RULES_BYTES)
    copy_table(table, whole.game.table)
    return packed


@kernel
def pack_dealt(game: Game, sizes: Record) -> Packed:
    packed = pack(game.table, game.rules, sizes)
    for i in range(5):
        game_in(packed).runout[i] = game.runout[i]
    for seat in range(game.table.seats):
        copy_bytes(game.pockets[seat], game_in(packed).pockets[seat], _POCKET_BYTES)
    return packed


@kernel
def pack_seen(table: Table, pocket: Pocket, rules: Rules, sizes: Record, seed: int) -> Packed:
    """A state that agrees with all that one seat has seen."""
    packed = pack(table, rules, sizes)
    give_cards(game_in(packed), pocket.seat, pocket.cards[0], pocket.cards[1])
    _deal_unseen(game_in(packed), pocket.seat, seed)
    return packed


@kernel
def redeal(packed: Packed, seed: int, seat: int) -> Packed:
    if seat != NOBODY:
        check_seat(packed, seat)
    copy = _with_room(packed, 0)
    _deal_unseen(game_in(copy), seat, seed)
    return copy


@kernel
def _deal_unseen(game: Game, viewer: int, seed: int) -> None:
    table = game.table
    cards = np.empty(5 + 2 * table.seats, np.int64)  # the board, then each seat's; -1 if unseen
    for i in range(5):
        cards[i] = table.board[i]
    for seat in range(table.seats):
        is_own = seat == viewer
        for i in range(2):
            seen = game.pockets[seat].cards[i] if is_own else table.shown[seat, i]
            cards[5 + 2 * seat + i] = seen
    dealer = _new_stream()
    open_stream(dealer, subkey(0, seed), DEAL_STREAM)
    deal_unknown(game, cards, dealer)


@kernel
def child(packed: Packed, action: int) -> Packed:
    if not is_legal(game_in(packed).table, action):
        raise IllegalActionError("child() was given an action that is not legal in that state")
    after = _with_room(packed, 1)
    play_action(game_in(after), action)
    return after


@kernel
def legal_actions(packed: Packed) -> NDArray[np.int64]:
    whole = _whole_at(packed.ctypes.data)
    menu = np.full(whole.sizes.count + 3, MASKED)
    if not whole.game.table.finished:
        write_menu(whole.game.table, whole.sizes, menu)
    legal: NDArray[np.int64] = menu[menu != MASKED]
    return legal


@kernel
def returns(packed: Packed) -> NDArray[np.float64]:
    table = game_in(packed).table
    in_big_blinds: NDArray[np.float64] = table.net[: table.seats] / table.big_blind
    return in_big_blinds


@inline_kernel
def check_seat(packed: Packed, seat: int) -> None:
    if not 0 <= seat < game_in(packed).table.seats:
        raise InputError("the table has no such seat; nobody is to act once the hand is over")


@kernel
def information_key(packed: Packed, seat: int) -> str:
    """Seats are counted from the button, so that a key holds wherever the button is."""
    check_seat(packed, seat)
    game = game_in(packed)
    table = game.table
    words = [str((seat - table.button) % table.seats)]
    for place in range(table.seats):
        words.append("," if place else "|")
        words.append(str(table.starting_stacks[(table.button + place) % table.seats]))
    words.append("|")
    _add_cards(words, game.pockets[seat].cards)
    words.append("|")
    _add_cards(words, table.board[: min(3, table.board_size)])
    for i in range(3, table.board_size):
        _add_cards(words, table.board[i : i + 1])
    words.append("|")
    _add_betting(words, table)
    return "".join(words)


@inline_kernel
def _add_cards(words: list[str], cards: NDArray[Any]) -> None:
    """Highest first: the order of cards that come together tells nothing."""
    last = 52
    for _ in range(len(cards)):
        highest = 0
        for card in cards:
            if highest < card < last:
                highest = card
        words.append(RANKS[highest >> 2])
        words.append(SUITS[highest & 3])
        last = highest


@inline_kernel
def _add_betting(words: list[str], table: Table) -> None:
    street = 0
    for i in range(table.history_size):
        entry = table.history[i]
        if entry.street > street:
            words.append("/")
            street = entry.street
        if entry.kind == BET or entry.kind == RAISE:
            words.append("r")
            words.append(str(entry.amount))
        elif entry.kind < ANTE:
            words.append("f" if entry.kind == FOLD else "c")
