"""How far to trust each kind of correction, learnt from the deals already played.

The value function can be wrong about an agent that it could not ask. Each kind of correction is
therefore scaled by a weight, a ridge regression that starts at 1. A deal is scored with the weights
from before it was dealt, so it cannot bias itself, even through its other rotations.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel

Trust: TypeAlias = Any

# Corrections come from three kinds of event. Each has a check-down part and an allowance part.
HOLE_CARDS, BOARD_CARDS, DICE = range(3)
CORRECTIONS_SHAPE = (3, 2, MAX_SEATS)
_KINDS = 6
_PRIOR_SPREAD = 0.35  # how far from 1 a weight is expected to be

TRUST = np.dtype(
    [
        ("deal", "u8"),
        ("changes", "f8", (_KINDS,)),  # each weight, less 1
        # Sums over the rotations of the deal in play, by player, at weights of 1.
        ("results", "f8", (MAX_SEATS,)),
        ("terms", "f8", (MAX_SEATS, _KINDS)),
        # Sums over finished deals.
        ("products", "f8", (_KINDS, _KINDS)),
        ("targets", "f8", (_KINDS,)),
        ("leverage", "f8"),
        ("misses", "f8"),
    ],
    align=True,
)


@kernel
def _learn(trust: Trust, players: int) -> None:
    for player in range(players):
        terms, miss, leverage = trust.terms[player], trust.results[player], 0.0
        for i in range(_KINDS):
            miss += trust.changes[i] * terms[i]
            leverage += terms[i] * terms[i]
            trust.targets[i] -= terms[i] * trust.results[player]
            for j in range(_KINDS):
                trust.products[i, j] += terms[i] * terms[j]
        trust.leverage += leverage
        trust.misses += leverage * miss * miss
        trust.results[player] = 0.0
        for i in range(_KINDS):
            terms[i] = 0.0
    if trust.misses == 0:
        return
    # Big pots sway the fit most and miss most, so the noise is averaged by leverage.
    ridge = players * trust.misses / trust.leverage / _PRIOR_SPREAD**2
    for _ in range(3):  # Gauss-Seidel, from the last solution
        for i in range(_KINDS):
            rest = trust.targets[i]
            for j in range(_KINDS):
                rest -= trust.products[i, j] * trust.changes[j] * (j != i)
            trust.changes[i] = rest / (trust.products[i, i] + ridge)


@kernel
def apply_corrections(
    trust: Trust, game: Game, corrections: NDArray[np.float64], results: NDArray[np.float64]
) -> None:
    """Add a hand's weighted corrections to `results`, by seat, and keep them to learn from."""
    if trust.deal != game.dealer.state:
        trust.deal = game.dealer.state
        _learn(trust, game.table.seats)
    for seat in range(game.table.seats):
        player = game.table.player_ids[seat]
        trust.results[player] += results[seat]
        for i in range(_KINDS):
            term = corrections[i >> 1, i & 1, seat]
            trust.results[player] += term
            trust.terms[player, i] += term
            results[seat] += (1 + trust.changes[i]) * term
