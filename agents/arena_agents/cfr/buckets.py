"""The card abstraction: the bucket of a holding on each street. Earlier buckets are forgotten.

Before the flop there is one for each starting hand. The flop and the turn are clustered by
features.py. On the river a bucket is a band of strength on a kind of board. Saved agents depend on
all of it.
"""

import functools
import hashlib
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.draws import ranks_in, straight_ranks, straight_top
from arena_envs.cards.evaluator import suit_with, sum_cards
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS, starting_hand
from arena_envs.cards.isomorphism import RENAMINGS, board_number
from arena_envs.engine.codes import FLOP, PREFLOP, TURN
from arena_envs.jit.bits import count_bits
from arena_envs.jit.cache import cached_arrays
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.lookup import shared_table

CENTRES_FILE = Path(__file__).with_name("centres.npz")

# Big pots go to the strongest hands, so the bands narrow towards the top.
_RIVER_EDGES = np.array(
    [
        *(0.07, 0.14, 0.21, 0.28, 0.35, 0.41, 0.47, 0.52, 0.57, 0.615, 0.655, 0.69, 0.725, 0.755),
        *(0.785, 0.81, 0.835, 0.855, 0.875, 0.893, 0.91, 0.925, 0.938, 0.95, 0.961, 0.97, 0.978),
        *(0.985, 0.99, 0.994, 0.998),
    ]
)
_STEPS = 1980  # a strength on the river is a whole number of these
_RIVER_BANDS = np.searchsorted(_RIVER_EDGES, np.arange(_STEPS + 1) / _STEPS).astype(np.uint8)
_BANDS = len(_RIVER_EDGES) + 1
(
    _DRY,
    _OVERCARD_CAME,
    _PAIRED,
    _FLUSH_CAME,
    _FLUSH_BEFORE,
    _PAIRED_FLUSH,
    _FOUR_STRAIGHT,
    _FOUR_FLUSH,
    _TEXTURES,
) = range(9)

BUCKETS = (169, 800, 500, _TEXTURES * _BANDS)

# These take no memory until `load_tables` fills them.
_TABLES: dict[str, NDArray[Any]] = {
    "flop_places": np.zeros(math.comb(52, 3), np.int32),
    "flop_buckets": np.zeros((1755, len(HOLDINGS)), np.uint16),
    "turn_places": np.zeros(math.comb(52, 4), np.int32),
    "turn_buckets": np.zeros((16432, len(HOLDINGS)), np.uint16),
}
_flop_place, _flop_bucket, _turn_place, _turn_bucket = (
    shared_table(name, table) for name, table in _TABLES.items()
)


@functools.cache
def load_tables() -> None:
    """Call before `bucket_of`. The tables are built on first use, and kept in the cache."""

    def build() -> dict[str, NDArray[Any]]:
        from arena_agents.cfr.bucket_tables import build_tables

        with np.load(CENTRES_FILE) as centres:
            return build_tables(centres["flop"], centres["turn"])

    name = f"cfr-buckets-{hashlib.sha256(CENTRES_FILE.read_bytes()).hexdigest()[:24]}"
    for key, values in cached_arrays(name, build).items():
        _TABLES[key][:] = values


@kernel
def river_texture(board: NDArray[Any]) -> int:
    key, mask = sum_cards(board, 5)
    ranks = ranks_in(mask)
    if suit_with(key, 4) >= 0:
        return _FOUR_FLUSH
    if straight_ranks(mask) or straight_top(mask):
        return _FOUR_STRAIGHT
    flush_suit = suit_with(key, 3)
    if count_bits(ranks) < 5:
        return _PAIRED_FLUSH if flush_suit >= 0 else _PAIRED
    if flush_suit >= 0:
        return _FLUSH_CAME if board[4] & 3 == flush_suit else _FLUSH_BEFORE
    return _OVERCARD_CAME if ranks >> (board[4] >> 2) == 1 else _DRY


@inline_kernel
def _place_in_table(place: int, first: int, second: int) -> int:
    row, renaming = divmod(place, len(RENAMINGS))
    renamed = HOLDING_INDEX[RENAMINGS[renaming, first], RENAMINGS[renaming, second]]
    return int(row * len(HOLDINGS) + renamed)


@kernel
def bucket_of(
    street: int, first: int, second: int, board: NDArray[Any], river_strength: float
) -> int:
    """`river_strength` is read only on the river."""
    if street == PREFLOP:
        return starting_hand(first, second)
    if street == FLOP:
        return _flop_bucket(_place_in_table(_flop_place(board_number(board, 3)), first, second))
    if street == TURN:
        return _turn_bucket(_place_in_table(_turn_place(board_number(board, 4)), first, second))
    return int(river_texture(board) * _BANDS + _RIVER_BANDS[int(river_strength * _STEPS + 0.5)])
