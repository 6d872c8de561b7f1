"""Games as fitness in the shares, and the replicator dynamics that it drives."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from arena.evolution.polynomial import Polynomial
from arena.util.arrays import Floats, Ints

EXTINCT = -60.0  # a log share that counts as none; products of smaller ones would be denormal


@dataclass(frozen=True)
class Games:
    """Games of one shape, such as the draws of a bootstrap, to be solved side by side.

    A state is a row of log shares, and `game` says which game each row belongs to. In logs no
    step can leave the simplex, and a strategy can come back from any depth.
    """

    factors: Ints  # [term, place]: the strategies whose shares a term multiplies
    weights: Floats  # [game, strategy, term]
    population: Ints  # of each strategy
    tau: float = 0.0  # 0 is selection alone

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, which: slice) -> "Games":
        return replace(self, weights=self.weights[which])

    @property
    def strategies(self) -> int:
        return len(self.population)

    @functools.cached_property
    def same_population(self) -> Floats:
        """1 where two strategies share a population, so a product with it sums within each."""
        return np.asarray(np.equal.outer(self.population, self.population), float)

    @functools.cached_property
    def scale(self) -> Floats:
        """Each game's typical difference in fitness, which tolerances are measured against."""
        logs = np.tile(np.log(self.spread(16)), (len(self), 1))
        growth = self.growth(logs, np.repeat(np.arange(len(self)), 16))
        typical = np.sqrt((growth.reshape(len(self), -1) ** 2).mean(axis=1))
        rounding = 1e-12 * np.abs(self.weights).max(axis=(1, 2))
        return np.asarray(np.where(typical > rounding, typical, np.maximum(1.0, 1e12 * rounding)))

    def normalised(self, amounts: Floats) -> Floats:
        return np.asarray(amounts / (amounts @ self.same_population))

    def shares(self, logs: Floats) -> Floats:
        # In place, here and in `growth`: new arrays of this size cost more than the arithmetic.
        shares: Floats = np.clip(logs, EXTINCT, 1.0)
        np.exp(shares, out=shares)
        shares /= shares @ self.same_population
        return shares

    def spread(self, count: int, seed: int = 0) -> Floats:
        """Mixes that cover the simplex evenly by volume: a Kronecker lattice, shifted at random."""
        # A population of k strategies takes k - 1 cuts of the unit interval.
        sizes = np.bincount(self.population)
        cuts = self.strategies - len(sizes)
        root = np.abs(np.roots([1, *[0] * (cuts - 1), -1, -1])).max()
        steps = root ** -np.arange(1.0, cuts + 1)
        if cuts == 1:
            steps[0] = 1 / count
        cube = (np.random.default_rng(seed).random(cuts) + np.outer(np.arange(count), steps)) % 1
        parts = np.split(cube, np.cumsum(sizes - 1)[:-1], axis=1)
        gaps = [np.diff(np.sort(part), prepend=0.0, append=1.0) for part in parts]
        return np.asarray(np.maximum(np.hstack(gaps), 1e-9))

    def fitness(self, shares: Floats, game: Ints) -> Floats:
        return self._polynomial.values(shares, game)

    def fitness_and_slopes(self, shares: Floats, game: Ints) -> tuple[Floats, Floats]:
        """Also [point, i, j]: how i's fitness changes with the log of j's share."""
        return self.fitness(shares, game), self._polynomial.slopes(shares, game)

    @functools.cached_property
    def _polynomial(self) -> Polynomial:
        return Polynomial(self.factors, self.weights)

    def growth(self, logs: Floats, game: Ints) -> Floats:
        """The rate of change of each log share.

        These are equations 1 to 3 of Ponsen, Tuyls, Kaisers and Ramon (2008) when tau is 0, and
        otherwise 6 and 7 with the learning rate set to tau, which changes the clock and not the
        paths.
        """
        shares = self.shares(logs)
        fitness = self.fitness(shares, game)
        if self.tau:
            fitness -= self.tau * logs  # mutation favours the rare
        shares *= fitness
        fitness -= shares @ self.same_population
        return fitness

    def population_mean(self, values: Floats, shares: Floats) -> Floats:
        """For each strategy, the mean of `values` over its own population."""
        return np.asarray((shares * values) @ self.same_population)
