"""What the next card of the board may do to a hand's strength."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, suit_with, sum_cards
from arena_envs.cards.strength import strength_of
from arena_envs.jit.kernels import kernel

_STRONG = 0.9


@kernel
def next_strengths(first: int, second: int, board: NDArray[Any], size: int) -> tuple[float, float]:
    """On a flop or turn: the mean strength one card on, and the chance that it is above 0.9.

    The mean is close to the equity against a random hand, at a fraction of its cost.
    """
    key, mask = sum_cards(board, size)
    seen = mask | CARD_MASKS[first] | CARD_MASKS[second]
    longer = np.empty(5, np.int8)
    for i in range(size):
        longer[i] = board[i]
    total = strong = 0.0
    for rank in range(13):
        plain = -1.0  # cards of one rank are alike, unless they make a flush possible
        for card in range(4 * rank, 4 * rank + 4):
            if seen & CARD_MASKS[card]:
                continue
            longer[size] = card
            if suit_with(key + CARD_KEYS[card], 3) == card & 3:
                strength = strength_of(first, second, longer, size + 1)
            else:
                if plain < 0:
                    plain = strength_of(first, second, longer, size + 1)
                strength = plain
            total += strength
            strong += strength > _STRONG
    return total / (50 - size), strong / (50 - size)
