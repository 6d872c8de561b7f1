"""What the network's outputs are weights on after the flop: features of the hole cards."""

from typing import Any

from numpy.typing import NDArray

from arena_agents.human.situation import one_if
from arena_envs.cards.draws import has_flush_draw, ranks_in, straight_ranks
from arena_envs.cards.evaluator import CARD_MASKS, sum_cards
from arena_envs.cards.holdings import starting_hand
from arena_envs.cards.made_hands import MadeHand, made_hand_of
from arena_envs.cards.strength import PREFLOP_STRENGTH
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

CARD_FEATURES = 16

_ACE = 12


@inline_kernel
def _ramp(strength: float, start: float, end: float) -> float:
    return min(max((strength - start) / (end - start), 0.0), 1.0)


@inline_kernel
def _of_suit(cards: int, card: int) -> int:
    return int(count_bits(ranks_in(cards & 0xFFFF << 16 * (card & 3))))


@kernel
def describe_holding(
    first: int, second: int, board: NDArray[Any], strength: float
) -> tuple[float, ...]:
    """The CARD_FEATURES, of which the first is 1. Saved agents depend on the order."""
    _, on_board = sum_cards(board, len(board))
    cards = on_board | CARD_MASKS[first] | CARD_MASKS[second]
    made = made_hand_of(first, second, board)
    can_draw = len(board) < 5 and made < MadeHand.STRAIGHT
    straight_outs = straight_ranks(cards) - straight_ranks(on_board) if can_draw else 0
    has_backdoor = len(board) == 3 and max(_of_suit(cards, first), _of_suit(cards, second)) == 3
    board_ranks = ranks_in(on_board)
    overcards = (board_ranks >> (first >> 2) == 0) + (board_ranks >> (second >> 2) == 0)
    is_unmade = made == MadeHand.NOTHING
    return (
        1.0,
        _ramp(strength, 0.0, 0.5) - 1,
        _ramp(strength, 0.5, 0.75),
        _ramp(strength, 0.75, 0.9),
        _ramp(strength, 0.9, 0.97),
        _ramp(strength, 0.97, 1.0),
        one_if(not is_unmade),
        one_if(made >= MadeHand.TOP_PAIR),
        one_if(first >> 2 == second >> 2),
        one_if(can_draw and has_flush_draw(cards, first, second)),
        one_if(straight_outs > 0),
        one_if(straight_outs > 1),
        one_if(has_backdoor),
        overcards / 2 if is_unmade else 0.0,
        one_if(is_unmade and max(first, second) >> 2 == _ACE),
        2 * PREFLOP_STRENGTH[starting_hand(first, second)] - 1.5,
    )
