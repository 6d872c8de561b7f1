"""The boards that can follow a flop or a turn, with one standing for all that play alike.

Two runouts play alike if a renaming of the suits turns one into the other, and changes neither
the cards before them nor either range.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS
from arena_envs.cards.isomorphism import RENAMINGS
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.codes import RIVER
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

Runouts: TypeAlias = NDArray[Any]

# Runouts with one more card are neighbours, as children are in the tree.
RUNOUT = np.dtype(
    [
        ("cards", "i8"),  # the board, as a bit mask
        ("symmetries", "i8"),  # a bit for each row of RENAMINGS that changes nothing so far
        ("chance", "f8"),  # of its last card or one like it, given both players' holdings
        ("first_child", "i4"),
        ("children", "i4"),
        ("street", "i1"),
        ("board", "i1", (5,)),
    ],
    align=True,
)
# The board as given. For a plain 0, Numba would compile each kernel that is passed it once more.
ROOT: Any = np.int64(0)
_MOST_RUNOUTS = 1 + 49 + 49 * 48


@inline_kernel
def renamed_holding(holding: int, renaming: int) -> int:
    first = RENAMINGS[renaming, HOLDINGS[holding, 0]]
    second = RENAMINGS[renaming, HOLDINGS[holding, 1]]
    return int(HOLDING_INDEX[first, second])


@inline_kernel
def is_blocked(holding: int, cards: int) -> bool:
    return bool((cards >> HOLDINGS[holding, 0] | cards >> HOLDINGS[holding, 1]) & 1)


@kernel
def symmetries_of(board: NDArray[np.int8], weights: NDArray[np.float32]) -> int:
    """The renamings that change neither the board nor the ranges on it, as a bit mask."""
    cards = _mask_of(board)
    symmetries = 0
    for renaming in range(len(RENAMINGS)):
        keeps_board = True
        for card in board:
            keeps_board &= bool(cards >> RENAMINGS[renaming, card] & 1)
        if keeps_board and _keeps_ranges(renaming, cards, weights):
            symmetries |= 1 << renaming
    return symmetries


@kernel
def list_runouts(board: NDArray[np.int8], symmetries: int) -> Runouts:
    runouts = np.zeros(1 if len(board) == 5 else _MOST_RUNOUTS, RUNOUT)
    root = runouts[0]
    root.cards, root.symmetries = _mask_of(board), symmetries
    root.street = len(board) - 2
    for i in range(len(board)):
        root.board[i] = board[i]
    count, number = 1, 0
    while number < count:
        runout = runouts[number]
        runout.first_child = count
        if runout.street < RIVER:
            seen = runout.cards
            for card in range(52):
                if not seen >> card & 1:
                    seen |= _deal(runout, card, runouts[count])
                    count += 1
        runout.children = count - runout.first_child
        number += 1
    return runouts[:count]


@kernel
def _deal(parent: Record, card: int, child: Record) -> int:
    """Describe the runout with one more card. Returns the cards that it stands for."""
    size = board_size_on(parent.street)
    for i in range(size):
        child.board[i] = parent.board[i]
    child.board[size] = card
    child.street = parent.street + 1
    child.cards = parent.cards | 1 << card
    alike = 0
    for renaming in range(len(RENAMINGS)):
        if parent.symmetries >> renaming & 1:
            twin = RENAMINGS[renaming, card]
            if twin == card:
                child.symmetries |= 1 << renaming
            if not alike >> twin & 1:
                child.chance += 1 / (52 - size - 4)
            alike |= 1 << twin
    return alike


@inline_kernel
def _mask_of(board: NDArray[np.int8]) -> int:
    cards = 0
    for card in board:
        cards |= 1 << card
    return cards


@kernel
def _keeps_ranges(renaming: int, cards: int, weights: NDArray[np.float32]) -> bool:
    for holding in range(len(HOLDINGS)):
        twin = renamed_holding(holding, renaming)
        for seat in range(2):
            if weights[seat, holding] != weights[seat, twin] and not is_blocked(holding, cards):
                return False
    return True
