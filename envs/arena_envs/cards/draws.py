"""Draws: hands that are one card short. `cards` is a union of CARD_MASKS, 16 bits to a suit."""

from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel

_ALL_RANKS = 0x1FFF
_EVERY_SUIT = 0x0001_0001_0001_0001
_ACE = 12
_FIVE_IN_A_ROW = 0b11111
_STRAIGHTS = 10


@inline_kernel
def ranks_in(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & _ALL_RANKS


@inline_kernel
def count_of_rank(cards: int, rank: int) -> int:
    return int(count_bits((cards >> rank) & _EVERY_SUIT))


@inline_kernel
def _with_low_ace(ranks: int) -> int:
    return ranks << 1 | ranks >> _ACE


@inline_kernel
def straight_ranks(cards: int) -> int:
    """How many ranks would complete a straight: one for a gutshot, two for an open-ended draw."""
    ranks = _with_low_ace(ranks_in(cards))
    completing = 0
    for low in range(_STRAIGHTS):
        missing = ~ranks & (_FIVE_IN_A_ROW << low)
        if missing & (missing - 1) == 0:
            completing |= missing
    return int(count_bits(completing))


@inline_kernel
def straight_top(cards: int) -> int:
    """How high the best straight is, from 1 for five-high to 10 for ace-high; 0 for none."""
    ranks = _with_low_ace(ranks_in(cards))
    for low in range(_STRAIGHTS - 1, -1, -1):
        if (ranks >> low) & _FIVE_IN_A_ROW == _FIVE_IN_A_ROW:
            return low + 1
    return 0


@inline_kernel
def _four_of_suit(cards: int, card: int) -> bool:
    return bool(count_bits((cards >> 16 * (card & 3)) & _ALL_RANKS) == 4)


@inline_kernel
def has_flush_draw(cards: int, first: int, second: int) -> bool:
    """Whether `cards`, which include these hole cards, hold just four of either one's suit."""
    return _four_of_suit(cards, first) or _four_of_suit(cards, second)
