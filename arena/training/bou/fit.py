"""From a log's evidence to a map: replay, cluster, judge, and refine what is mixed."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field
from threadpoolctl import threadpool_limits

from arena.training.bou.clusters import candidates, cells_of, judge_regions, regions_around
from arena.training.bou.deals import Evidence
from arena.training.bou.genetic import coordinates_of, search_split
from arena.training.bou.opponents import fit_opponents
from arena.training.bou.rollouts import Decisions, Rollouts, joined
from arena.training.bou.verdicts import Verdicts
from arena.util.progress import progress
from arena_agents.bou.regions import MAX_PARTS, MAX_REGIONS
from arena_agents.bou.situation import COORDINATES, FEATURES
from arena_envs.engine.config import Rake
from arena_envs.errors import InputError, suggest
from arena_envs.jit.records import Record
from arena_envs.settings import Settings


def _known_feature(name: str) -> str:
    if name not in FEATURES:
        raise ValueError(f"{name!r} is not a feature; {suggest(name, FEATURES)}")
    return name


Feature = Annotated[str, AfterValidator(_known_feature)]
RegionCount = Annotated[int, Field(ge=1, le=MAX_REGIONS)]


class Fitting(Settings):
    hands: int = Field(100_000, ge=100, le=500_000, description="deals to play again")
    features: tuple[Feature, ...] = Field(tuple(FEATURES), min_length=1, description="those to use")
    regions: tuple[RegionCount, ...] = Field(
        (4, 16, 64, 128, 256), min_length=1, max_length=16, description="the values of k to try"
    )
    coverage: float = Field(0.5, ge=0, le=1, description="the least that the chosen k must keep")
    tolerance: float = Field(0.02, ge=0, description="big blinds that a success may trail by")
    queries: int = Field(300_000, ge=0, le=1_000_000, description="new deals for mixed regions")
    generations: int = Field(5, ge=0, le=100, description="of the genetic search; 0 skips it")
    population: int = Field(12, ge=2, le=200, description="feature subsets in a generation")


@dataclass(frozen=True)
class FittedMap:
    regions: Record
    verdicts: Verdicts
    tried: list[tuple[int, float, float]]  # k, purity and coverage
    coverages: list[float]  # of the replayed decisions, at first and after each refinement


def fit(evidence: Evidence, rake: Rake, fitting: Fitting, seed: int) -> FittedMap:
    import sklearn.cluster  # noqa: F401  (loaded first, so that the limit on threads reaches it)

    rng = np.random.default_rng(seed)
    rollouts = Rollouts(evidence.deals, fit_opponents(evidence), rake, seed)
    used = coordinates_of(np.isin(list(FEATURES), fitting.features))
    everywhere = regions_around(np.zeros((1, COORDINATES), np.float32))
    decisions = rollouts.play(
        fitting.hands, everywhere, np.ones(1, bool), "Playing the deals again"
    )
    # A coordinate that is 0 in every centre is equally far from all, and so plays no part.
    decisions.points[:] *= used
    if not len(decisions.deals):
        raise InputError("the log's stacks are so short that nobody has a decision to make")
    # With several threads the order of k-means' sums, and so the map, would vary from run to run.
    with threadpool_limits(1):
        maps = candidates(decisions, fitting.regions, fitting.tolerance, rng)
        regions = max(maps, key=lambda k: (min(k.coverage, fitting.coverage), k.purity)).regions
        verdicts = judge_regions(regions, decisions, fitting.tolerance)
        coverages, replayed = [verdicts.coverage], len(decisions.deals)
        # Queries come before the search, to feed it, and after it, to settle the new parts.
        for stage in ("query synthesis", "genetic search", "query synthesis"):
            if stage == "genetic search" and fitting.generations:
                _split_mixed(regions, decisions, verdicts, fitting, rng)
            elif stage == "query synthesis" and fitting.queries > 1:
                hands, task = fitting.queries // 2, "Playing new hands in mixed regions"
                queried = rollouts.play(hands, regions, ~verdicts.settled, task)
                queried.points[:] *= used
                decisions = joined(decisions, queried)
            else:
                continue
            verdicts = judge_regions(regions, decisions, fitting.tolerance)
            cells = cells_of(regions, decisions.points[:replayed])
            coverages.append(float(verdicts.settled[cells].mean()))
    regions["strategies"][: len(verdicts.best)] = verdicts.best
    tried = [(int(each.regions["count"]), each.purity, each.coverage) for each in maps]
    return FittedMap(regions, verdicts, tried, coverages)


def _split_mixed(
    regions: Record,
    decisions: Decisions,
    verdicts: Verdicts,
    fitting: Fitting,
    rng: np.random.Generator,
) -> None:
    cells = cells_of(regions, decisions.points)
    mixed = np.flatnonzero(~verdicts.settled[::MAX_PARTS])
    with progress("Searching feature subsets", len(mixed)) as advance:
        for region in mixed:
            inside = decisions.where(cells == region * MAX_PARTS)
            if split := search_split(inside, fitting.population, fitting.generations, rng):
                regions["parts"][region] = len(split.centres)
                regions["subsets"][region] = split.subset
                regions["part_centres"][region, : len(split.centres)] = split.centres
            advance(1)
