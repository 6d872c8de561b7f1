"""Finding the rest points on every face of the simplex, and telling their kinds apart."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from arena.evolution.game import Games
from arena.evolution.orbits import advance
from arena.util.arrays import Flags, Floats, Ints

KINDS = ("attractor", "saddle", "repeller", "neutral")
ATTRACTOR, SADDLE, REPELLER, NEUTRAL = range(4)

MAX_FACES = 1100  # every face of ten strategies
_SAME = 2e-4  # rest points nearer than this are one
_PROBES = 12
_FLAT = 1e-6  # an eigenvalue this small, against the game's scale, is zero


@dataclass(frozen=True)
class Points:
    """States of several games. Strategies outside a state's face have the log share -inf."""

    logs: Floats
    game: Ints

    @property
    def face(self) -> Flags:
        return np.isfinite(self.logs)

    @property
    def shares(self) -> Floats:
        return np.exp(self.logs)

    def __getitem__(self, which: Flags | Ints) -> "Points":
        return Points(self.logs[which], self.game[which])

    def __add__(self, other: "Points") -> "Points":
        return Points(np.vstack([self.logs, other.logs]), np.append(self.game, other.game))


def on_face(games: Games, amounts: Floats, game: Ints) -> Points:
    with np.errstate(divide="ignore"):
        return Points(np.log(games.normalised(amounts)), game)


def faces(games: Games, limit: int) -> list[Flags]:
    """The whole simplex, its corners, and then larger and larger faces while `limit` allows."""
    count, populations = games.strategies, int(games.population.max()) + 1
    found = [np.ones(count, bool)]
    for size in range(populations, count):
        if size > populations and len(found) + math.comb(count, size) > limit:
            break
        for members in itertools.combinations(range(count), size):
            face = np.isin(np.arange(count), members)
            if (face @ games.same_population).all():
                found.append(face)
    return found


def search(games: Games, max_faces: int, density: int) -> Points:
    """Newton's method from `density` starts for each dimension of each face."""
    starts = []
    for face in faces(games, max_faces):
        dimension = int(face.sum() - games.population.max() - 1)
        # Squaring moves the starts outwards, where the rest points of rare mixes hide.
        starts.append(games.spread(max(1, density * min(dimension, 4))) ** 2 * face)
    amounts = np.vstack(starts)
    game = np.repeat(np.arange(len(games)), len(amounts))
    found = distinct(polish(games, on_face(games, np.tile(amounts, (len(games), 1)), game)))
    if not games.tau:
        return found
    # Slight mutation leaves rest points just inside the faces, too deep for any even spread.
    fitness = games.fitness(found.shares, found.game)
    lead = (fitness - games.population_mean(fitness, found.shares)) / games.tau
    inside = Points(np.where(found.face, found.logs, np.minimum(lead, -3.0)), found.game)
    return distinct(found + polish(games, inside))


def _linearised(games: Games, points: Points) -> tuple[Floats, Floats, Floats]:
    """Shares, growth, and the slopes of (fitness - tau * log share) in the log shares."""
    shares = games.shares(points.logs)
    fitness, slopes = games.fitness_and_slopes(shares, points.game)
    fitness -= games.tau * np.where(points.face, points.logs, 0.0)
    growth = fitness - games.population_mean(fitness, shares)
    slopes -= (slopes @ games.same_population) * shares[:, None, :] + games.tau * np.eye(
        games.strategies
    )
    scale = games.scale[points.game, None]
    return shares, growth / scale, slopes / scale[:, :, None]


def _jacobian(games: Games, face: Flags, shares: Floats, slopes: Floats) -> Floats:
    """Of the growth within the face. Directions that leave it get the eigenvalue -1."""
    mean = games.same_population * shares[:, None, :]
    within = slopes - mean @ slopes - mean
    return np.where(face[:, :, None] & face[:, None, :], within, -np.eye(games.strategies))


