"""The classifier two-sample test (Lopez-Paz and Oquab, 2017), and the features that differ most."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import ks_2samp, rankdata
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from arena.stats.intervals import t_quantile

LEAST_ROWS, LEAST_GROUPS = 40, 4  # on each side
_FOLDS = 2
_TREES, _LEARNING_RATE = 60, 0.15
_ROWS_PER_LEAF = 30  # so that a few hundred players get small trees
_MOST_LEAVES = 31
_NOISE = 1.95  # the scaled Kolmogorov-Smirnov distance that chance passes once in a thousand
_REDUNDANT = 0.6  # the rank correlation from which two features say the same


class Side(NamedTuple):
    """Rows of features. Those of one group are related, so they stay together in any split."""

    features: pd.DataFrame
    groups: NDArray[np.int64]

    def where(self, keep: NDArray[np.bool_]) -> "Side":
        return Side(self.features[keep], self.groups[keep])

    def split(self, parts: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """For each row a number below `parts`, with the groups dealt evenly and at random."""
        names, groups = np.unique(self.groups, return_inverse=True)
        return np.asarray(rng.permutation(len(names))[groups] % parts)

    def halves(self, rng: np.random.Generator) -> tuple["Side", "Side"]:
        half = self.split(2, rng)
        return self.where(half == 0), self.where(half == 1)

    @property
    def is_enough(self) -> bool:
        return len(self.groups) >= LEAST_ROWS and len(np.unique(self.groups)) >= LEAST_GROUPS


class Auc(NamedTuple):
    auc: float
    low: float
    high: float


def held_out_auc(first: Side, second: Side, rng: np.random.Generator) -> Auc:
    """Each row is scored by gradient-boosted trees that never saw its group.

    The interval is DeLong's, with groups as the samples (Obuchowski, 1997).
    """
    features = pd.concat([first.features, second.features]).to_numpy(np.float32)
    is_second = np.arange(len(features)) >= len(first.groups)
    folds = np.append(first.split(_FOLDS, rng), second.split(_FOLDS, rng))
    placements = np.zeros(len(features))
    for fold in range(_FOLDS):
        tested = folds == fold
        scores = _scores(features[~tested], is_second[~tested], features[tested])
        placements[tested] = _placements(scores, is_second[tested])

    auc = float(placements[is_second].mean() + placements[~is_second].mean()) / 2
    variance, samples = 0.0, []
    for side, own in ((first, placements[~is_second]), (second, placements[is_second])):
        errors = pd.Series(own - own.mean()).groupby(side.groups).sum() / len(own)
        variance += (errors**2).sum() * len(errors) / (len(errors) - 1)
        samples.append(len(errors))
    # Each fold's rows also train the other's trees, so the folds' errors may move as one.
    reach = float(t_quantile(min(samples) - 1) * np.sqrt(_FOLDS * variance))
    return Auc(auc, max(auc - reach, 0.0), min(auc + reach, 1.0))


def _scores(features: NDArray[Any], labels: NDArray[np.bool_], tested: NDArray[Any]) -> Any:
    seen = ~np.isnan(features).all(axis=0)
    trees = HistGradientBoostingClassifier(
        learning_rate=_LEARNING_RATE,
        max_iter=_TREES,
        max_leaf_nodes=int(np.clip(len(labels) // (4 * _ROWS_PER_LEAF), 4, _MOST_LEAVES)),
        min_samples_leaf=min(_ROWS_PER_LEAF, len(labels) // 8),
        early_stopping=False,
        random_state=0,
    )
    with threadpool_limits(1):  # more gain little, and stall on a busy machine
        return trees.fit(features[:, seen], labels).decision_function(tested[:, seen])


def _placements(scores: NDArray[np.float64], is_second: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each row, the share of the other side's rows that it is rightly ranked against."""
    placements: NDArray[np.float64] = rankdata(scores)
    for side in (is_second, ~is_second):
        placements[side] = (placements[side] - rankdata(scores[side])) / (~side).sum()
    return np.where(is_second, placements, 1 - placements)


def telling_features(first: pd.DataFrame, second: pd.DataFrame, most: int) -> list[str]:
    """Those whose distributions most surely differ, without any that repeats an earlier one."""
    evidence = {}
    for name in first:
        ours, theirs = first[name].dropna(), second[name].dropna()
        if min(len(ours), len(theirs)) > 1:
            size = len(ours) * len(theirs) / (len(ours) + len(theirs))
            evidence[name] = ks_2samp(ours, theirs, method="asymp").statistic * np.sqrt(size)
    ranked = sorted(
        (name for name in evidence if evidence[name] > _NOISE), key=evidence.__getitem__
    )
    related = pd.concat([first[ranked], second[ranked]]).rank().corr().abs() >= _REDUNDANT
    chosen: list[str] = []
    for name in reversed(ranked):
        if not related.loc[name, chosen].any():
            chosen.append(name)
    return chosen[:most]
