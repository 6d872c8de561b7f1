"""Draws: hands that are one card short. `cards` is a union of CARD_MASKS, 16 bits to a suit."""

from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel

_ALL_RANKS = 0x1FFF
_ACE = 12
_FIVE_IN_A_ROW = 0b11111
_STRAIGHTS = 10


@inline_kernel
def straight_ranks(cards: int) -> int:
    """How many ranks would complete a straight: one for a gutshot, two for an open-ended draw."""
    ranks = (cards | cards >> 16 | cards >> 32 | cards >> 48) & _ALL_RANKS
    ranks = ranks << 1 | ranks >> _ACE  # the ace also plays low
    completing = 0
    for low in range(_STRAIGHTS):
        missing = ~ranks & (_FIVE_IN_A_ROW << low)
        if missing & (missing - 1) == 0:
            completing |= missing
    return int(count_bits(completing))


@inline_kernel
def _four_of_suit(cards: int, card: int) -> bool:
    return bool(count_bits((cards >> 16 * (card & 3)) & _ALL_RANKS) == 4)


@inline_kernel
def has_flush_draw(cards: int, first: int, second: int) -> bool:
    """Whether `cards`, which include these hole cards, hold just four of either one's suit."""
    return _four_of_suit(cards, first) or _four_of_suit(cards, second)
