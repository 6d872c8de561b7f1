"""The value of the best five among five to seven cards, from 1 (7-5-4-3-2) to 7462 (royal flush).

Each card has a key, and a hand's key is their sum, so all seats share the sum for the board.
The key counts ranks in base 5 (bits 0-16 the seven low ranks, 17-30 the six high ones) and
suits in four nibbles (bits 32-47). A hand's mask has 16 bits for each suit, and is read only
when there is a flush.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.bits import count_bits, lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.lookup import shared_table

with np.load(Path(__file__).with_name("evaluator.npz")) as _tables:
    _low_offset = shared_table("low_offset", _tables["low_offset"])
    _high_index = shared_table("high_index", _tables["high_index"])
    _values = shared_table("values", _tables["values"])
    _flush_values = shared_table("flush_values", _tables["flush_values"])

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
_CATEGORY_TOPS = np.cumsum([1277, 2860, 858, 858, 10, 1277, 156, 156, 10])

RANK_KEYS = np.array([5**rank if rank < 7 else 5 ** (rank - 7) << 17 for rank in range(13)])
CARD_KEYS = np.array([RANK_KEYS[card >> 2] + (1 << 32 + 4 * (card & 3)) for card in range(52)])
CARD_MASKS = np.array([1 << 16 * (card & 3) + (card >> 2) for card in range(52)])


@inline_kernel
def hash_of_ranks(key: int) -> int:
    """A number of its own, below 80,000, for each way to hold up to seven ranks."""
    return _low_offset(key & 0x1FFFF) + _high_index((key >> 17) & 0x3FFF)


@inline_kernel
def value_of_ranks(key: int) -> int:
    """A hand's value if suits did not count."""
    return _values(hash_of_ranks(key))


@inline_kernel
def value_of_flush(ranks: int) -> int:
    """The value of a 13-bit set of ranks in one suit; 0 if they are fewer than five."""
    return _flush_values(ranks & 0x1FFF)


@inline_kernel
def suit_with(key: int, cards: int) -> int:
    """A suit of which the key holds at least this many cards (three or more), or else -1."""
    # Adding 8 - cards carries a nibble into its top bit exactly when it has enough.
    full = ((key >> 32) + 0x1111 * (8 - cards)) & 0x8888
    return int(lowest_bit(full) >> 2) if full else -1


@inline_kernel
def value_of(key: int, mask: int) -> int:
    suit = suit_with(key, 5)
    # Seven cards cannot hold both a flush and a full house, so a flush settles it.
    return value_of_ranks(key) if suit < 0 else value_of_flush(mask >> 16 * suit)


@inline_kernel
def sum_cards(cards: NDArray[Any], count: int) -> tuple[int, int]:
    """The key and the mask of the first `count` cards."""
    key = mask = 0
    for i in range(count):
        card = np.uint8(cards[i])
        key += CARD_KEYS[card]
        mask |= CARD_MASKS[card]
    return key, mask


@inline_kernel
def value_with(board_key: int, board_mask: int, first: int, second: int) -> int:
    """The value of two hole cards on a board that has been summed."""
    one, other = np.uint8(first), np.uint8(second)
    key = board_key + CARD_KEYS[one] + CARD_KEYS[other]
    return value_of(key, board_mask | CARD_MASKS[one] | CARD_MASKS[other])


@inline_kernel
def value_of_row(cards: NDArray[np.uint8], first: int, size: int) -> int:
    """The value of `size` cards from `first` on, or 0 if they are not different cards."""
    key = seen = 0
    for i in range(size):
        card = cards[np.uint64(first + i)]
        key += _BYTE_KEYS[card]
        seen |= _BYTE_MASKS[card]
    # A repeated card, or a number that is no card, leaves too few bits.
    return value_of(key, seen) if count_bits(seen) == size else 0


@kernel
def evaluate_rows(cards: NDArray[np.uint8], size: int, values: NDArray[np.int16]) -> bool:
    """Fill `values` with `value_of_row` for each row of flat `cards`. True if none is 0."""
    sound = True
    for row in range(len(values)):
        values[row] = value_of_row(cards, row * size, size)
        sound &= values[row] != 0
    return sound


_BYTE_KEYS, _BYTE_MASKS = (np.pad(each, (0, 256 - 52)) for each in (CARD_KEYS, CARD_MASKS))


@inline_kernel
def category(value: int) -> int:
    """The index in CATEGORIES of a hand's value."""
    index = 0
    while value > _CATEGORY_TOPS[index]:
        index += 1
    return index
