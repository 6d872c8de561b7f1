"""What the critic is told beside the observation: the cards of the others. The actor never is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.compact import STRENGTH_WIDTH, write_strength
from arena_envs.agent.pocket import draws, strength, strength_on
from arena_envs.cards.equity import sampled_equity
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import RIVER
from arena_envs.engine.state import Game
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

_BOARDS = 64  # for an equity; the critic bears its noise better than the training would its cost
_EQUITY, _AHEAD, _PREFLOP, _SECOND_BEST, _DRAWS = range(5)
_STRENGTH = _DRAWS + 3
HIDDEN_WIDTH = _STRENGTH + STRENGTH_WIDTH


@kernel
def write_hidden_cards(games: NDArray[Any], rows: NDArray[np.float32]) -> None:
    """End each table's row with the equity of the seat to act, and its best rival's hand."""
    for i in range(len(games)):
        game, out = games[i], rows[i, -HIDDEN_WIDTH:]
        table, me = game.table, game.table.to_act
        rival, best, second_best = me, -1.0, 0.0
        for seat in range(table.seats):
            if seat != me and is_in_hand(table, seat):
                theirs = strength(table, game.pockets[seat])
                second_best = max(second_best, min(best, theirs))
                if theirs > best:
                    rival, best = seat, theirs
        out[_EQUITY] = _equity(game)
        out[_AHEAD] = strength(table, game.pockets[me]) > best
        out[_PREFLOP] = strength_on(table, game.pockets[rival], 0)
        out[_SECOND_BEST] = second_best
        found = draws(table, game.pockets[rival])
        for bit in range(3):
            out[_DRAWS + bit] = found >> bit & 1
        write_strength(best, out[_STRENGTH:])


@inline_kernel
def _equity(game: Game) -> float:
    table = game.table
    holes, hand = np.empty((count_bits(table.in_hand), 2), np.int8), 0
    for place in range(table.seats):
        seat = (table.to_act + place) % table.seats
        if is_in_hand(table, seat):
            holes[hand, 0], holes[hand, 1] = (
                game.pockets[seat].cards[0],
                game.pockets[seat].cards[1],
            )
            hand += 1
    boards = 1 if table.street == RIVER else _BOARDS
    return float(
        sampled_equity(holes, table.board[: table.board_size], 0, boards, game.dealer)[0, 0]
    )
