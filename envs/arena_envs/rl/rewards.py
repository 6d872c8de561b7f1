"""What a finished hand pays each seat."""

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.all_in import is_all_in, pay_at_equity
from arena_envs.engine.state import Game
from arena_envs.jit.hints import short_range
from arena_envs.jit.kernels import kernel

_PREFLOP_BOARDS = 256  # they leave a sixteenth of the luck, and the exact sum takes a millisecond


@kernel
def add_rewards(game: Game, all_in_equity: bool, totals: NDArray[np.float64]) -> None:
    """Add each seat's result in big blinds."""
    table = game.table
    if all_in_equity and is_all_in(table):
        _add_equities(game, totals)
        return
    for seat in short_range(table.seats):
        totals[seat] += table.net[seat] / table.big_blind


@kernel
def _add_equities(game: Game, totals: NDArray[np.float64]) -> None:
    table = game.table
    nets = np.empty(table.seats)
    pay_at_equity(game, _PREFLOP_BOARDS, game.dealer, nets)
    for seat in range(table.seats):
        totals[seat] += nets[seat] / table.big_blind
