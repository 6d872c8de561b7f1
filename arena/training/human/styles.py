"""The styles of a log's players while they are fitted.

A named player's style is uncertain: a Gaussian, fitted by variational inference (Kingma and
Welling, 2014). Its prior is a unit Gaussian around a mean that depends on the pool and on how
much they play, since regulars differ from visitors.

One hand says almost nothing of a style. So each anonymous seat is played by one of a pool's
stand-ins, whose styles are given and only move together. It changes stand-in by the Metropolis
rule, which makes the fit one of the mixture, and not of an average player.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.schema import ANONYMOUS
from arena.training.human.adam import Adam
from arena.training.human.gradient import Floats
from arena_agents.human.network import STYLE_SIZE

STAND_INS = 300

_RATE = 0.05
_SHIFT_RATE = 0.01
_FIRST_SPREAD = 0.5


class Styles:
    """A row for each named player who has a decision, and then for each pool's stand-ins."""

    def __init__(self, seats: NDArray[Any], stand_ins: Floats, rng: np.random.Generator) -> None:
        self._rng, self._stand_ins, self._seats = rng, stand_ins, len(seats)
        is_named = seats["player"] != ANONYMOUS
        named, first_seats, named_rows = np.unique(
            seats["player"][is_named], return_index=True, return_inverse=True
        )
        self._named, pools = len(named), int(seats["pool"].max()) + 1
        self.players = np.append(named, np.full(pools * STAND_INS, ANONYMOUS))
        self.pools = np.append(
            seats["pool"][is_named][first_seats], np.arange(pools).repeat(STAND_INS)
        )
        self.rows = self.any_stand_ins(seats)  # by seat
        self.rows[is_named] = named_rows

        volumes = np.log(np.bincount(named_rows))
        design = np.column_stack([np.eye(pools)[self.pools[: self._named]], volumes])
        self._design = design.astype(np.float32)
        self._regression = np.linalg.pinv(design).astype(np.float32)

        self._means = np.tile(stand_ins.mean(axis=0), (self._named, 1))
        self._log_spreads = np.full_like(self._means, np.log(_FIRST_SPREAD))
        self._shifts = np.zeros((pools, STYLE_SIZE), np.float32)
        self._noise = np.zeros((0, STYLE_SIZE), np.float32)
        self._optimisers = (
            Adam(self._means, _RATE),
            Adam(self._log_spreads, _RATE),
            Adam(self._shifts, _SHIFT_RATE),
        )

    def any_stand_ins(self, seats: NDArray[Any]) -> NDArray[np.int64]:
        """For each seat, the row of a random stand-in of its pool."""
        firsts = self._named + STAND_INS * seats["pool"].astype(np.int64)
        return firsts + self._rng.integers(STAND_INS, size=len(seats))

    def centres(self) -> Floats:
        """The likeliest style of every row."""
        return np.concatenate([self._means, *(self._stand_ins + shift for shift in self._shifts)])

    def sample(self, rows: NDArray[np.int64]) -> Floats:
        """A style for each of these rows."""
        is_named = rows < self._named
        named = rows[is_named]
        noise = self._rng.standard_normal((len(named), STYLE_SIZE), np.float32)
        self._noise = noise * np.exp(self._log_spreads[named])
        pools, members = np.divmod(rows[~is_named] - self._named, STAND_INS)
        styles = np.empty((len(rows), STYLE_SIZE), np.float32)
        styles[is_named] = self._means[named] + self._noise
        styles[~is_named] = self._stand_ins[members] + self._shifts[pools]
        return styles

    def climb(self, rows: NDArray[np.int64], slopes: Floats, pace: float) -> None:
        """Take a step, given the log-likelihood's slopes along the styles last sampled."""
        is_named = rows < self._named
        prior_share = len(rows) / self._seats
        prior_means = self._design @ (self._regression @ self._means)
        along_means = prior_share * (prior_means - self._means)
        along_spreads = prior_share * (1 - np.exp(2 * self._log_spreads))
        along_shifts = np.zeros_like(self._shifts)
        np.add.at(along_means, rows[is_named], slopes[is_named])
        np.add.at(along_spreads, rows[is_named], slopes[is_named] * self._noise)
        np.add.at(along_shifts, self.pools[rows[~is_named]], slopes[~is_named])
        gradients = (along_means, along_spreads, along_shifts)
        for optimiser, gradient in zip(self._optimisers, gradients, strict=True):
            optimiser.climb(gradient, pace)
