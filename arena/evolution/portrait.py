"""The long run of one dynamic: its rest points and basins, and how sure they are."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from arena.evolution import rest_points
from arena.evolution.basins import STALLED, UNSETTLED, Outcome, settle
from arena.evolution.game import Games
from arena.evolution.rest_points import ATTRACTOR, KINDS, MAX_FACES, Points
from arena.util.arrays import Floats, Ints
from arena.util.pools import Threads, Tick
from arena_envs.cores import usable_cores

NEARBY = 0.25  # a draw has a rest point if it has one of that kind with every share this close
_STARTS = 4096
_DRAW_STARTS = 256
_FEW_DRAW_STARTS = 32
_DRAWS_AT_ONCE = 100
_SMALL_GAME = 200  # weights


@dataclass(frozen=True)
class RestPoint:
    x: Floats
    kind: str
    basin: float | None = None
    x_ci95: Floats | None = None  # [strategy, low and high]
    basin_ci95: Floats | None = None
    exists: float | None = None  # the share of bootstrap draws that have it
    cloud: Floats | None = field(default=None, repr=False)  # where those draws have it
    supported: bool | None = None  # by the data; None if there are no draws to tell

    def to_dict(self) -> dict[str, Any]:
        keys = ("x", "kind", "basin", "x_ci95", "basin_ci95", "exists", "supported")
        return {key: np.asarray(getattr(self, key)).tolist() for key in keys}


@dataclass(frozen=True)
class Portrait:
    """Attractors come first, the largest basin leading. Basins, `unsettled` and `stalled` are
    shares of the simplex by volume, and sum to 1."""

    strategies: tuple[str, ...]
    rest_points: tuple[RestPoint, ...]
    unsettled: float
    unsettled_ci95: Floats | None
    stalled: float
    games: Games = field(repr=False)
    _outcome: Outcome = field(repr=False)
    _order: Ints = field(repr=False)
    # [draw, starting mix, strategy]. Once claims are judged, under the labels blind to luck.
    ends: Floats | None = field(default=None, repr=False)
    unsettled_supported: bool | None = None
    # The 95% range of a strategy's final share, if the data put that above or below an even one.
    fates: dict[str, Floats] = field(default_factory=dict)

    @property
    def attractors(self) -> list[RestPoint]:
        return [point for point in self.rest_points if point.kind == "attractor"]

    @property
    def notable(self) -> list[RestPoint]:
        """Under mutation every corner repels and no edge attracts, so only the inside is news."""
        if not self.games.tau:
            return list(self.rest_points)
        faces = self._outcome.points.face[self._order]
        return [point for point, face in zip(self.rest_points, faces, strict=True) if face.all()]

    @property
    def shown(self) -> list[RestPoint]:
        """The notable rest points, less those that were tested and found wanting."""
        return [point for point in self.notable if point.supported is not False]

    @property
    def shown_attractors(self) -> list[RestPoint]:
        return [point for point in self.attractors if point.supported is not False]

    @property
    def conclusive(self) -> bool:
        attracts = any(point.supported for point in self.attractors)
        return attracts or bool(self.unsettled_supported) or bool(self.fates)

    def destinations(self, mixes: Floats) -> Ints:
        """For each mix, the index of the attractor that it reaches; negative if none."""
        starts = Points(np.log(mixes), np.zeros(len(mixes), np.int64))
        ends = settle(self.games, self._outcome.points, self._outcome.kinds, starts).ends
        known = (ends >= 0) & (ends < len(self._order))
        return np.where(known, np.argsort(self._order)[np.where(known, ends, 0)], UNSETTLED)

    def to_dict(self) -> dict[str, Any]:
        return {
            "tau": self.games.tau,
            "attractors": [point.to_dict() for point in self.attractors],
            "rest_points": [point.to_dict() for point in self.rest_points],
            "unsettled": self.unsettled,
            "unsettled_ci95": np.asarray(self.unsettled_ci95).tolist(),
            "unsettled_supported": self.unsettled_supported,
            "stalled": self.stalled,
            "fates": {name: ci95.tolist() for name, ci95 in self.fates.items()},
        }


def threads_for(games: Games) -> Threads:
    """A small game's time goes to Python, which a second thread would only fight over."""
    return Threads(usable_cores() if games.weights[0].size > _SMALL_GAME else 1)


