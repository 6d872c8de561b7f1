"""What is done about rows that are thin or missing, and when there are too many of them."""

import itertools
from dataclasses import replace

import numpy as np

from arena.evolution.table import MEASURED, MISSING, THIN, PayoffTable
from arena.util.arrays import Floats

MIN_MEASURED = 0.25  # of the rows in which strategies meet


def _design(table: PayoffTable, zero_sum: bool) -> Floats:
    """[cell, pair]: a payoff is the mean, over the opponents, of what one strategy wins from
    another. The cells are those of `np.nonzero(table.profiles)`."""
    row, own = np.nonzero(table.profiles)
    cells, count = np.arange(len(row)), len(table.strategies)
    opponents = table.profiles[row].astype(float)
    opponents[cells, own] -= 1
    design = np.zeros((len(row), count, count))
    design[cells, own] = opponents / opponents.sum(axis=1, keepdims=True)
    if zero_sum:
        design = np.triu(design - design.transpose(0, 2, 1))
    by_pair = design.reshape(len(row), -1)
    return by_pair[:, by_pair.any(axis=0)]


def fill(table: PayoffTable, zero_sum: bool, seed: int = 0) -> PayoffTable:
    """Give thin and missing rows the payoffs of a pairwise model fitted to all the rows.

    They are NaN if the rows do not determine the model.
    """
    row, own = np.nonzero(table.profiles)
    unknown = np.isin(table.status, (THIN, MISSING))[row]
    if not unknown.any():
        return table
    design = _design(table, zero_sum)
    hands = (table.status != MISSING) * (1 if table.hands is None else table.hands)
    weight = np.sqrt(table.profiles[row, own] * hands[row])[:, None]
    versions = table.payoffs[None]
    if table.draws is not None:
        versions = np.concatenate([versions, table.draws])
    seen = np.nan_to_num(versions[:, row, own].T)
    pairs, _, rank, _ = np.linalg.lstsq(design * weight, seen * weight)
    versions = versions.copy()
    modelled = (design[unknown] @ pairs).T if rank == design.shape[1] else np.nan
    versions[:, row[unknown], own[unknown]] = modelled
    if table.draws is None:
        return replace(table, payoffs=versions[0])
    misfit = _misfit(table, (seen - design @ pairs) * weight, zero_sum, seed)
    versions[1:, row[unknown], own[unknown]] += misfit[:, row[unknown], own[unknown]]
    return replace(table, payoffs=versions[0], draws=versions[1:])


def _misfit(table: PayoffTable, residuals: Floats, zero_sum: bool, seed: int) -> Floats:
    """[draw, row, strategy]: random errors as large as the model's in the rows that we have.

    Without them a modelled row would look surer than a measured one. The weighted residuals are
    [cell, version], the estimate first; what sampling noise explains of them is not the model's.
    """
    assert table.hands is not None
    squares = (residuals[:, 1:] ** 2).sum(axis=0)
    noise = ((residuals[:, 1:] - residuals[:, :1]) ** 2).sum(axis=0).mean()
    freedom = table.hands @ ((table.profiles > 0).sum(axis=1) - zero_sum)
    variance = np.maximum(squares - 2 * noise, 0) / max(freedom, 1)  # a draw has the noise twice
    errors = np.random.default_rng([seed, 1]).normal(size=(len(variance), *table.profiles.shape))
    errors *= np.sqrt(variance[:, None, None] / np.maximum(table.profiles, 1))
    if zero_sum:
        errors -= ((errors * table.profiles).sum(axis=2) / table.seats)[:, :, None]
    return errors


def shortfall(table: PayoffTable, min_hands: int) -> list[str]:
    """What the table lacks before its dynamics mean anything; nothing if it is enough."""
    names, present = table.strategies, table.profiles > 0
    if table.hands is not None:
        if not table.hands.any():
            return ["no hand is left in which every player has a label"]
        against = (table.hands * table.mixed) @ present
        if scarce := np.flatnonzero(against < min_hands).tolist():
            return [
                f"{names[i]} meets other strategies in {against[i]:,} hands, and needs {min_hands}"
                for i in scarce
            ]
    lacking = []
    measured, weights = (table.status == MEASURED)[table.mixed], table.size_weights[table.mixed]
    if np.average(measured, weights=weights) < MIN_MEASURED:
        lacking.append(
            f"only {measured.sum()} of the {len(measured)} rows in which strategies meet are "
            "measured, and a quarter must be"
        )
    for i, j in itertools.combinations(range(len(names)), 2):
        both = present[:, i] & present[:, j]
        if table.hands is not None and both.any() and (met := table.hands[both].sum()) < min_hands:
            lacking.append(f"{names[i]} meets {names[j]} in {met:,} hands, and needs {min_hands}")
    if not lacking and np.isnan(table.payoffs).any():
        absent = table.profiles[np.isnan(table.payoffs).any(axis=1)]
        example = ", ".join(f"{n} {name}" for n, name in zip(absent[0], names, strict=True) if n)
        more = f", or for {len(absent) - 1} more" if len(absent) > 1 else ""
        lacking.append(f"the other rows cannot stand in for the row of {example}{more}")
    return lacking if len(lacking) <= 5 else [*lacking[:4], f"{len(lacking) - 4} more pairs do too"]
