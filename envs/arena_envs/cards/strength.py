"""Hand strength: the share of an opponent's possible holdings that a hand beats, ties half.

Before the flop it is the hand's percentile among all holdings by equity against a random hand.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.evaluator import (
    CARD_MASKS,
    RANK_KEYS,
    suit_with,
    sum_cards,
    value_of_flush,
    value_of_ranks,
    value_with,
)
from arena_envs.cards.holdings import COMBINATIONS, HOLDINGS, starting_hand
from arena_envs.kernels import inline_kernel, kernel

PREFLOP_EQUITY = np.load(Path(__file__).with_name("preflop_equity.npy"))
PREFLOP_STRENGTH = (np.sign(PREFLOP_EQUITY[:, None] - PREFLOP_EQUITY) + 1) @ COMBINATIONS / 2652


@inline_kernel
def _half_points(mine: int, theirs: int) -> int:
    return int(mine > theirs) + int(mine >= theirs)


@inline_kernel
def _unseen(seen: int, rank: int) -> int:
    """How many cards of a rank are not in the mask."""
    return 4 - ((((seen >> rank) & 0x0001000100010001) * 0x0001000100010001) >> 48)


@inline_kernel
def _points_by_rank(board_key: int, seen: int, mine: int) -> int:
    """Half-points against every holding if suits did not count: 91 classes, not 1,081 hands."""
    points = 0
    for high in range(13):
        highs = _unseen(seen, high)
        if highs == 0:
            continue
        key = board_key + RANK_KEYS[high]
        if highs > 1:
            pair = value_of_ranks(key + RANK_KEYS[high])
            points += (highs * (highs - 1) >> 1) * _half_points(mine, pair)
        for low in range(high):
            lows = _unseen(seen, low)
            if lows:
                points += highs * lows * _half_points(mine, value_of_ranks(key + RANK_KEYS[low]))
    return points


@kernel
def _flush_correction(board_key: int, board_ranks: int, suit: int, seen: int, mine: int) -> int:
    """What `_points_by_rank` gets wrong about the holdings that make a flush."""
    free = ~(seen >> 16 * suit)
    board_flush = value_of_flush(board_ranks)
    one_is_enough = suit_with(board_key, 4) >= 0
    change = 0
    for high in range(13):
        high_suited = (free >> high) & 1
        if not (high_suited or one_is_enough):
            continue
        high_others = _unseen(seen, high) - high_suited
        for low in range(high + 1):
            low_suited = (free >> low) & 1
            low_others = _unseen(seen, low) - low_suited
            if low == high:
                both, high_only, low_only = 0, high_suited * high_others, 0
                neither = high_others * (high_others - 1) >> 1
            else:
                both, neither = high_suited * low_suited, high_others * low_others
                high_only, low_only = high_suited * low_others, high_others * low_suited
            if not one_is_enough:
                high_only = low_only = 0
            if not board_flush:
                neither = 0
            flushes = both + high_only + low_only + neither
            if flushes == 0:
                continue
            plain = value_of_ranks(board_key + RANK_KEYS[high] + RANK_KEYS[low])
            change += (
                both * _half_points(mine, value_of_flush(board_ranks | 1 << high | 1 << low))
                + high_only * _half_points(mine, value_of_flush(board_ranks | 1 << high))
                + low_only * _half_points(mine, value_of_flush(board_ranks | 1 << low))
                + neither * _half_points(mine, board_flush)
                - flushes * _half_points(mine, plain)
            )
    return change


@kernel
def strength_of(first: int, second: int, board: NDArray[Any], board_size: int) -> float:
    """The strength of two hole cards on the first `board_size` (0, 3, 4 or 5) board cards."""
    if board_size == 0:
        return float(PREFLOP_STRENGTH[starting_hand(first, second)])
    key, mask = sum_cards(board, board_size)
    mine = value_with(key, mask, first, second)
    seen = mask | CARD_MASKS[first] | CARD_MASKS[second]
    points = _points_by_rank(key, seen, mine)
    suit = suit_with(key, 3)
    if suit >= 0:
        points += _flush_correction(key, (mask >> 16 * suit) & 0x1FFF, suit, seen, mine)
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
