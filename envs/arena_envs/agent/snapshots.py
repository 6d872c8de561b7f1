"""All that one seat may see, as the bytes that a View or a HandResult holds."""

import struct

import numpy as np

from arena_envs.engine.state import (
    ENTRY,
    GAME,
    POCKET,
    RULES,
    STATE_BYTES,
    TABLE,
    Game,
    copy_table,
)
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record, offset_of

SNAPSHOT = np.dtype(
    [
        ("is_view", "?"),
        ("seat", "i1"),
        ("cards", "i1", (2,)),
        ("rake_without_flop", "?"),
        ("rake_per_million", "i8"),
        ("rake_cap", "i8"),
        ("table", TABLE),  # the bytes stop where its history does
    ],
    align=True,
)
RAKE_RULES = ("rake_without_flop", "rake_per_million", "rake_cap")
TABLE_AT = offset_of(SNAPSHOT, "table")
HISTORY_AT = TABLE_AT + STATE_BYTES

_ENTRY_BYTES = ENTRY.itemsize
_GAME_TABLE_AT = offset_of(GAME, "table")
_CARDS_AT = offset_of(GAME, "pockets") + offset_of(POCKET, "cards")
_HISTORY_SIZE_AT = _GAME_TABLE_AT + offset_of(TABLE, "history_size")
_NO_FLOP_AT, _RATE_AT, _CAP_AT = (
    offset_of(GAME, "rules") + offset_of(RULES, name) for name in RAKE_RULES
)
_pack_head = struct.Struct("?bbb?qq").pack
_read_number = struct.Struct("q").unpack_from


@inline_kernel
def size_of(snapshot: Record) -> int:
    """How many of its bytes count."""
    return int(HISTORY_AT + snapshot.table.history_size * _ENTRY_BYTES)


@inline_kernel
def take_snapshot(game: Game, seat: int, is_view: bool, snapshot: Record) -> int:
    """Fill a SNAPSHOT, and give its size."""
    rules, cards = game.rules, game.pockets[seat].cards
    snapshot.is_view, snapshot.seat = is_view, seat
    snapshot.cards[0], snapshot.cards[1] = cards[0], cards[1]
    snapshot.rake_without_flop = rules.rake_without_flop
    snapshot.rake_per_million, snapshot.rake_cap = rules.rake_per_million, rules.rake_cap
    copy_table(game.table, snapshot.table)
    return size_of(snapshot)


def snapshot_of(game: Game, seat: int, is_view: bool) -> bytes:
    """The same from Python."""
    raw: memoryview = game.base.view(np.uint8).data
    cards_at = _CARDS_AT + seat * POCKET.itemsize
    rake = raw[_NO_FLOP_AT], *_read_number(raw, _RATE_AT), *_read_number(raw, _CAP_AT)
    head = _pack_head(is_view, seat, raw[cards_at], raw[cards_at + 1], *rake)
    size = STATE_BYTES + _ENTRY_BYTES * _read_number(raw, _HISTORY_SIZE_AT)[0]
    return head + raw[_GAME_TABLE_AT : _GAME_TABLE_AT + size]
