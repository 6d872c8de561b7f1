"""Suit isomorphism: cards that differ only in the names of their suits play alike."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.bits import lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel

_ORDERS = np.array(list(itertools.permutations(range(4))))
# Row p renames each card by one of the 24 orders of the suits. Row 0 changes nothing.
RENAMINGS = (np.arange(52) // 4 * 4 + _ORDERS[:, np.arange(52) % 4]).astype(np.int8)
_UNDO = np.argsort(RENAMINGS, axis=1).astype(np.int8)
_BINOMIALS = np.array([[math.comb(card, size) for card in range(52)] for size in range(6)])


class BoardClasses(NamedTuple):
    """One board for each class of isomorphic boards, and the way there from any other."""

    boards: NDArray[np.int8]
    sizes: NDArray[np.int64]  # how many boards each stands for
    places: NDArray[np.int32]  # by `board_number`: 24 × its class + the renaming that leads there


@inline_kernel
def board_number(board: NDArray[Any], size: int) -> int:
    """The place of the first `size` cards, in any order, among all sets of so many."""
    cards = number = 0
    for i in range(size):
        cards |= 1 << int(np.int64(board[i]))
    for i in range(size):
        number += _BINOMIALS[i + 1, lowest_bit(cards)]
        cards &= cards - 1
    return number


def board_classes(size: int) -> BoardClasses:
    every = itertools.chain.from_iterable(itertools.combinations(range(52), size))
    boards = np.fromiter(every, np.int8).reshape(-1, size)
    places, is_first = np.full(len(boards), -1, np.int32), np.zeros(len(boards), np.bool_)
    _classify(boards, places, is_first)
    return BoardClasses(boards[is_first], np.bincount(places // len(RENAMINGS)), places)


@kernel
def _classify(boards: NDArray[np.int8], places: NDArray[np.int32], is_first: NDArray[Any]) -> None:
    size, classes = boards.shape[1], 0
    twin = np.empty(size, np.int8)
    for row in range(len(boards)):
        if places[board_number(boards[row], size)] >= 0:
            continue
        for renaming in range(len(RENAMINGS) - 1, -1, -1):
            for i in range(size):
                twin[i] = _UNDO[renaming, boards[row, i]]
            places[board_number(twin, size)] = classes * len(RENAMINGS) + renaming
        is_first[row] = True
        classes += 1
