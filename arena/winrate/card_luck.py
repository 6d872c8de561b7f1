"""How lucky each card was, judged only from the cards that the player saw.

Each measure of luck is a value after the deal less its mean over the cards that could have
come, times a stake that was fixed before the deal.

For the hole cards that mean is exact. For the board it is not quite: opponents who stay in hold
the good cards, so these come less often than they would from a full deck. That bias does not
fall with more hands, so the board's part is faded out as the other errors fall.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.winrate.flops import worth
from arena.winrate.starting_hands import DEALT, EQUITIES, FLOP_WORTH
from arena_envs.cards.evaluator import CARD_MASKS, sum_cards
from arena_envs.cards.holdings import starting_hand
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.codes import FLOP
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

_HOLE_VALUES = np.column_stack([EQUITIES[:, 0], EQUITIES[:, 4] ** 2, EQUITIES[:, 4] ** 5])
_HOLE_VALUES -= DEALT @ _HOLE_VALUES
HOLE_LUCK = _HOLE_VALUES / np.sqrt(DEALT @ _HOLE_VALUES**2)

ON_HOLE = HOLE_LUCK.shape[1]
MEASURES = ON_HOLE + 2 * 3  # and two for each of the flop, the turn and the river

# The board's bias measured up to about 0.005 of its correction's spread; this is 1 / 0.005².
_HALF_WEIGHT_HANDS = 40_000


def board_weight(hands: float) -> float:
    """The share of the board's luck to take out that gives the least squared error.

    It is 0 once the gain would not be worth the time.
    """
    return 1 / (1 + hands / _HALF_WEIGHT_HANDS) if hands <= 10 * _HALF_WEIGHT_HANDS else 0.0


@inline_kernel
def mean_worth_after(
    first: int, second: int, board: NDArray[Any], size: int
) -> tuple[float, float]:
    """The mean `worth` over each unseen card that could follow `size` cards of the board."""
    on_board = sum_cards(board, size)[1]
    seen = on_board | CARD_MASKS[first] | CARD_MASKS[second]
    came = board[size]
    total_ahead = total_far_ahead = 0.0
    for rank in range(13):
        plain = -1.0  # suits that cannot make a flush are all alike
        for suit in range(4):
            board[size] = 4 * rank + suit
            if seen & CARD_MASKS[board[size]]:
                continue
            flushing = count_bits((on_board >> 16 * suit) & 0x1FFF) >= 2
            strength = plain
            if flushing or plain < 0:
                strength = strength_of(first, second, board, size + 1)
                plain = plain if flushing else strength
            ahead, far_ahead = worth(strength)
            total_ahead += ahead
            total_far_ahead += far_ahead
    board[size] = came
    return total_ahead / (50 - size), total_far_ahead / (50 - size)


@kernel
def street_luck(first: int, second: int, board: NDArray[Any], street: int) -> tuple[float, float]:
    """How far each measure of `worth` came out above its mean when this street was dealt."""
    ahead, far_ahead = worth(strength_of(first, second, board, board_size_on(street)))
    if street == FLOP:
        means = FLOP_WORTH[starting_hand(first, second)]
        return ahead - means[0], far_ahead - means[1]
    mean_ahead, mean_far_ahead = mean_worth_after(first, second, board, street + 1)
    return ahead - mean_ahead, far_ahead - mean_far_ahead