def portray(strategies: tuple[str, ...], games: Games, tick: Tick = lambda _: None) -> Portrait:
    """Solve the first game. Any others are its bootstrap draws, which `tick` is told of."""
    game = games[:1]
    density = 24 if games.strategies <= 5 else 3
    points, kinds = rest_points.classify(game, rest_points.search(game, MAX_FACES, density))
    starts = Points(np.log(game.spread(_STARTS)), np.zeros(_STARTS, np.int64))
    outcome = settle(game, points, kinds, starts, tick)
    points, kinds, ends = outcome.points, outcome.kinds, outcome.ends
    basins = np.bincount(ends[ends >= 0], minlength=len(kinds)) / _STARTS
    order = np.lexsort((*-points.shares.T[::-1].round(6), -basins, kinds))
    found = [
        RestPoint(shares, KINDS[kind], float(basin) if kind == ATTRACTOR else None)
        for shares, kind, basin in zip(points.shares, kinds, basins, strict=True)
    ]
    with closing(threads_for(games)) as threads:
        firsts = range(1, len(games), _DRAWS_AT_ONCE)
        batches = threads.map(partial(_solve_draws, games, points), firsts, tick)
        draws = [draw for batch in batches for draw in batch]
    if draws:
        marks = _marks(games, points)
        for index, point in enumerate(found):
            rivals = np.delete(marks, index, axis=0)[np.delete(kinds, index) == kinds[index]]
            found[index] = _with_intervals(point, marks[index], rivals, draws)
    unsettled, stalled = (float(np.mean(ends == end)) for end in (UNSETTLED, STALLED))
    ordered = tuple(found[index] for index in order)
    portrait = Portrait(strategies, ordered, unsettled, None, stalled, game, outcome, order)
    if not draws:
        return portrait
    return replace(
        portrait,
        unsettled_ci95=interval_around(unsettled, [draw.unsettled for draw in draws]),
        ends=np.array([draw.ends for draw in draws]),
    )


@dataclass(frozen=True)
class _Draw:
    marks: Floats
    kinds: Ints
    basins: Floats
    unsettled: float
    ends: Floats  # [starting mix, strategy]


def _marks(games: Games, points: Points) -> Floats:
    """Shares to compare. Under mutation a point of the boundary matches only its own face."""
    return np.where(points.face | (not games.tau), points.shares, -9.0)


def _solve_draws(all_games: Games, estimate: Points, first: int, tick: Tick) -> list[_Draw]:
    games = all_games[first : first + _DRAWS_AT_ONCE]
    each = np.arange(len(games))
    points = rest_points.search(games, max_faces=15, density=6)
    if len(estimate.game) <= 200:
        known = Points(np.tile(estimate.logs, (len(games), 1)), each.repeat(len(estimate.game)))
        points = rest_points.distinct(points + rest_points.polish(games, known))
    points, kinds = rest_points.classify(games, points)
    # A lone attractor has no border to trace; a few starts show whether anything escapes it.
    rivalry = np.bincount(points.game[kinds == ATTRACTOR], minlength=len(games)) > 1
    counts = np.where(rivalry, _DRAW_STARTS, _FEW_DRAW_STARTS)
    # Each draw has its own starts, so that the error of counting them is in the interval too.
    mixes = np.vstack([games.spread(count, first + game) for game, count in enumerate(counts)])
    outcome = settle(games, points, kinds, Points(np.log(mixes), each.repeat(counts)), tick)
    points, kinds, ends = outcome.points, outcome.kinds, outcome.ends
    basins = np.bincount(ends[ends >= 0], minlength=len(kinds)) / counts[points.game]
    marks = _marks(games, points)
    unsettled = np.bincount(each.repeat(counts), ends == UNSETTLED) / counts
    draws = []
    for game, shares in enumerate(np.split(outcome.shares, counts.cumsum()[:-1])):
        own = points.game == game
        few = shares[:: len(shares) // _FEW_DRAW_STARTS]
        draws.append(_Draw(marks[own], kinds[own], basins[own], unsettled[game], few))
    tick(len(games))
    return draws


def _with_intervals(
    point: RestPoint, mark: Floats, rivals: Floats, draws: list[_Draw]
) -> RestPoint:
    nearest, cloud, basins = [], [], []
    for draw in draws:
        basins.append(0.0)
        alike = np.flatnonzero(draw.kinds == KINDS.index(point.kind))
        if not len(alike):
            continue
        marks = draw.marks[alike]
        gaps = np.abs(marks - mark).max(axis=1)
        nearest.append(np.maximum(marks[gaps.argmin()], 0))
        # A draw may split an attractor in two, and then both basins are its own.
        own = gaps <= NEARBY
        rival_gaps = np.abs(rivals[:, None] - marks[own]).max(axis=2)
        own[own] = gaps[own] <= rival_gaps.min(axis=0, initial=1.0)
        if own.any():
            cloud.append(np.maximum(marks[own][gaps[own].argmin()], 0))
            basins[-1] = draw.basins[alike[own]].sum()
    # An attractor's interval takes in the draws that put it far away: leaving those out would
    # make the least certain attractors look the most precise.
    places = nearest if point.basin is not None else cloud
    return replace(
        point,
        x_ci95=interval_around(point.x, places).T if places else None,
        basin_ci95=None if point.basin is None else interval_around(point.basin, basins),
        exists=len(cloud) / len(draws),
        cloud=np.reshape(cloud, (-1, len(mark))),
    )


def interval_around(estimate: float | Floats, draws: Any) -> Floats:
    """The middle 95% of the draws, stretched if need be to reach the estimate.

    A rest point jumps when payoffs change a little, so nearly all draws may fall to one side.
    """
    low, high = np.quantile(draws, [0.025, 0.975], axis=0, method="weibull")
    return np.array([np.minimum(low, estimate), np.maximum(high, estimate)])
