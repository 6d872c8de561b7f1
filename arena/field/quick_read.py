"""Predicting a player's long-run statistics from the hands seen so far.

Each statistic is first shrunk towards the field. A ridge regression then corrects that from all
the other statistics: a stranger who limps and sits short also tends to call down. The correction
fades with the shrinkage, so a well-known player's read is their own record.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.field.census import BLOCK_HANDS, BLOCKS, NAMES, Census
from arena.stats.shrinkage import tune_shrinkage
from arena.util.arrays import Floats, divide

FEWEST_PLAYERS = 50  # with a long run, to learn from

# Lengths of the runs of hands to learn from, in blocks, and how many to take from one player.
_WINDOWS = ((1, 4), (3, 13), (10, 4), (30, 1))
_FEWEST_OTHER_HANDS = 100
_PENALTIES = np.geomspace(3e-3, 30, 9)
_FOLDS = 3
_CENTRES = 48
_AXES = 6
_SETTLED = 20  # opportunities at which a later rate counts half


@dataclass(frozen=True)
class _Lessons:
    """Runs of hands, each beside the same player's rates in all their other hands."""

    player: NDArray[np.int64]
    done: Floats
    opportunities: Floats
    later: Floats
    importance: Floats


def _lessons(census: Census, chosen: NDArray[np.int64]) -> _Lessons:
    hands = census.hands[census.followed[chosen]]
    runs = [
        (player, start, start + size)
        for player, total in zip(chosen, hands, strict=True)
        for size, most in _WINDOWS
        for start in range(0, min(size * most, BLOCKS - size + 1), size)
        if total >= max(start + size, size + _FEWEST_OTHER_HANDS // BLOCK_HANDS) * BLOCK_HANDS
    ]
    player, start, stop = np.array(runs).T
    done = census.early_done[player, stop] - census.early_done[player, start]
    so_far = census.early_opportunities
    opportunities = so_far[player, stop] - so_far[player, start]
    rows = census.followed[player]
    others = census.opportunities[rows] - opportunities
    # Strangers are mostly casual players, so a regular's many runs must not outvote them.
    share = np.bincount(player)[player, None] ** -1.0
    later = divide(census.done[rows] - done, others, 0.0)
    return _Lessons(player, done, opportunities, later, share * others / (others + _SETTLED))


class Reader:
    """Learns from the `chosen` of a census's followed players to correct the `wanted` rates."""

    def __init__(
        self, census: Census, chosen: NDArray[np.int64], wanted: Iterable[str] = NAMES
    ) -> None:
        from sklearn.decomposition import PCA
        from sklearn.kernel_approximation import Nystroem

        lessons = _lessons(census, chosen)
        done, opportunities = lessons.done, lessons.opportunities
        self.shrinkage = tune_shrinkage(done, opportunities, lessons.later, lessons.importance)
        # Smooth bumps over the main axes of style let the regression bend.
        self._axes = PCA(_AXES, svd_solver="covariance_eigh").fit(self._signs(done, opportunities))
        places = self._axes.transform(self._signs(done, opportunities))
        gamma = 0.3 / max(places.var(0).sum(), 1e-9)
        self._bumps = Nystroem(gamma=gamma, n_components=_CENTRES, random_state=0).fit(places)
        features, pull = self._features(done, opportunities), self._pull(opportunities)
        left = lessons.later - self.shrinkage.rates(done, opportunities)
        folds = np.unique(lessons.player, return_inverse=True)[1] % _FOLDS
        self._slopes = np.zeros((features.shape[1], len(NAMES)))
        for i in map(NAMES.index, wanted):
            root = np.sqrt(lessons.importance[:, i])
            inputs = features * (root * pull[:, i])[:, None]
            self._slopes[:, i] = _ridge(inputs, root * left[:, i], folds)

    def _pull(self, opportunities: Floats) -> Floats:
        return self.shrinkage.weight / (opportunities + self.shrinkage.weight)

    def _signs(self, done: Floats, opportunities: Floats) -> Floats:
        """How far each shrunk rate is from the field's, on a scale that suits rare ones too."""
        rates = self.shrinkage.rates(done, opportunities)
        signs: Floats = np.arcsin(np.sqrt(rates)) - np.arcsin(np.sqrt(self.shrinkage.mean))
        return signs

    def _features(self, done: Floats, opportunities: Floats) -> Floats:
        signs = self._signs(done, opportunities)
        bumps = self._bumps.transform(self._axes.transform(signs))
        return np.column_stack([np.ones(len(signs)), signs, bumps / 2])

    def predict(self, done: Floats, opportunities: Floats) -> Floats:
        features = self._features(done, opportunities)
        correction = self._pull(opportunities) * (features @ self._slopes)
        rates: Floats = (self.shrinkage.rates(done, opportunities) + correction).clip(0, 1)
        return rates


def _ridge(inputs: Floats, target: Floats, folds: NDArray[np.int64]) -> Floats:
    """Slopes, with the penalty that does best on players left out in turn.

    Working from each fold's sums of products is many times quicker than a library's search,
    which matters with a hundred statistics to fit.
    """
    parts = [(inputs[folds == k], target[folds == k]) for k in range(_FOLDS)]
    grams, moments = np.array([x.T @ x for x, _ in parts]), np.array([y @ x for x, y in parts])
    gram, moment, errors = grams.sum(0), moments.sum(0), np.zeros(len(_PENALTIES))
    for held_gram, held_moment in zip(grams, moments, strict=True):
        values, vectors = np.linalg.eigh(gram - held_gram)
        along = (moment - held_moment) @ vectors
        slopes = vectors @ (along[:, None] / (values[:, None] + _PENALTIES))
        errors += (slopes * (held_gram @ slopes)).sum(0) - 2 * held_moment @ slopes
    penalty = _PENALTIES[errors.argmin()] * np.eye(len(gram))
    return np.linalg.solve(gram + penalty, moment).astype(float)
