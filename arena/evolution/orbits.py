"""Following many populations at once, as one system for SciPy's solver."""

from typing import Any

import numpy as np

from arena.evolution.game import Games
from arena.util.arrays import Flags, Floats, Ints

_FIRST_STEP = 4.0  # from its own guess, the solver takes several steps to get up to speed


def _solve(
    games: Games,
    logs: Floats,
    game: Ints,
    pace: Floats,
    times: Floats,
    precision: float,
    first_step: float | None = None,
) -> Any:
    from scipy.integrate import solve_ivp

    pace = pace.repeat(games.strategies)

    def rates(_: float, flat: Floats) -> Floats:
        growth = games.growth(flat.reshape(logs.shape), game).ravel()
        growth *= pace
        return growth

    # The solver bounds the root mean square error, in which one orbit of many could hide.
    tolerance = precision / len(logs) ** 0.25
    options = {"t_eval": times, "first_step": first_step, "atol": tolerance, "rtol": 1e-6}
    return solve_ivp(rates, (0, times[-1]), logs.ravel(), **options)


def advance(games: Games, logs: Floats, game: Ints, span: float) -> tuple[Floats, int]:
    """The states after `span` units of each game's own time scale, and the evaluations it took.

    A negative span runs time backwards.
    """
    pace = np.sign(span) / games.scale[game]
    first_step = min(abs(span), _FIRST_STEP)
    solution = _solve(games, logs, game, pace, np.array([abs(span)]), 1e-3, first_step)
    return solution.y.reshape(logs.shape), solution.nfev


def trajectories(games: Games, starts: Floats, times: Floats, game: Ints | None = None) -> Floats:
    """[start, time, strategy]: the shares at the given times, by default in the first game."""
    game = np.zeros(len(starts), np.int64) if game is None else game
    solution = _solve(games, np.log(starts), game, np.ones(len(starts)), times, precision=1e-4)
    return games.shares(solution.y.reshape(*starts.shape, -1).transpose(0, 2, 1))


def at_rest(games: Games, logs: Floats, game: Ints) -> Flags:
    """Whether nothing moves, and no rare strategy is on its way back."""
    growth = games.growth(logs, game) / games.scale[game, None]
    still = (np.abs(games.shares(logs) * growth) < 1e-5) & (growth < 1e-4)
    return np.asarray(still.all(axis=1))
