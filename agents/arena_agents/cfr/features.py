"""What a flop or turn bucket is chosen by: how a holding's strength may go on, and the board.

The strengths to come are summed up by how far they reach above a few thresholds, which tells a
draw from a middling made hand, and the nuts from a good one. A flop's strengths to come are those
of its turn buckets, so the abstraction is potential-aware (Gilpin, Sandholm and Sørensen, 2007).
Features are whole numbers, so every machine finds the same buckets. Saved agents depend on them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.draws import ranks_in
from arena_envs.cards.evaluator import CARD_MASKS, hash_of_ranks, suit_with, sum_cards
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDING_MASKS, HOLDINGS
from arena_envs.cards.isomorphism import RENAMINGS, board_number
from arena_envs.cards.strength import strength_of
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

_WHOLE = 1000  # a strength of 1
_THRESHOLDS = np.array([0, 500, 750, 900, 970])
# The range of each feature, which is its weight in the distance.
_EXCESS_WEIGHTS = np.array([400, 250, 220, 170, 110])
_NOW_WEIGHT, _SUITED_WEIGHT, _PAIRED_WEIGHT, _HIGH_CARD_WEIGHT = 130, 28, 34, 3
_NOW, _SUITED, _PAIRED, _HIGH_CARD, FEATURES = range(len(_THRESHOLDS), len(_THRESHOLDS) + 5)
_CARD_KINDS = 13 * 5
_RIVER_KINDS = 65_521  # a prime


@inline_kernel
def _kind_of(card: int, key: int, suited_from: int) -> int:
    """A card's rank, and its suit only if the board has enough of it to matter."""
    suit = card & 3
    matters = (key >> 32 + 4 * suit) & 15 >= suited_from
    return 5 * (card >> 2) + (suit if matters else 4)


@kernel
def first_alike(board: NDArray[np.int8], firsts: NDArray[np.int64]) -> None:
    """For each holding, the first that plays the same on this board; -1 if the board blocks it."""
    key, mask = sum_cards(board, len(board))
    suited_from = len(board) - 2
    seen = np.full((_CARD_KINDS, _CARD_KINDS), -1)
    for holding in range(len(HOLDINGS)):
        one, other = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
        if mask & HOLDING_MASKS[holding]:
            firsts[holding] = -1
            continue
        row, column = _kind_of(one, key, suited_from), _kind_of(other, key, suited_from)
        if seen[row, column] < 0:
            seen[row, column] = holding
        firsts[holding] = seen[row, column]


@inline_kernel
def _add_strength(strength: int, features: NDArray[np.int64], holding: int) -> None:
    for i in range(len(_THRESHOLDS)):
        features[holding, i] += max(0, strength - _THRESHOLDS[i])


@kernel
def _finish(
    board: NDArray[np.int8], firsts: NDArray[np.int64], features: NDArray[np.int64]
) -> None:
    """Scale the sums over the next card, and add the strength now and the board's texture."""
    key, mask = sum_cards(board, len(board))
    ranks = ranks_in(mask)
    suited = high_card = 0
    for i in range(len(board)):
        suited = max(suited, (key >> 32 + 4 * (board[i] & 3)) & 15)
        high_card = max(high_card, board[i] >> 2)
    next_cards = 50 - len(board)
    for holding in range(len(HOLDINGS)):
        if firsts[holding] != holding:
            continue
        for i in range(len(_THRESHOLDS)):
            most = next_cards * (_WHOLE - _THRESHOLDS[i])
            features[holding, i] = features[holding, i] * _EXCESS_WEIGHTS[i] // most
        now = strength_of(HOLDINGS[holding, 0], HOLDINGS[holding, 1], board, len(board))
        features[holding, _NOW] = int(now * _NOW_WEIGHT)
        features[holding, _SUITED] = _SUITED_WEIGHT * suited * (suited - 1) // 4
        features[holding, _PAIRED] = _PAIRED_WEIGHT * (len(board) - count_bits(ranks))
        features[holding, _HIGH_CARD] = _HIGH_CARD_WEIGHT * high_card


class RiverStrengths(NamedTuple):
    """Those worked out so far, for one thread.

    Strength on the river hangs only on ranks and on which cards have the suit of a possible flush,
    so there are about 43,000 kinds of board.
    """

    keys: NDArray[np.int64]  # a hash table of the kinds
    strengths: NDArray[np.int16]  # by kind and the two hole cards; one above, as 0 is not yet known


