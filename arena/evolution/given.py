"""Payoff tables that come from a user, as rows or as matrices, and not from a log."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from arena.evolution import gaps
from arena.evolution.table import EXACT, MEASURED, MISSING, THIN, PayoffTable, all_profiles
from arena.util.arrays import Floats, Ints
from arena_envs.errors import InputError

MAX_PAYOFF = 1e12
ROLES = ("first", "second")


def table_of_rows(
    strategies: Sequence[str],
    population: Ints,
    profiles: Ints,
    payoffs: Floats,
    hands: Ints | None = None,
    errors: Floats | None = None,
    statuses: Sequence[str] | None = None,
) -> PayoffTable:
    """Complete a table. A row is missing if it is not given, or has NaN for a strategy in it."""
    every = all_profiles(population, np.unique(profiles.sum(axis=1)).tolist())
    place = {profile.tobytes(): row for row, profile in enumerate(every)}
    rows = np.array([place[profile.tobytes()] for profile in profiles])

    def placed(values: ArrayLike, empty: object) -> np.ndarray:
        full = np.full((len(every), *np.shape(values)[1:]), empty)
        full[rows] = values
        return full

    payoffs = np.where(every > 0, placed(payoffs, np.nan), 0.0)
    known = ~np.isnan(payoffs).any(axis=1)
    # Rounded figures do not cancel exactly.
    totals = (every * payoffs)[known]
    zero_sum = bool((np.abs(totals.sum(axis=1)) <= 0.01 * np.abs(totals).sum(axis=1) + 1e-12).all())
    exact = ~known & zero_sum & known.any() & ((every > 0).sum(axis=1) == 1)
    payoffs[exact] = 0
    table = PayoffTable(
        tuple(strategies),
        population,
        every,
        payoffs,
        np.select([known, exact], [MEASURED, EXACT], MISSING),
        None if hands is None else placed(hands, 0),
        None if errors is None else placed(errors, np.nan),
    )
    table = gaps.fill(table, zero_sum)
    if statuses is None:
        return table
    # A table that we wrote keeps its marks, and the stand-ins that it already has.
    marks = placed(statuses, " " * 8)
    marked = known & np.isin(marks, (THIN, MISSING, EXACT))
    return replace(table, status=np.where(marked, marks, table.status))


def table_of_matrix(matrix: ArrayLike, names: Sequence[str] | None = None) -> PayoffTable:
    """A symmetric game of two players: `matrix[i][j]` is what i gets against j."""
    payoffs = _checked(matrix)
    count = len(payoffs)
    if payoffs.shape[1] != count:
        raise InputError(f"one population needs a square matrix, not {payoffs.shape}")
    population = np.zeros(count, np.int64)
    profiles = all_profiles(population, [2])
    against = profiles @ payoffs.T - payoffs.diagonal()
    return table_of_rows(names or _numbered(count), population, profiles, against)


def table_of_matrices(
    first: ArrayLike,
    second: ArrayLike,
    names: tuple[Sequence[str], Sequence[str]] | None = None,
) -> PayoffTable:
    """Two populations. The rows of each matrix are its own player's strategies."""
    a, b = _checked(first), _checked(second)
    if a.shape != b.shape[::-1]:
        raise InputError(
            f"the second matrix needs a row for each column of the first, and a column for each "
            f"row; they are {a.shape} and {b.shape}"
        )
    names = names or (_numbered(len(a)), _numbered(len(b)))
    strategies = [f"{role}: {name}" for role, own in zip(ROLES, names, strict=True) for name in own]
    population = np.repeat([0, 1], a.shape)
    profiles = all_profiles(population, [2])
    payoffs = np.hstack([profiles[:, len(a) :] @ a.T, profiles[:, : len(a)] @ b.T])
    return table_of_rows(strategies, population, profiles, payoffs)


def _numbered(count: int) -> list[str]:
    return [f"s{number + 1}" for number in range(count)]


def _checked(matrix: ArrayLike) -> Floats:
    try:
        payoffs = np.array(matrix, float)
    except (TypeError, ValueError):
        raise InputError("a payoff matrix needs rows of numbers, all of one length") from None
    if payoffs.ndim != 2 or min(payoffs.shape) < 2:
        raise InputError("a payoff matrix needs at least two rows and two columns")
    if not (np.abs(payoffs) <= MAX_PAYOFF).all():
        raise InputError(f"payoffs must be numbers within ±{MAX_PAYOFF:g}")
    return payoffs
