"""A genetic search for the features that split a mixed region into parts with clear winners."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.training.bou.clusters import Points, k_means, nearest_centres
from arena.training.bou.rollouts import Decisions
from arena.training.bou.verdicts import totals_by
from arena_agents.bou.regions import MAX_PARTS
from arena_agents.bou.situation import FEATURES

Genes = NDArray[np.bool_]  # for each feature, whether it is used

_FEWEST_DECISIONS = 300
_FOLDS = 3  # two guide the search, and the last is kept back to pass or fail its winner


class Split(NamedTuple):
    gain: float  # big blinds a decision, on deals that did not choose the strategies
    subset: Points
    centres: Points


def coordinates_of(genes: Genes) -> Points:
    """1 for each coordinate of the chosen features, and 0 for the rest."""
    return np.repeat(genes, list(FEATURES.values())).astype(np.float32)


def search_split(
    region: Decisions, population: int, generations: int, rng: np.random.Generator
) -> Split | None:
    """The best split found, unless it gains nothing on the deals that the search never saw."""
    if len(region.deals) < _FEWEST_DECISIONS:
        return None
    kept_back = region.deals % _FOLDS == _FOLDS - 1
    searched = region.where(~kept_back)
    if not 0 < len(searched.deals) < len(region.deals):
        return None
    tried: dict[bytes, Split] = {}

    def fitness(genes: Genes) -> float:
        if genes.tobytes() not in tried:
            tried[genes.tobytes()] = _split_by(genes, searched, rng)
        return tried[genes.tobytes()].gain

    subsets = rng.random((population, len(FEATURES))) < 2 / len(FEATURES)
    for _ in range(generations):
        subsets = _offspring(subsets, np.array([fitness(genes) for genes in subsets]), rng)
    best = max(tried.values(), key=lambda split: split.gain)
    parts = nearest_centres(region.points, best.subset, best.centres)
    return best if _gain(region, parts, kept_back) > 0 else None


def _split_by(genes: Genes, region: Decisions, rng: np.random.Generator) -> Split:
    subset = coordinates_of(genes)
    sample = region.points[rng.integers(len(region.points), size=_FEWEST_DECISIONS)]
    centres = k_means(sample * subset, MAX_PARTS, rng)
    parts, first = nearest_centres(region.points, subset, centres), region.deals % _FOLDS == 0
    return Split((_gain(region, parts, first) + _gain(region, parts, ~first)) / 2, subset, centres)


def _gain(region: Decisions, parts: NDArray[np.int64], scored: NDArray[np.bool_]) -> float:
    """What a strategy for each part wins over one for all, chosen on the decisions not `scored`."""
    totals = totals_by(parts + MAX_PARTS * scored, region.outcomes, 2 * MAX_PARTS)
    choosing, scoring = totals[:MAX_PARTS], totals[MAX_PARTS:]
    apart = scoring[np.arange(MAX_PARTS), choosing.argmax(axis=1)].sum()
    together = scoring[:, choosing.sum(axis=0).argmax()].sum()
    return float((apart - together) / max(1, np.count_nonzero(scored)))


def _offspring(subsets: Genes, fitness: NDArray[np.float64], rng: np.random.Generator) -> Genes:
    """Tournaments of two, uniform crossover and one mutation in a child. The fittest lives on."""
    first, second = rng.integers(len(subsets), size=(2, 2, len(subsets)))
    mothers, fathers = subsets[np.where(fitness[first] >= fitness[second], first, second)]
    children: Genes = np.where(rng.random(subsets.shape) < 0.5, mothers, fathers)
    children ^= rng.random(subsets.shape) < 1 / len(FEATURES)
    children[0] = subsets[fitness.argmax()]
    return children
