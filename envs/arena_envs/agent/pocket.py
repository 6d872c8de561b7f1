"""What a compiled agent can ask about its own cards and seat."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.holdings import HOLDING_INDEX
from arena_envs.cards.made_hands import draws_of, made_hand_of
from arena_envs.cards.quick_equity import equity_against
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.positions import position_of
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.kernels import inline_kernel


@inline_kernel
def strength_on(table: Table, pocket: Pocket, street: int) -> float:
    """The hand's strength on a street that has been dealt. It is worked out once."""
    street = max(0, min(street, table.street))
    if pocket.strengths[street] < 0:
        pocket.strengths[street] = strength_of(
            pocket.cards[0], pocket.cards[1], table.board, board_size_on(street)
        )
    return float(pocket.strengths[street])


@inline_kernel
def strength(table: Table, pocket: Pocket) -> float:
    """The hand's strength now, from 0 to 1."""
    return strength_on(table, pocket, table.street)


@inline_kernel
def equity(table: Table, pocket: Pocket, weights: NDArray[np.float64]) -> float:
    """What `View.equity` gives against the range with these weights."""
    first, second = _hole(pocket)
    return equity_against(first, second, table.board[: table.board_size], weights)


@inline_kernel
def weight_in(pocket: Pocket, weights: NDArray[np.float64]) -> float:
    """The weight that a range gives the hole cards: 0 if they are not in it."""
    return float(weights[HOLDING_INDEX[pocket.cards[0], pocket.cards[1]]])


@inline_kernel
def made_hand(table: Table, pocket: Pocket) -> int:
    """A number to compare with a MadeHand."""
    first, second = _hole(pocket)
    return made_hand_of(first, second, table.board[: table.board_size])


@inline_kernel
def draws(table: Table, pocket: Pocket) -> int:
    """The sum of the hand's Draws."""
    first, second = _hole(pocket)
    return draws_of(first, second, table.board[: table.board_size])


@inline_kernel
def position(table: Table, seat: int) -> int:
    """A number to compare with a Position."""
    return position_of(seat, table.button, table.seats, table.history[: table.history_size])


@inline_kernel
def _hole(pocket: Pocket) -> tuple[Any, Any]:
    """As wide as Python's integers, so that both callers share one compiled kernel."""
    return np.int64(pocket.cards[0]), np.int64(pocket.cards[1])
