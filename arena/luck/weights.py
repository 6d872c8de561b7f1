"""The weights of the control variates, learnt from the deals already played.

AIVAT gives every correction a weight of 1. But the value function can be wrong about an agent that
it could not ask, so here the weights are a ridge regression that starts at 1. A deal is scored with
the weights from before it was dealt, so it cannot bias itself, even through its other rotations.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.luck.value import VALUE_PARTS
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.state import Game
from arena_envs.jit.hints import short_range, small
from arena_envs.jit.kernels import kernel

Weights: TypeAlias = Any

# There is a control variate for each part of the value at each kind of random event.
_EVENTS = 3
HOLE_CARDS, BOARD_CARDS, ACTIONS = range(_EVENTS)
CORRECTIONS_SHAPE = (_EVENTS, VALUE_PARTS, MAX_SEATS)
_VARIATES = _EVENTS * VALUE_PARTS
_PRIOR_SPREAD = 0.35  # how far from 1 a weight is expected to be
_SWEEPS = 3  # of Gauss-Seidel in a refit, from the last solution
_EARLY_DEALS, _REFIT_EVERY = (
    256,
    16,
)  # there is a refit after each early deal, and then now and then

WEIGHTS = np.dtype(
    [
        ("deal", "u8"),
        ("deals", "i8"),
        ("excess", "f8", (_VARIATES,)),  # each weight, less 1
        # Sums over the rotations of the deal in play, by player, at weights of 1.
        ("results", "f8", (MAX_SEATS,)),
        ("variates", "f8", (MAX_SEATS, _VARIATES)),
        # Sums over finished deals: the two sides of the normal equations, and the noise.
        ("products", "f8", (_VARIATES, _VARIATES)),
        ("targets", "f8", (_VARIATES,)),
        ("leverage", "f8"),
        ("squared_errors", "f8"),  # each times its leverage
    ],
    align=True,
)


@kernel
def _add_deal(weights: Weights, players: int) -> None:
    """Move the deal in play into the sums over finished deals."""
    for player in short_range(players):
        variates = weights.variates[player]
        error = weights.results[player]
        leverage = 0.0
        for i in range(_VARIATES):
            error += weights.excess[i] * variates[i]
            leverage += variates[i] * variates[i]
            weights.targets[i] -= variates[i] * weights.results[player]
            for j in range(_VARIATES):
                weights.products[i, j] += variates[i] * variates[j]
        weights.leverage += leverage
        weights.squared_errors += leverage * error * error
        weights.results[player] = 0.0
        for i in range(_VARIATES):
            variates[i] = 0.0


@kernel
def _refit(weights: Weights, players: int) -> None:
    if weights.squared_errors == 0:
        return
    # Big pots sway the fit most and miss most, so the noise is averaged by leverage.
    ridge = players * weights.squared_errors / weights.leverage / _PRIOR_SPREAD**2
    for _ in range(_SWEEPS):
        for i in range(_VARIATES):
            rest = weights.targets[i]
            for j in range(_VARIATES):
                if j != i:
                    rest -= weights.products[i, j] * weights.excess[j]
            weights.excess[i] = rest / (weights.products[i, i] + ridge)


@kernel
def apply_corrections(
    weights: Weights, game: Game, corrections: NDArray[np.float64], results: NDArray[np.float64]
) -> None:
    """Add a hand's weighted corrections to `results`, by seat, and keep them to learn from."""
    if weights.deal != game.dealer.state:
        weights.deal = game.dealer.state
        _add_deal(weights, game.table.seats)
        weights.deals += 1
        if weights.deals < _EARLY_DEALS or weights.deals % _REFIT_EVERY == 0:
            _refit(weights, game.table.seats)
    for seat in short_range(game.table.seats):
        player = small(game.table.player_ids[seat])
        weights.results[player] += results[seat]
        for i in range(_VARIATES):
            variate = corrections[i // VALUE_PARTS, i % VALUE_PARTS, seat]
            weights.results[player] += variate
            weights.variates[player, i] += variate
            results[seat] += (1 + weights.excess[i]) * variate
