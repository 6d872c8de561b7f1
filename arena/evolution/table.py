"""The heuristic payoff table, and the fitness that follows from it.

The table is that of Walsh, Das, Tesauro and Kephart (2002), as Ponsen, Tuyls, Kaisers and Ramon
apply it in "An Evolutionary Game-Theoretic Analysis of Poker Strategies" (2008).
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.evolution.game import Games
from arena.results.findings import UnsuitableDataError
from arena.util.arrays import Flags, Floats, Ints

MAX_STRATEGIES = 32
MAX_ROWS = 10_000

MEASURED = "measured"
EXACT = "exact"  # everyone plays alike in a zero-sum game
THIN = "thin"
MISSING = "missing"


def all_profiles(population: Ints, sizes: Sequence[int]) -> Ints:
    """[row, strategy]: every way to fill tables of these sizes. Two populations send one each."""
    count = len(population)
    if count > MAX_STRATEGIES:
        raise UnsuitableDataError(
            f"{count:,} strategies are more than the limit of {MAX_STRATEGIES}; "
            "choose some with --strategies, or another --scheme"
        )
    if (rows := sum(math.comb(size + count - 1, size) for size in sizes)) > MAX_ROWS:
        raise UnsuitableDataError(
            f"{count} strategies at {max(sizes)} seats make {rows:,} rows, more than the limit of "
            f"{MAX_ROWS:,}; choose some with --strategies, or another --scheme"
        )
    tables = (
        table
        for size in sizes
        for table in itertools.combinations_with_replacement(range(count), size)
        if population[table[-1]] - population[table[0]] == population[-1]
    )
    return np.array([np.bincount(table, minlength=count) for table in tables], np.int64)


@dataclass(frozen=True)
class PayoffTable:
    """One row for every profile. A strategy that is absent from a row has the payoff 0 there."""

    strategies: tuple[str, ...]
    population: Ints  # of each strategy: all 0, or 0s and then 1s
    profiles: Ints  # [row, strategy]: how many play it
    payoffs: Floats  # what each of them gets; NaN where nothing is known
    status: NDArray[np.str_]
    hands: Ints | None = None
    errors: Floats | None = None
    observed: Floats | None = None  # before thin rows were replaced
    draws: Floats | None = None  # [draw, row, strategy]

    @property
    def seats(self) -> Ints:
        return np.asarray(self.profiles.sum(axis=1))

    @property
    def mixed(self) -> Flags:
        return np.asarray((self.profiles > 0).sum(axis=1) > 1)

    @property
    def estimated(self) -> bool:
        """Whether the payoffs were measured from hands, as against given exactly."""
        return self.hands is not None or self.errors is not None

    @property
    def size_weights(self) -> Floats:
        """For each row, the chance that a player sits at a table of its size."""
        seats = self.seats
        if self.hands is None or not self.hands.any():
            return np.full(len(seats), 1 / len(np.unique(seats)))
        dealt = np.bincount(seats, self.hands * seats)
        return np.asarray(dealt[seats] / dealt.sum())

    def where(self, rows: Flags) -> "PayoffTable":
        table = self._with_cells(lambda cells: cells[..., rows, :])
        hands = None if self.hands is None else self.hands[rows]
        return replace(table, status=self.status[rows], hands=hands)

    def among(self, columns: list[int]) -> "PayoffTable":
        """The rows in which only these strategies play."""
        table = self.where(self.profiles[:, columns].sum(axis=1) == self.seats)
        return replace(
            table._with_cells(lambda cells: cells[..., columns]),
            strategies=tuple(self.strategies[index] for index in columns),
            population=self.population[columns],
        )

    def _with_cells(self, change: Callable[[Any], Any]) -> "PayoffTable":
        names = ("profiles", "payoffs", "errors", "observed", "draws")
        fields = {name: getattr(self, name) for name in names}
        return replace(self, **{k: change(v) for k, v in fields.items() if v is not None})

    def games(self, tau: float = 0.0, paper_fitness: bool = False) -> Games:
        """The table's game, followed by one for each bootstrap draw.

        Fitness is a player's expected payoff when the other seats are drawn from the population.
        With `paper_fitness` it is that of Ponsen et al., who draw all the seats and count 0 for a
        strategy that is not among them.
        """
        payoffs = self.payoffs[None]
        if self.draws is not None:
            payoffs = np.concatenate([payoffs, self.draws])
        row, own = np.nonzero(self.profiles)
        drawn = self.profiles[row]
        if not paper_fitness:
            drawn[np.arange(len(row)), own] -= 1
        terms, term = np.unique(drawn, axis=0, return_inverse=True)
        orders = np.array([self._orderings(counts) for counts in terms])
        weights = np.zeros((len(payoffs), len(self.strategies), len(terms)))
        weights[:, own, term] = payoffs[:, row, own] * orders[term] * self.size_weights[row]
        factors = np.full((len(terms), terms.sum(axis=1).max()), len(self.strategies))
        for places, counts in zip(factors, terms, strict=True):
            places[: counts.sum()] = np.repeat(np.arange(len(counts)), counts)
        return Games(factors, weights, self.population, tau)

    def _orderings(self, counts: Ints) -> float:
        if self.population.any():
            return 1.0
        return math.factorial(counts.sum()) / math.prod(map(math.factorial, counts))

    def columns(self) -> dict[str, NDArray[Any]]:
        """As in the CSV file."""

        def each(prefix: str, values: NDArray[Any] | None) -> dict[str, NDArray[Any]]:
            if values is None:
                return {}
            return {f"{prefix}_{name}": values[:, i] for i, name in enumerate(self.strategies)}

        return {
            **each("n", self.profiles),
            **each("u", self.payoffs),
            **each("se", self.errors),
            **each("observed", self.observed),
            **({} if self.hands is None else {"hands": self.hands}),
            "status": self.status,
        }

    def rows(self) -> list[dict[str, Any]]:
        """The CSV file's rows, with None for an empty cell."""
        columns = {name: values.tolist() for name, values in self.columns().items()}
        return [
            {name: None if cell != cell else cell for name, cell in zip(columns, row, strict=True)}
            for row in zip(*columns.values(), strict=True)
        ]