def new_river_strengths() -> RiverStrengths:
    return RiverStrengths(
        np.zeros(_RIVER_KINDS, np.int64), np.zeros((_RIVER_KINDS, 26, 26), np.int16)
    )


@inline_kernel
def _kind_of_river(keys: NDArray[np.int64], board_key: int, board_mask: int) -> int:
    suit = suit_with(board_key, 3)
    suited_ranks = (board_mask >> 16 * suit) & 0x1FFF if suit >= 0 else 0
    key = 1 + (hash_of_ranks(board_key) << 13 | suited_ranks)
    kind = key % _RIVER_KINDS
    while keys[kind] not in (0, key):
        kind = (kind + 1) % _RIVER_KINDS
    keys[kind] = key
    return kind


@kernel
def turn_features(
    board: NDArray[np.int8],
    firsts: NDArray[np.int64],
    rivers: RiverStrengths,
    features: NDArray[np.int64],
) -> None:
    """Fill the rows of the holdings that are first of their kind."""
    features.fill(0)
    mask, river = sum_cards(board, 4)[1], np.empty(5, np.int8)
    for i in range(4):
        river[i] = board[i]
    for card in range(52):
        if mask & CARD_MASKS[card]:
            continue
        river[4] = card
        river_key, river_mask = sum_cards(river, 5)
        flush_suit = suit_with(river_key, 3)
        known = rivers.strengths[_kind_of_river(rivers.keys, river_key, river_mask)]
        for holding in range(len(HOLDINGS)):
            one, other = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
            if firsts[holding] != holding or one == card or other == card:
                continue
            row = 2 * (one >> 2) + ((one & 3) == flush_suit)
            column = 2 * (other >> 2) + ((other & 3) == flush_suit)
            if known[row, column] == 0:
                known[row, column] = 1 + int(strength_of(one, other, river, 5) * _WHOLE)
            _add_strength(known[row, column] - 1, features, holding)
    _finish(board, firsts, features)


@kernel
def flop_features(
    board: NDArray[np.int8],
    firsts: NDArray[np.int64],
    turn_places: NDArray[np.int32],
    turn_buckets: NDArray[Any],
    turn_centres: NDArray[np.float32],
    features: NDArray[np.int64],
) -> None:
    """As `turn_features`, from the mean river strength of the bucket that each turn leads to."""
    features.fill(0)
    mask, turn = sum_cards(board, 3)[1], np.empty(4, np.int8)
    for i in range(3):
        turn[i] = board[i]
    for card in range(52):
        if mask & CARD_MASKS[card]:
            continue
        turn[3] = card
        row, renaming = divmod(turn_places[board_number(turn, 4)], len(RENAMINGS))
        for holding in range(len(HOLDINGS)):
            one, other = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
            if firsts[holding] != holding or one == card or other == card:
                continue
            renamed = HOLDING_INDEX[RENAMINGS[renaming, one], RENAMINGS[renaming, other]]
            mean = int(turn_centres[0, turn_buckets[row, renamed]]) * _WHOLE // _EXCESS_WEIGHTS[0]
            _add_strength(mean, features, holding)
    _finish(board, firsts, features)


@kernel
def assign_buckets(
    firsts: NDArray[np.int64],
    features: NDArray[np.int64],
    centres: NDArray[np.float32],
    buckets: NDArray[Any],
) -> None:
    """Give each holding its nearest centre. `centres` has a row for each feature."""
    count = centres.shape[1]
    distances = np.empty(count, np.float32)  # of whole numbers, so exact
    for holding in range(len(HOLDINGS)):
        if firsts[holding] != holding:
            buckets[holding] = buckets[firsts[holding]] if firsts[holding] >= 0 else 0
            continue
        distances.fill(0)
        for i in range(FEATURES):
            feature, row = np.float32(features[holding, i]), centres[i]
            for centre in range(count):
                distances[centre] += (feature - row[centre]) * (feature - row[centre])
        least = np.int32(2**31 - 1)
        for centre in range(count):  # the distance and the number in one, so that this vectorises
            least = min(least, np.int32(np.int32(distances[centre]) << 10 | centre))
        buckets[holding] = least & 1023
