"""The columns of a log. Stored logs depend on them: a change needs a new FORMAT_VERSION."""

from typing import Any

import numpy as np
import pyarrow as pa

from arena_envs.engine.codes import MAX_CHIPS

FORMAT_VERSION = 1

SIMULATED = "arena"  # the source of hands that the engine dealt
NO_TIME = int(np.iinfo(np.int64).min)
ANONYMOUS = -1  # the player id of a seat whose name does not stand for one person
MAX_OTHER_BOARDS = 2
UNKNOWN_STACK = MAX_CHIPS
DEEPEST_KNOWN_STACK = UNKNOWN_STACK // 2  # an unknown one stays above this, whatever it bets

NAME = pa.dictionary(pa.int32(), pa.string())


def _list_of(kind: Any) -> Any:
    return pa.list_(pa.field("element", kind, nullable=False))


SCHEMA = pa.schema(
    [
        pa.field("source", NAME, nullable=False),
        pa.field("hand_id", pa.string()),
        pa.field("session", pa.int64(), nullable=False),
        pa.field("hand_number", pa.int64(), nullable=False),
        pa.field("rotation", pa.int8(), nullable=False),
        pa.field("learning", pa.bool_(), nullable=False),
        pa.field("seed", pa.int64()),
        pa.field("table", NAME),
        pa.field("time", pa.timestamp("ms", "UTC")),
        pa.field("currency", NAME, nullable=False),
        pa.field("decimals", pa.int8(), nullable=False),
        pa.field("small_blind", pa.int64(), nullable=False),
        pa.field("big_blind", pa.int64(), nullable=False),
        pa.field("max_seats", pa.int8(), nullable=False),
        pa.field("rake", pa.int64(), nullable=False),
        pa.field("fees", pa.int64(), nullable=False),
        pa.field("promotion", pa.int64(), nullable=False),
        pa.field("notes", NAME),
        pa.field("board", _list_of(pa.int8()), nullable=False),
        pa.field("other_boards", _list_of(pa.int8())),
        pa.field("seat_player", _list_of(NAME), nullable=False),
        pa.field("seat_number", _list_of(pa.int8()), nullable=False),
        pa.field("seat_stack", _list_of(pa.int64()), nullable=False),
        pa.field("seat_card1", _list_of(pa.int8()), nullable=False),
        pa.field("seat_card2", _list_of(pa.int8()), nullable=False),
        pa.field("seat_shown", _list_of(pa.bool_()), nullable=False),
        pa.field("seat_net", _list_of(pa.int64()), nullable=False),
        pa.field("seat_cash_out", _list_of(pa.int64())),
        pa.field("seat_anonymous", _list_of(pa.bool_())),
        pa.field("seat_corrected", _list_of(pa.float32())),
        pa.field("action_seat", _list_of(pa.int8()), nullable=False),
        pa.field("action_street", _list_of(pa.int8()), nullable=False),
        pa.field("action_kind", _list_of(pa.int8()), nullable=False),
        pa.field("action_amount", _list_of(pa.int64()), nullable=False),
    ]
)

# How Parquet names the columns that are read as dictionaries.
NAME_PATHS = ["source", "table", "currency", "notes", "seat_player.list.element"]

# What a column holds when a writer leaves it out, unless it can be null.
DEFAULTS: dict[str, Any] = {
    "session": 0,
    "hand_number": 0,
    "rotation": 0,
    "learning": False,
    "currency": "chips",
    "decimals": 0,
    "rake": 0,
    "fees": 0,
    "promotion": 0,
}

# What a null reads as in an array.
FILLS: dict[str, Any] = {
    "seed": -1,
    "time": NO_TIME,
    "seat_cash_out": 0,
    "seat_anonymous": False,
    "seat_corrected": np.nan,
}

CARD_ROW_WIDTHS = {"board": 5, "other_boards": 5 * MAX_OTHER_BOARDS}
