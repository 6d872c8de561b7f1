"""The strata of HIOS-Flop: what a starting hand has become once the flop is down."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.evaluator import (
    CARD_KEYS,
    CARD_MASKS,
    category,
    suit_with,
    sum_cards,
    value_of,
)
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

DRAWS = ("no draw", "straight draw", "flush draw", "straight and flush draw")
FLOP_CLASSES = (
    *(f"{made}, {draw}" for made in ("high card", "pair") for draw in DRAWS),
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "royal flush",
)
ON_FLOP = len(FLOP_CLASSES)
ALL_IN_PREFLOP, ENDS_PREFLOP = ON_FLOP, ON_FLOP + 1
STRATA = ON_FLOP + 2

_ROYAL_FLUSH = 7462
_STRAIGHTS = np.array([0b1000000001111, *(0b11111 << low for low in range(9))])


@kernel
def flop_class(first: int, second: int, board: NDArray[Any]) -> int:
    """The index in FLOP_CLASSES. A draw is one card short, so a gutshot counts."""
    key, mask = sum_cards(board, 3)
    key += CARD_KEYS[first] + CARD_KEYS[second]
    mask |= CARD_MASKS[first] | CARD_MASKS[second]
    value = value_of(key, mask)
    made = category(value)
    if made > 1:
        return made + 6 + int(value == _ROYAL_FLUSH)
    ranks = (mask | mask >> 16 | mask >> 32 | mask >> 48) & 0x1FFF
    straight_draw = 0
    for straight in _STRAIGHTS:
        straight_draw |= count_bits(ranks & straight) == 4
    return 4 * made + straight_draw + 2 * int(suit_with(key, 4) >= 0)


@inline_kernel
def worth(strength: float) -> tuple[float, float]:
    """Two measures of a hand: how likely it is to be ahead, and to win a big pot."""
    square = strength * strength
    return square, square**6
