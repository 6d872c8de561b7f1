"""Judging each basic strategy in each cell: successful, unsuccessful or mixed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.training.bou.rollouts import Decisions

LABELS = ("successful", "unsuccessful", "mixed")
SUCCESSFUL, UNSUCCESSFUL, MIXED = range(3)

_Z = 1.96
_FEWEST_DEALS = 30  # below this a normal interval cannot be trusted with poker's outcomes


class Verdicts(NamedTuple):
    decisions: NDArray[np.int64]  # by cell
    means: NDArray[np.float64]  # by cell and strategy, in big blinds
    labels: NDArray[np.int64]  # by cell and strategy
    best: NDArray[np.int64]  # by cell; the best overall where a cell has too few deals

    @property
    def settled(self) -> NDArray[Any]:
        """The cells in which some strategy is successful."""
        return np.asarray((self.labels == SUCCESSFUL).any(axis=1))

    @property
    def coverage(self) -> float:
        return float(self.decisions[self.settled].sum() / self.decisions.sum())


def totals_by(groups: NDArray[Any], values: NDArray[Any], size: int) -> NDArray[np.float64]:
    return np.stack([np.bincount(groups, column, size) for column in values.T], axis=1)


def judge(decisions: Decisions, cells: NDArray[np.int64], size: int, tolerance: float) -> Verdicts:
    """Compare the strategies in pairs, on the same decisions, with errors clustered by deal.

    A strategy is successful where it surely trails no other by more than `tolerance` big blinds,
    and unsuccessful where it surely trails one by more.
    """
    counts = np.bincount(cells, minlength=size)
    means = totals_by(cells, decisions.outcomes, size) / np.maximum(counts, 1)[:, None]
    keys, groups = np.unique(decisions.deals * size + cells, return_inverse=True)
    residuals = totals_by(groups, decisions.outcomes - means[cells], len(keys))
    owners, strategies = keys % size, means.shape[1]
    gaps = (residuals[:, :, None] - residuals[:, None, :]).reshape(len(keys), -1)
    spread = np.sqrt(totals_by(owners, gaps**2, size)) / np.maximum(counts, 1)[:, None]
    margins = _Z * spread.reshape(size, strategies, strategies)
    leads = means[:, :, None] - means[:, None, :]
    labels = np.full(means.shape, MIXED)
    labels[(leads - margins >= -tolerance).all(axis=2)] = SUCCESSFUL
    labels[(leads + margins < -tolerance).any(axis=2)] = UNSUCCESSFUL
    thin = np.bincount(owners, minlength=size) < _FEWEST_DEALS
    labels[thin] = MIXED
    best = np.where(thin, decisions.outcomes.mean(axis=0).argmax(), means.argmax(axis=1))
    return Verdicts(counts, means, labels, best)


def purity(decisions: Decisions, cells: NDArray[np.int64], verdicts: Verdicts) -> float:
    """How much of what hindsight gains over a random strategy is had with one strategy a cell."""
    gains = decisions.outcomes - decisions.outcomes.mean(axis=1, keepdims=True)
    hindsight = gains.max(axis=1).sum()
    chosen = gains[np.arange(len(cells)), verdicts.best[cells]].sum()
    return float(chosen / hindsight) if hindsight > 0 else 1.0
