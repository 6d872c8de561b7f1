"""Nash averaging (Balduzzi, Tuyls, Pérolat and Graepel, "Re-evaluating Evaluation", 2018).

`gaps[i, j]` is what agent i wins from agent j, so `gaps` is antisymmetric. An equilibrium is a mix
of agents from which no agent wins. An agent's Nash average is what it wins from that mix.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.util.arrays import Floats

_ROUNDING = 1e-9  # as a share of the largest gap


def equilibrium(gaps: Floats) -> Floats:
    """The weights of the equilibrium with the most entropy, which treats copies alike."""
    if (winners := _beats_all(gaps)).any():
        return winners.astype(float)
    from scipy import linalg, optimize, special

    gaps = gaps / (np.abs(gaps).max() or 1)
    weights = _widest_equilibrium(gaps)
    used = weights > -gaps @ weights
    weights = np.where(used, weights, 0)
    # Every equilibrium draws with the agents that are used, which leaves these ways to move.
    draws = np.vstack([gaps[used][:, used], np.ones(used.sum())])
    moves = linalg.null_space(draws, _ROUNDING)
    if moves.size:
        start = weights[used]
        limits = np.vstack([np.eye(len(start)), -gaps[~used][:, used]])
        found = optimize.minimize(
            lambda step: -special.entr((start + moves @ step).clip(0)).sum(),
            np.zeros(moves.shape[1]),
            method="SLSQP",
            constraints=optimize.LinearConstraint(limits @ moves, -limits @ start),
            tol=1e-14,
        )
        weights[used] = (start + moves @ found.x).clip(0)
    return weights


def nash_averages(gaps: Floats, weights: Floats) -> Floats:
    """The agents of the equilibrium get exactly zero, so that rounding does not order them."""
    return np.where(weights > 0, 0.0, np.minimum(gaps @ weights, 0))


def nash_bounds(gaps: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Limits on each Nash average that hold if every true gap is within `reach` of `gaps`.

    A small change in a gap can move the equilibrium far, so no standard error describes it. But
    the true equilibrium is among the mixes from which nobody wins even at the least gaps.
    """
    least = gaps - reach
    if (winners := _beats_all(least)).any():
        return least @ winners, (gaps + reach) @ winners
    if (least <= 0).all():  # which rules out no mix, and so needs no solver
        return least.min(axis=1), np.zeros(len(gaps))
    low = [_least_over_mixes(row, least).fun for row in least]
    high = [-_least_over_mixes(-row, least).fun for row in gaps + reach]
    return np.minimum(low, 0), np.minimum(high, 0)


def _beats_all(gaps: Floats) -> NDArray[np.bool_]:
    """Such an agent is the only equilibrium, which spares a short run the import of a solver."""
    return np.asarray((gaps > 0).sum(axis=1) == len(gaps) - 1)


def _least_over_mixes(costs: Floats, gaps: Floats) -> Any:
    from scipy import optimize

    count = len(gaps)
    return optimize.linprog(costs, gaps, np.zeros(count), np.ones((1, count)), [1])


def _widest_equilibrium(gaps: Floats) -> Floats:
    """One in which each agent has weight or else loses. There always is one (Tucker, 1956)."""
    from scipy import optimize

    count = len(gaps)
    # The last unknown is the least, over the agents, of weight plus loss.
    nobody_wins = np.column_stack([gaps, np.zeros(count)])
    weighs_or_loses = np.column_stack([gaps - np.eye(count), np.ones(count)])
    found = optimize.linprog(
        np.append(np.zeros(count), -1),
        np.vstack([nobody_wins, weighs_or_loses]),
        np.zeros(2 * count),
        [np.append(np.ones(count), 0)],
        [1],
    )
    return np.asarray(found.x[:count])
