"""Hand strength: the share of an opponent's possible holdings that a hand beats, ties half.

Before the flop it is the hand's percentile among all holdings by equity against a random hand.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.evaluator import (
    CARD_KEYS,
    CARD_MASKS,
    hash_of_ranks,
    suit_with,
    sum_cards,
    value_with,
)
from arena_envs.cards.holdings import COMBINATIONS, HOLDINGS, starting_hand
from arena_envs.cards.points import flush_correction, points_by_rank
from arena_envs.jit.kernels import kernel
from arena_envs.jit.lookup import shared_table

PREFLOP_EQUITY = np.load(Path(__file__).with_name("preflop_equity.npy"))
PREFLOP_STRENGTH = (np.sign(PREFLOP_EQUITY[:, None] - PREFLOP_EQUITY) + 1) @ COMBINATIONS / 2652

with np.load(Path(__file__).with_name("strength.npz")) as _tables:
    _board_row = shared_table("board_row", _tables["board_row"])
    _rank_points = shared_table("rank_points", _tables["rank_points"])


@kernel
def strength_of(first: int, second: int, board: NDArray[Any], board_size: int) -> float:
    """The strength of two hole cards on the first `board_size` (0, 3, 4 or 5) board cards."""
    if board_size == 0:
        return float(PREFLOP_STRENGTH[starting_hand(first, second)])
    key, mask = sum_cards(board, board_size)
    mine = value_with(key, mask, first, second)
    seen = mask | CARD_MASKS[first] | CARD_MASKS[second]
    if suit_with(key + CARD_KEYS[first] + CARD_KEYS[second], 5) < 0:
        high, low = max(first, second) >> 2, min(first, second) >> 2
        points = _rank_points(_board_row(hash_of_ranks(key)) * 91 + (high * (high + 1) >> 1) + low)
    else:
        points = points_by_rank(key, seen, mine)
    suit = suit_with(key, 3)
    if suit >= 0:
        points += flush_correction(key, (mask >> 16 * suit) & 0x1FFF, suit, seen, mine)
    return points / ((50 - board_size) * (49 - board_size))


@kernel
def strength_of_all(board: NDArray[Any], board_size: int, out: NDArray[np.float64]) -> None:
    """Fill `out` with the strength of each of HOLDINGS; -1 where it uses a card of the board."""
    key, mask = sum_cards(board, board_size)
    suit = suit_with(key, 3)
    # Holdings differ only by rank and by being of the flush suit, so most repeat an earlier one.
    known = np.full((26, 26), -1.0)
    for index in range(len(HOLDINGS)):
        first, second = HOLDINGS[index, 0], HOLDINGS[index, 1]
        if board_size == 0:
            out[index] = PREFLOP_STRENGTH[starting_hand(first, second)]
        elif mask & (CARD_MASKS[first] | CARD_MASKS[second]):
            out[index] = -1.0
        else:
            row = 2 * (first >> 2) + ((first & 3) == suit)
            column = 2 * (second >> 2) + ((second & 3) == suit)
            if known[row, column] < 0:
                known[row, column] = strength_of(first, second, board, board_size)
            out[index] = known[row, column]
