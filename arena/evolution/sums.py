"""From labelled hands to a payoff table with standard errors and bootstrap draws."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.evolution import gaps
from arena.evolution.table import EXACT, MEASURED, MISSING, THIN, PayoffTable, all_profiles
from arena.stats.intervals import t_quantile
from arena.util.arrays import Floats, Ints
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.jit.kernels import kernel

# Blocks are dealt in turn to a fixed number of piles, which are then the units that are
# resampled, so memory does not grow with the log. The numbers are prime so that a pile does not
# keep step with the button.
PILES = (1021, 251, 61)
_MAX_CELLS = 10**7

BLOCK_HANDS = 100  # in a run
MIN_BLOCKS = 3  # runs, for a row to count as measured
_POOLED_BLOCKS = 10  # the weight that the whole table's variance has in a row's


@kernel
def _add(
    offsets: NDArray[Any],
    labels: Ints,
    payoffs: Floats,
    piles: Ints,
    steps: Ints,
    row_of_rank: Ints,
    hands: Floats,
    sums: Floats,
) -> None:
    seated = np.empty(MAX_SEATS, np.int64)
    for hand in range(len(piles)):
        if piles[hand] < 0:
            continue
        first, size = offsets[hand], offsets[hand + 1] - offsets[hand]
        for seat in range(size):
            place = seat
            while place > 0 and seated[place - 1] > labels[first + seat]:
                seated[place] = seated[place - 1]
                place -= 1
            seated[place] = labels[first + seat]
        rank = 0
        for place in range(size):
            rank += steps[place, seated[place]]
        row = row_of_rank[size, rank]
        hands[piles[hand], row] += 1
        for seat in range(first, first + size):
            sums[piles[hand], row, labels[seat]] += payoffs[seat]


def _lift(profiles: Ints, hands: Floats, errors: Floats) -> Floats:
    """By how much to raise each row's errors toward those that the whole table implies.

    Rare big pots hold most of the variance, and a short row that has seen none looks precise.
    """
    contrasts = np.maximum((profiles > 0).sum(axis=1) - 1, 1)
    variance = np.nan_to_num((profiles * errors**2).sum(axis=1)) * hands / contrasts
    known = (variance > 1e-12) & ((profiles > 0).sum(axis=1) > 1)
    lift = np.ones(len(hands))
    if known.any():
        own, weight = variance[known], hands[known] / BLOCK_HANDS
        pooled = np.average(own, weights=weight)
        blend = (weight * own + _POOLED_BLOCKS * pooled) / (weight + _POOLED_BLOCKS)
        lift[known] = np.sqrt(np.maximum(blend / own, 1))
    return lift


class PayoffSums:
    """What each strategy won at each mix of players, pile by pile."""

    def __init__(self, strategies: tuple[str, ...], population: Ints, sizes: Sequence[int]) -> None:
        self._strategies, self._population = strategies, population
        self._profiles = profiles = all_profiles(population, sizes)
        # A sorted list of labels has a rank in the combinatorial number system.
        labels = np.arange(len(strategies))
        self._steps = np.array(
            [[math.comb(k + place, place + 1) for k in labels] for place in range(MAX_SEATS)]
        )
        seated = [labels.repeat(profile) for profile in profiles]
        ranks = [self._steps[np.arange(len(table)), table].sum() for table in seated]
        self._row_of_rank = np.zeros((MAX_SEATS + 1, max(ranks) + 1), np.int64)
        self._row_of_rank[profiles.sum(axis=1), ranks] = np.arange(len(profiles))
        piles = next((count for count in PILES if count * profiles.size <= _MAX_CELLS), PILES[-1])
        self._hands = np.zeros((piles, len(profiles)))
        self._sums = np.zeros((piles, *profiles.shape))

    def add(self, offsets: Ints, labels: Ints, payoffs: Floats, blocks: Ints) -> None:
        """`labels` and `payoffs` are by seat. A hand whose block is negative is left out."""
        piles = np.where(blocks < 0, -1, blocks % len(self._hands))
        totals = self._hands, self._sums
        _add(offsets, labels, payoffs, piles, self._steps, self._row_of_rank, *totals)

    def table(
        self, zero_sum: bool, min_hands: int, runs: bool, draws: int, seed: int
    ) -> PayoffTable:
        """`runs` says that blocks are runs of hands among many players, and not a tournament's
        samples. There are no draws if a measured row is one sample, whose error nothing shows."""
        profiles, present = self._profiles, self._profiles > 0
        hands, blocks = self._hands.sum(axis=0), (self._hands > 0).sum(axis=0)
        means = self._sums / np.maximum(profiles, 1)
        exact = zero_sum & (present.sum(axis=1) == 1)
        means[:, exact] = 0
        seen = np.maximum(hands, 1)[:, None]
        payoffs = means.sum(axis=0) / seen
        residuals = means - self._hands[:, :, None] * payoffs
        freedom = np.where(blocks > 1, blocks - 1, np.nan)
        errors = np.sqrt((residuals**2).sum(axis=0) * (blocks / freedom)[:, None]) / seen
        errors[exact] = 0
        if runs:
            lift = _lift(profiles, hands, errors)[:, None]
            errors, residuals, freedom = errors * lift, residuals * lift, freedom + _POOLED_BLOCKS
        thin = (hands < min_hands) | (runs & (blocks < MIN_BLOCKS))
        status = np.select([exact, hands == 0, thin], [EXACT, MISSING, THIN], MEASURED)
        table = PayoffTable(
            self._strategies,
            self._population,
            profiles,
            payoffs,
            status,
            hands.astype(np.int64),
            np.where(present, errors, np.nan),
            np.where(present & (hands > 0)[:, None], payoffs, np.nan),
        )
        if draws and (blocks[status == MEASURED] > 1).all():
            shifts = self._shifts(residuals, blocks, np.nan_to_num(freedom, nan=1), draws, seed)
            table = replace(table, draws=payoffs + shifts)
        table = gaps.fill(table, zero_sum, seed)
        modelled = np.isin(status, (THIN, MISSING))[:, None]
        spread = table.draws.std(axis=0) if table.draws is not None and draws > 1 else np.nan
        return replace(table, errors=np.where(present, np.where(modelled, spread, errors), np.nan))

    def _shifts(
        self, residuals: Floats, blocks: Ints, freedom: Floats, draws: int, seed: int
    ) -> Floats:
        """How far each draw moves each payoff.

        This is the Bayesian bootstrap (Rubin, 1981): every pile gets a random weight, so no row
        ever comes up empty. Like any bootstrap it is too narrow for few samples, and is widened
        to Student's t.
        """
        weights = np.random.default_rng(seed).exponential(size=(draws, len(residuals)))
        hands = np.maximum(weights @ self._hands, 1e-12)
        shifts = np.tensordot(weights, residuals, 1) / hands[:, :, None]
        n = np.maximum(blocks, 2)
        widening = np.sqrt((n + 1) / (n - 1)) * t_quantile(freedom) / t_quantile(np.inf)
        return np.asarray(shifts * widening[:, None])
