"""The values of many seven-card hands, worked out 32 at a time with a byte for each hand.

Once a hand's cards are sorted, a repeated card is beside its twin, and the ranks find the value in
a small table. The few hands with a flush or a fault are marked, and left to the evaluator.
"""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.evaluator import value_of_row
from arena_envs.jit.columns import ROWS_AT_ONCE, split_rows
from arena_envs.jit.hints import members
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record

BLOCK = 1024  # hands, so that what one pass leaves for the next stays in the fastest cache

# Putting these pairs of places in order, from left to right, sorts any seven numbers.
_LOWER = np.array([0, 2, 4, 0, 1, 3, 0, 2, 3, 1, 4, 2, 4, 1, 3, 5], np.uint8)
_UPPER = np.array([6, 3, 5, 2, 4, 6, 1, 5, 4, 2, 6, 3, 5, 2, 4, 6], np.uint8)

_new_hand = local_record(np.dtype([("cards", "u1", (7,))]))
_new_block = local_record(
    np.dtype(
        [
            ("columns", "u1", (7, BLOCK)),  # the cards, and then their ranks in order
            ("marked", "u1", (BLOCK,)),
            ("low", "u2", (BLOCK,)),
            ("high", "u2", (BLOCK,)),
        ]
    )
)


@inline_kernel
def low_index(first: int, second: int, third: int, fourth: int) -> int:
    """For a hand's four lowest ranks, in order."""
    return ((first * 13 + second) * 13 + third) * 13 + fourth


@inline_kernel
def high_index(fifth: int, sixth: int, seventh: int) -> int:
    """For its three highest. It counts down from three aces, and skips no number."""
    x, y, z = np.uint16(12 - fifth), np.uint16(12 - sixth), np.uint16(12 - seventh)
    return int(np.uint16(x * (x + 1) * (x + 2)) // 6 + np.uint16(y * (y + 1)) // 2 + z)


@inline_kernel
def _has_flush(cards: NDArray[np.uint8]) -> bool:
    # Sums are cut to a byte, or LLVM would give each hand eight.
    diamonds_or_spades = hearts_or_spades = spades = np.uint8(0)
    for i in range(7):
        odd, upper = cards[i] & 1, cards[i] >> 1 & 1
        diamonds_or_spades = np.uint8(diamonds_or_spades + odd)
        hearts_or_spades = np.uint8(hearts_or_spades + upper)
        spades = np.uint8(spades + (odd & upper))
    diamonds, hearts = np.uint8(diamonds_or_spades - spades), np.uint8(hearts_or_spades - spades)
    clubs = np.uint8(7 - diamonds - hearts_or_spades)
    return bool(max(clubs, diamonds, hearts, spades) >= 5)


@inline_kernel
def _sort_hands(block: Record) -> None:
    cards = _new_hand().cards
    for hand in range(BLOCK):
        for i in range(7):
            cards[i] = block.columns[i, hand]
        marked = _has_flush(cards)
        for step in range(len(_LOWER)):
            one, other = cards[_LOWER[step]], cards[_UPPER[step]]
            cards[_LOWER[step]], cards[_UPPER[step]] = min(one, other), max(one, other)
        for i in range(6):
            marked |= cards[i] == cards[i + 1]
        block.marked[hand] = marked | (cards[6] > 51)
        for i in range(7):
            block.columns[i, hand] = min(cards[i], np.uint8(51)) >> 2


@inline_kernel
def _index_hands(block: Record) -> None:
    ranks = block.columns
    for hand in range(BLOCK):
        block.low[hand] = low_index(ranks[0, hand], ranks[1, hand], ranks[2, hand], ranks[3, hand])
        block.high[hand] = high_index(ranks[4, hand], ranks[5, hand], ranks[6, hand])


@inline_kernel
def _evaluate_marked(block: Record, cards: NDArray[np.uint8], values: NDArray[np.int16]) -> bool:
    """True if they are all hands. The marks are read 64 at a time, as the bits of a word."""
    eights, sound = block.marked.view(np.int64), True
    for first in range(0, BLOCK, 64):
        marks = 0
        for i in range(8):
            marks |= eights[first // 8 + i] << i
        for bit in members(marks):
            hand = first + 8 * (bit & 7) + (bit >> 3)
            values[hand] = value_of_row(cards, 7 * hand, 7)
            sound &= values[hand] != 0
    return sound


@kernel
def _evaluate_blocks(
    cards: NDArray[np.uint8],
    starts: NDArray[np.uint16],
    by_ranks: NDArray[np.int16],
    values: NDArray[np.int16],
) -> bool:
    block, sound = _new_block(), True
    for first in range(0, len(values), BLOCK):
        block_cards, block_values = cards[7 * first :], values[first:]
        for hand in range(0, BLOCK, ROWS_AT_ONCE):
            split_rows(block_cards, block.columns, hand)
        _sort_hands(block)
        _index_hands(block)
        for hand in range(BLOCK):
            block_values[hand] = by_ranks[starts[block.low[hand]] + block.high[hand]]
        sound &= _evaluate_marked(block, block_cards, block_values)
    return sound


@functools.cache
def _tables() -> tuple[NDArray[np.uint16], NDArray[np.int16]]:
    with np.load(Path(__file__).with_name("sevens.npz")) as stored:
        return stored["starts"], stored["by_ranks"]


def evaluate_sevens(cards: NDArray[np.uint8], values: NDArray[np.int16]) -> bool:
    """`evaluate_rows`, for rows of seven cards that fill a whole number of blocks."""
    return _evaluate_blocks(cards, *_tables(), values)
