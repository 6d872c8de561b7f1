"""The strata of HIOS-Flop: what a starting hand has become once the flop is down."""

from typing import Any

from numpy.typing import NDArray

from arena_envs.cards.draws import has_flush_draw, straight_ranks
from arena_envs.cards.evaluator import (
    CARD_KEYS,
    CARD_MASKS,
    CATEGORIES,
    category,
    sum_cards,
    value_of,
)
from arena_envs.jit.kernels import inline_kernel, kernel

DRAWS = ("no draw", "straight draw", "flush draw", "straight and flush draw")
FLOP_CLASSES = (
    *(f"{made}, {draw}" for made in CATEGORIES[:2] for draw in DRAWS),
    *CATEGORIES[2:],
    "royal flush",
)
ON_FLOP = len(FLOP_CLASSES)
ALL_IN_PREFLOP, ENDS_PREFLOP = ON_FLOP, ON_FLOP + 1
STRATA = ON_FLOP + 2

_ROYAL_FLUSH = 7462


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
    return 4 * made + int(straight_ranks(mask) > 0) + 2 * int(has_flush_draw(mask, first, second))


@inline_kernel
def worth(strength: float) -> tuple[float, float]:
    """Two measures of a hand: how likely it is to be ahead, and to win a big pot."""
    square = strength * strength
    return square, square**6
