"""k-means over situations, with k chosen by purity against coverage."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.training.bou.rollouts import Decisions
from arena.training.bou.verdicts import Verdicts, judge, purity
from arena_agents.bou.regions import MAX_PARTS, REGIONS, cell_of
from arena_agents.bou.situation import nearest
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, new_record

Points = NDArray[np.float32]

_POINTS_A_CENTRE = 200


class Candidate(NamedTuple):
    regions: Record
    purity: float
    coverage: float


def k_means(points: Points, count: int, rng: np.random.Generator) -> Points:
    """At most `count` centres, fitted to a sample of the points."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    size = min(len(points), count * _POINTS_A_CENTRE)
    sample = points[rng.choice(len(points), size, replace=False)]
    model = KMeans(min(count, size), n_init=1, max_iter=20, random_state=rng.integers(2**31))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than centres
        return np.asarray(model.fit(sample).cluster_centers_, np.float32)


@kernel
def nearest_centres(points: Points, weights: Points, centres: Points) -> NDArray[np.int64]:
    found = np.empty(len(points), np.int64)
    for i in range(len(points)):
        found[i] = nearest(points[i], weights, centres, len(centres))
    return found


@kernel
def cells_of(regions: Record, points: Points) -> NDArray[np.int64]:
    found = np.empty(len(points), np.int64)
    for i in range(len(points)):
        found[i] = cell_of(regions, points[i])
    return found


def regions_around(centres: Points) -> Record:
    regions = new_record(REGIONS)
    regions["count"] = len(centres)
    regions["centres"][: len(centres)] = centres
    regions["parts"][:] = 1
    return regions


def judge_regions(regions: Record, decisions: Decisions, tolerance: float) -> Verdicts:
    cells = cells_of(regions, decisions.points)
    return judge(decisions, cells, regions["count"] * MAX_PARTS, tolerance)


def candidates(
    decisions: Decisions, counts: Sequence[int], tolerance: float, rng: np.random.Generator
) -> list[Candidate]:
    """A map for each k. More regions are purer, but fewer of them have the evidence to settle."""
    found = []
    for count in counts:
        regions = regions_around(k_means(decisions.points, count, rng))
        cells = cells_of(regions, decisions.points)
        verdicts = judge(decisions, cells, regions["count"] * MAX_PARTS, tolerance)
        found.append(Candidate(regions, purity(decisions, cells, verdicts), verdicts.coverage))
    return found
