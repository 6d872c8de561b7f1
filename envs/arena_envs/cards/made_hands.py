"""What two hole cards make of a board, in players' words. What the board has alone is nothing."""

from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from arena_envs.cards.draws import count_of_rank, has_flush_draw, ranks_in, straight_top
from arena_envs.cards.evaluator import (
    CARD_MASKS,
    CATEGORIES,
    category,
    sum_cards,
    value_of,
    value_with,
)
from arena_envs.errors import InputError, suggest
from arena_envs.jit.kernels import inline_kernel, kernel


class MadeHand(IntEnum):
    """From worst to best."""

    NOTHING = 0
    POCKET_PAIR = 1  # before the flop
    UNDERPAIR = 2
    BOTTOM_PAIR = 3
    MIDDLE_PAIR = 4
    TOP_PAIR = 5
    OVERPAIR = 6
    TWO_PAIR = 7
    TRIPS = 8
    SET = 9
    STRAIGHT = 10
    FLUSH = 11
    FULL_HOUSE = 12
    QUADS = 13
    STRAIGHT_FLUSH = 14


class Draw(IntEnum):
    """Bits. A hand's sum of them rises with its outs."""

    GUTSHOT = 1
    OPEN_ENDED = 2  # or a double gutshot, which has as many outs
    FLUSH_DRAW = 4


MADE_HANDS = tuple(hand.name.lower().replace("_", " ") for hand in MadeHand)
DRAW_NAMES = {Draw.FLUSH_DRAW: "flush draw", Draw.OPEN_ENDED: "open-ended", Draw.GUTSHOT: "gutshot"}


class MadeHandName(str):
    """One of MADE_HANDS. It is ordered as poker is, not as the alphabet: `set` > `two pair`."""

    def __lt__(self, other: str) -> bool:
        return _number(self) < _number(other)

    def __le__(self, other: str) -> bool:
        return _number(self) <= _number(other)

    def __gt__(self, other: str) -> bool:
        return _number(self) > _number(other)

    def __ge__(self, other: str) -> bool:
        return _number(self) >= _number(other)


def _number(name: str) -> int:
    if name not in MADE_HANDS:
        raise InputError(f"{name!r} is not a made hand; {suggest(name, MADE_HANDS)}")
    return MADE_HANDS.index(name)


_THREE_OF_A_KIND = CATEGORIES.index("three of a kind")
_STRAIGHT = CATEGORIES.index("straight")
_FLUSH = CATEGORIES.index("flush")
_FOUR_OF_A_KIND = CATEGORIES.index("four of a kind")


@inline_kernel
def _one_pair(rank: int, board_ranks: int) -> int:
    on_board = (board_ranks >> rank) & 1
    if board_ranks >> (rank + 1) == 0:
        return MadeHand.TOP_PAIR.value if on_board else MadeHand.OVERPAIR.value
    if board_ranks & ((1 << rank) - 1) == 0:
        return MadeHand.BOTTOM_PAIR.value if on_board else MadeHand.UNDERPAIR.value
    return MadeHand.MIDDLE_PAIR.value


@inline_kernel
def _pairs(first_rank: int, second_rank: int, cards: int, board_ranks: int) -> int:
    """Only the two highest pairs play, so one of the board's can counterfeit the hand's own."""
    made, playing = MadeHand.NOTHING.value, 0
    for rank in range(12, -1, -1):
        if playing < 2 and count_of_rank(cards, rank) == 2:
            playing += 1
            if rank in (first_rank, second_rank):
                made = MadeHand.TWO_PAIR.value if made else _one_pair(rank, board_ranks)
    return made


@kernel
def made_hand_of(first: int, second: int, board: NDArray[Any]) -> int:
    """The number of a MadeHand."""
    is_pocket_pair = first >> 2 == second >> 2
    if len(board) == 0:
        return MadeHand.POCKET_PAIR.value if is_pocket_pair else MadeHand.NOTHING.value
    board_key, board_mask = sum_cards(board, len(board))
    cards = board_mask | CARD_MASKS[first] | CARD_MASKS[second]
    value = value_with(board_key, board_mask, first, second)
    kind = category(value)
    most_alike = max(count_of_rank(cards, first >> 2), count_of_rank(cards, second >> 2))
    if kind < _THREE_OF_A_KIND:
        return _pairs(first >> 2, second >> 2, cards, ranks_in(board_mask))
    if kind == _THREE_OF_A_KIND:
        if most_alike < 3:
            return MadeHand.NOTHING.value
        return MadeHand.SET.value if is_pocket_pair else MadeHand.TRIPS.value
    if kind == _FOUR_OF_A_KIND and most_alike < 4:
        return MadeHand.NOTHING.value
    if len(board) == 5 and value == value_of(board_key, board_mask):
        return MadeHand.NOTHING.value
    return MadeHand.STRAIGHT.value + kind - _STRAIGHT


@kernel
def draws_of(first: int, second: int, board: NDArray[Any]) -> int:
    """The sum of the hand's Draws, each one card short of something better than it has."""
    if len(board) not in (3, 4):
        return 0
    board_key, board_mask = sum_cards(board, len(board))
    cards = board_mask | CARD_MASKS[first] | CARD_MASKS[second]
    kind = category(value_with(board_key, board_mask, first, second))
    draws = 0
    if kind < _STRAIGHT:
        completing = 0
        for rank in range(13):
            completing += straight_top(cards | 1 << rank) > straight_top(board_mask | 1 << rank)
        draws = min(completing, Draw.OPEN_ENDED.value)
    if kind < _FLUSH and has_flush_draw(cards, first, second):
        draws += Draw.FLUSH_DRAW.value
    return draws
