"""Where populations end up."""

from dataclasses import dataclass

import numpy as np

from arena.evolution import rest_points
from arena.evolution.game import Games
from arena.evolution.orbits import advance, at_rest
from arena.evolution.rest_points import ATTRACTOR, Points
from arena.util.arrays import Floats, Ints
from arena.util.pools import Tick

UNSETTLED = -1  # still moving at the end: a cycle, or an endless tour of the edges
STALLED = -2  # at rest, but on no attractor

_REACH = 0.01  # an orbit this near an attractor has arrived, unless another rest point is close
_EFFORT = 3000  # evaluations of the dynamics before an orbit is given up
_SECOND_LOOK = 500  # and before Newton's method is tried from where the stragglers are
_WITNESSES = 1024  # mixes that must all be closing in on an attractor for it to be called global


@dataclass(frozen=True)
class Outcome:
    points: Points
    kinds: Ints
    ends: Ints  # for each start: its attractor's index in `points`, UNSETTLED or STALLED
    shares: Floats  # for each start: its attractor, or else where it was last seen


def settle(
    games: Games, points: Points, kinds: Ints, starts: Points, tick: Tick = lambda _: None
) -> Outcome:
    """Follow the starts to their attractors, adding any rest point that the search had missed."""
    ends = np.full(len(starts.game), UNSETTLED)
    moving, logs = np.arange(len(ends)), starts.logs
    shares = games.shares(logs)
    targets = _Targets(games, points, kinds)
    span, effort, looked = 2.0, 0, False
    while len(moving) and effort < _EFFORT and span < 1e9:
        game = starts.game[moving]
        tick(0)  # it stops the work after Ctrl-C
        logs, spent = advance(games, logs, game, span)
        effort += spent
        span *= 1.6 if spent < 200 else 1.0
        if second_look := (not looked and effort > _SECOND_LOOK):
            looked = True
            points, kinds = _with_missed(games, points, kinds, Points(logs, game))
            targets = _Targets(games, points, kinds)
        shares[moving] = games.shares(logs)
        ends[moving] = targets.reached(shares[moving], game)
        if second_look:
            for own in np.unique(game[targets.count[game] == 1]):
                (only,) = np.flatnonzero((kinds == ATTRACTOR) & (points.game == own))
                if _pulls_everything(games, own, points.shares[only], logs[game == own]):
                    ends[moving[game == own]] = only
        going = ends[moving] == UNSETTLED
        if looked and not second_look:
            # With no attractor to wait for, all that is left to learn is whether it stops.
            hopeless = (targets.count[game] == 0) & (effort > 2 * _SECOND_LOOK)
            ends[moving[going & hopeless & at_rest(games, logs, game)]] = STALLED
            going &= ~hopeless
        moving, logs = moving[going], logs[going]
    ends[moving[at_rest(games, logs, starts.game[moving])]] = STALLED
    shares[ends >= 0] = points.shares[ends[ends >= 0]]
    return Outcome(points, kinds, ends, shares)


def _pulls_everything(games: Games, game: int, attractor: Floats, stragglers: Floats) -> bool:
    """Whether every mix arrives, by however slow a spiral.

    `growth @ attractor` is the rate at which a mix's relative entropy from the attractor falls.
    """
    logs = np.vstack([stragglers, np.log(games.spread(_WITNESSES))])
    return bool((games.growth(logs, np.full(len(logs), game)) @ attractor > 0).all())


def _with_missed(games: Games, points: Points, kinds: Ints, ends: Points) -> tuple[Points, Ints]:
    shares = games.shares(ends.logs)
    cells = np.column_stack([ends.game, np.round(shares * 10)])
    few = np.unique(cells, axis=0, return_index=True)[1]
    guesses = ends[few]
    if not games.tau:
        guesses = rest_points.on_face(games, (shares * (shares > 1e-3))[few], guesses.game)
    merged = rest_points.distinct(points + rest_points.polish(games, guesses))
    found, found_kinds = rest_points.classify(games, merged)
    known = {(game, logs.tobytes()) for game, logs in zip(points.game, points.logs, strict=True)}
    new = [
        index
        for index in np.flatnonzero(found_kinds == ATTRACTOR)
        if (found.game[index], found.logs[index].tobytes()) not in known
    ]
    # Appended, so that the indices of orbits that have already arrived stay true.
    return points + found[np.array(new, np.int64)], np.append(kinds, found_kinds[new])


class _Targets:
    """Each game's attractors, padded to one length, and how near counts as arrived."""

    def __init__(self, games: Games, points: Points, kinds: Ints) -> None:
        attractors = np.flatnonzero(kinds == ATTRACTOR)
        self.count = np.bincount(points.game[attractors], minlength=len(games))
        shape = (len(games), self.count.max())
        self._index, self._reach = np.zeros(shape, np.int64), np.zeros(shape)
        self._shares = np.zeros((*shape, games.strategies))
        shares, filled = points.shares, np.zeros(len(games), np.int64)
        # Under mutation the rest points of the boundary divide no basins.
        rivals = points.face.all(axis=1) | (not games.tau)
        for index in attractors:
            game = points.game[index]
            others = rivals & (points.game == game)
            others[index] = False
            gap = np.abs(shares[others] - shares[index]).max(axis=1).min(initial=1.0)
            slot = game, filled[game]
            self._index[slot], self._shares[slot] = index, shares[index]
            self._reach[slot] = min(_REACH, gap / 4)
            filled[game] += 1

    def reached(self, shares: Floats, game: Ints) -> Ints:
        ends = np.full(len(game), UNSETTLED)
        for slot in range(self._index.shape[1]):
            near = np.abs(shares - self._shares[game, slot]).max(axis=1) < self._reach[game, slot]
            ends[near] = self._index[game[near], slot]
        return ends
