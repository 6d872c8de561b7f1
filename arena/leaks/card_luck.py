"""The luck of the board, to be taken out of a line of play.

When cards come, a seat's share of the pot moves. With every hole card known that move is zero on
average, whatever was played, so taking it off leaves the mean as it is and pays an all-in at its
equity. Hidden cards are used for this score, and never for play or to tell spots apart.
"""

import numpy as np

from arena.luck.rewind import copy_deal
from arena.luck.runouts import RUNOUTS, find_equities, sample_runouts
from arena_envs.engine.betting import board_size_on, is_in_hand
from arena_envs.engine.codes import STREETS, TURN
from arena_envs.engine.pots import chips_up_to
from arena_envs.engine.state import GAME, Game
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record

_EARLY_BOARDS = 16  # each has several runouts
_EVERY_RIVER = 52

# A deal's runouts from each street. All its lines share them, so their noise mostly cancels.
DEAL_RUNOUTS = np.dtype(
    [("sampled", "u1", (len(STREETS),)), ("runouts", RUNOUTS, (len(STREETS),)), ("deal", GAME)],
    align=True,
)


@kernel
def _share_on(street: int, game: Game, seat: int, cached: Record) -> float:
    """The seat's equity on a street against those who are in the hand now."""
    runouts = cached.runouts[street]
    if not cached.sampled[street]:
        cached.sampled[street] = True
        copy_deal(game, cached.deal)
        table = cached.deal.table
        table.seats = game.table.seats
        table.in_hand = (1 << table.seats) - 1
        table.street = street
        table.board_size = board_size_on(street)
        for i in range(table.board_size):
            table.board[i] = game.runout[i]
        boards = _EARLY_BOARDS if street < TURN else _EVERY_RIVER
        sample_runouts(runouts, cached.deal, boards, int(np.int64(game.dealer.state)))
    find_equities(runouts, game.table.in_hand)
    return float(runouts.equities[seat])


@kernel
def luck_since(street: int, game: Game, seat: int, cached: Record) -> float:
    """The chips that the cards after this street brought a seat, with no action in between."""
    table = game.table
    if table.street == street or not is_in_hand(table, seat):
        return 0.0
    moved = _share_on(table.street, game, seat, cached) - _share_on(street, game, seat, cached)
    return moved * chips_up_to(table, table.committed[seat])