def polish(games: Games, points: Points) -> Points:
    """The rest points that Newton's method reaches from these states, each within its face."""
    found = points[np.zeros(0, np.int64)]
    for _ in range(50):
        # Growth is blind to the shares' total, so a state off the simplex could pass for at rest.
        total = np.maximum(np.exp(np.minimum(points.logs, 50)) @ games.same_population, 1e-300)
        points = Points(points.logs - np.log(total), points.game)
        face = points.face
        shares, growth, slopes = _linearised(games, points)
        error = np.where(face, growth, 0.0)
        # Without mutation, a share that dwindles is heading for a smaller face.
        inside = ((shares > _SAME) | ~face).all(axis=1) | (games.tau > 0)
        done = np.abs(error).max(axis=1, initial=0) < 1e-13 * (1 + np.abs(slopes).sum(axis=(1, 2)))
        found += points[done & inside]
        going = ~done & inside
        if not going.any():
            break
        points, face = points[going], face[going]
        jacobian = _jacobian(games, face, shares[going], slopes[going])
        jacobian -= 1e-10 * np.eye(games.strategies)  # a line of rest points makes it singular
        step = -np.linalg.solve(jacobian, error[going, :, None])[:, :, 0]
        # Only shares that are large enough to matter hold the step back.
        felt = np.abs(np.maximum(points.logs + step, -10) - np.maximum(points.logs, -10))
        logs = points.logs + step / np.maximum(1, felt.max(axis=1, keepdims=True))
        points = Points(logs, points.game)
    return found


def distinct(points: Points) -> Points:
    """The first of each group of equal rest points, in order of game."""
    marks = np.where(points.face, points.shares, -1.0)
    left, kept = np.argsort(points.game, kind="stable"), []
    cells = np.column_stack([points.game, np.round(marks / _SAME)])[left]
    left = left[np.sort(np.unique(cells, axis=0, return_index=True)[1])]
    while len(left):
        _, first, group = np.unique(points.game[left], return_index=True, return_inverse=True)
        kept.append(left[first])
        left = left[np.abs(marks[left] - marks[left[first]][group]).max(axis=1) > _SAME]
    order = np.concatenate(kept)
    return points[order[np.argsort(points.game[order], kind="stable")]]


def classify(games: Games, points: Points) -> tuple[Points, Ints]:
    """The rest points and their kinds. One point stands for a face's continuum of them."""
    face = points.face
    shares, growth, slopes = _linearised(games, points)
    values = np.linalg.eigvals(_jacobian(games, face, shares, slopes))
    # Mutation brings back any absent strategy; otherwise one invades if it earns above the mean.
    invasion = np.where(face, np.nan, 1.0 if games.tau else growth)
    padding = (~face).sum(axis=1) + games.population.max() + 1
    rising = (values.real > _FLAT).sum(axis=1) + (invasion > _FLAT).sum(axis=1)
    falling = (values.real < -_FLAT).sum(axis=1) - padding + (invasion < -_FLAT).sum(axis=1)
    dimension = games.strategies - games.population.max() - 1
    kinds = np.select(
        [falling == dimension, rising == dimension, rising > 0],
        [ATTRACTOR, REPELLER, SADDLE],
        NEUTRAL,
    )

    keep = np.ones(len(kinds), bool)
    singular = (np.abs(values) <= _FLAT).any(axis=1)
    flat = np.flatnonzero(singular)
    flat = flat[np.argsort((shares[flat] ** 2).sum(axis=1))]
    _, central = np.unique(np.column_stack([points.game, face])[flat], axis=0, return_index=True)
    keep[flat] = False
    keep[flat[central]] = True

    undecided = singular | (np.abs(invasion) <= _FLAT).any(axis=1)
    if (doubt := keep & undecided & ((rising == 0) | (falling == 0))).any():
        kinds[doubt] = _probe(games, shares[doubt], points.game[doubt])
    return points[keep], kinds[keep]


def _probe(games: Games, rests: Floats, game: Ints) -> Ints:
    """The kinds of rest points with a zero eigenvalue, from what nearby populations do."""
    starts = 0.97 * rests[:, None] + 0.03 * games.spread(_PROBES)
    before = np.abs(starts - rests[:, None]).max(axis=2)

    def distance(direction: int) -> Floats:
        logs, span, effort = np.log(starts).reshape(-1, games.strategies), 1.0, 0
        while effort < 600 and span < 1e9:
            logs, spent = advance(games, logs, game.repeat(_PROBES), direction * span)
            span, effort = 3 * span, effort + spent
        ends = games.shares(logs).reshape(starts.shape)
        return np.asarray(np.abs(ends - rests[:, None]).max(axis=2))

    after = distance(1)
    # Mutation, run backwards, drives the logs beyond any bound.
    earlier = before if games.tau else distance(-1)
    attracts, repels = ((each < 0.3 * before).all(axis=1) for each in (after, earlier))
    escapes = (after > 0.15).any(axis=1)
    return np.select([attracts, repels, escapes], [ATTRACTOR, REPELLER, SADDLE], NEUTRAL)
