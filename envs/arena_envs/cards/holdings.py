"""The 1,326 pairs of hole cards and the 169 starting hands that they fall into."""

import itertools

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS
from arena_envs.jit.kernels import inline_kernel

HOLDINGS = np.array(list(itertools.combinations(range(52), 2)), np.int8)
HOLDING_KEYS = CARD_KEYS[HOLDINGS].sum(axis=1)
HOLDING_MASKS = CARD_MASKS[HOLDINGS].sum(axis=1)
# The row of HOLDINGS for two cards in either order; -1 for a card with itself.
HOLDING_INDEX: NDArray[np.int16] = np.full((52, 52), -1, np.int16)
HOLDING_INDEX[HOLDINGS[:, 0], HOLDINGS[:, 1]] = np.arange(len(HOLDINGS))
HOLDING_INDEX[HOLDINGS[:, 1], HOLDINGS[:, 0]] = np.arange(len(HOLDINGS))


@inline_kernel
def starting_hand(first: int, second: int) -> int:
    """The index of two cards in `notation.STARTING_HANDS`."""
    high, low = 12 - (max(first, second) >> 2), 12 - (min(first, second) >> 2)
    return 13 * high + low if (first & 3) == (second & 3) else 13 * low + high


def blocked_by(cards: ArrayLike) -> NDArray[np.bool_]:
    """Which holdings use one of these cards."""
    return np.asarray(np.isin(HOLDINGS, cards).any(axis=1))


def unblocked_weights(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each holding, the sum of the weights of those that share no card with it."""
    by_card = np.bincount(HOLDINGS.ravel(), weights.repeat(2))
    left: NDArray[np.float64] = weights.sum() - by_card[HOLDINGS].sum(axis=1) + weights
    left[left < 1e-12 * weights.max()] = 0  # what rounding leaves where all are blocked
    return left


# How many holdings make each starting hand: 6 for a pair, 4 suited, 12 offsuit.
COMBINATIONS = np.array(
    [6 if row == column else 4 if row < column else 12 for row in range(13) for column in range(13)]
)
