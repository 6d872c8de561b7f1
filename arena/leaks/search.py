"""Choosing the mends to measure, from what each alternative gained at each decision.

A spot is narrowed one condition at a time, by a beam search as in CN2 (Clark and Niblett, 1989).
Among so many spots some gain by luck, so each is scored well below what it gained. Whatever luck
remains cannot flatter a result, since the mends are measured on other deals.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.leaks.branching import MOST_MENDS
from arena.leaks.conditions import Condition, conditions_on, on_street, owing
from arena.leaks.features import VALUES, Feature
from arena.leaks.mends import MOVES, Mend
from arena_envs.engine.codes import STREETS

_BEAM = 4
_MOST_CONDITIONS = 4
# A score is the gain less so many standard errors, and less a share of it for a longer sentence.
_ERRORS = 1.0
_ERRORS_A_CONDITION = 0.5
_SHARE_A_CONDITION = 0.04
# Every spot tells the betting, so to narrow that costs no words, and it wins a tie.
_BETTING_LENGTH = -0.01

_SPOTS_A_ROOT = 2
_MOST_OVERLAP = 0.25  # of either mend's decisions
_LEAST_GAP = 5  # steps of strength, from one kind of hand to another


class _Candidate(NamedTuple):
    score: float
    mend: Mend
    rows: NDArray[np.intp]  # the decisions in its spot at which the agent made its move


def choose_mends(decisions: NDArray[Any], alternatives: Sequence[float]) -> list[Mend]:
    """The most promising first. No two are alike."""
    features = np.ascontiguousarray(decisions["features"].T)
    candidates: list[_Candidate] = []
    for root in _roots(features, alternatives):
        gains = decisions["gains"][:, alternatives.index(root.mend.alternative)].astype(float)
        candidates += _best_within(root, features, gains)
    chosen: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.score):
        if not any(_are_alike(candidate, each, features) for each in chosen):
            chosen.append(candidate)
    return [each.mend for each in chosen[:MOST_MENDS]]


def _roots(features: NDArray[np.uint8], alternatives: Sequence[float]) -> Iterator[_Candidate]:
    """The widest mends: every move and alternative, on each street, with and without a bet."""
    everywhere = np.arange(features.shape[1])
    for street, owes in itertools.product(range(len(STREETS)), (False, True)):
        spot = (on_street(street), owing(street, owes))
        in_spot = _meeting(spot, features, everywhere)
        for move in MOVES:
            rows = _meeting([move], features, in_spot)
            for alternative in alternatives:
                mend = Mend(spot, move, alternative)
                if len(rows) and (mend.does != mend.better or move.words):
                    yield _Candidate(0.0, mend, rows)


def _meeting(
    conditions: Sequence[Condition], features: NDArray[np.uint8], rows: NDArray[np.intp]
) -> NDArray[np.intp]:
    for condition in conditions:
        rows = rows[_allowed(condition)[features[condition.feature, rows]]]
    return rows


@functools.cache
def _allowed(condition: Condition) -> NDArray[np.bool_]:
    return np.isin(np.arange(VALUES), list(condition.values))


def _score(gained: Any, squares: Any, narrowed: Iterable[Feature]) -> Any:
    length = sum(_BETTING_LENGTH if each == Feature.BETTING else 1 for each in narrowed)
    errors = _ERRORS + _ERRORS_A_CONDITION * length
    return gained * (1 - _SHARE_A_CONDITION * length) - errors * np.sqrt(squares)


def _best_within(
    root: _Candidate, features: NDArray[np.uint8], gains: NDArray[np.float64]
) -> Iterator[_Candidate]:
    """One move may be wrong in two places, as a check is with both strong hands and bluffs."""
    for _ in range(_SPOTS_A_ROOT):
        candidate = _narrowed(root, features, gains)
        if candidate.score <= 0:
            return
        yield candidate
        gains[candidate.rows] = -gains[candidate.rows].mean()  # to keep the next spot away


def _narrowed(root: _Candidate, features: NDArray[np.uint8], gains: NDArray[Any]) -> _Candidate:
    """The best mend within a root's spot."""
    options = conditions_on(root.mend.street, root.mend.owes)
    best_score = _score(gains[root.rows].sum(), np.square(gains[root.rows]).sum(), ())
    best: frozenset[Condition] = frozenset()
    beam = {best: root.rows}
    for _ in range(_MOST_CONDITIONS):
        scores: dict[frozenset[Condition], float] = {}
        for conditions, rows in beam.items():
            scores |= _extensions(conditions, options, features[:, rows], gains[rows])
        leaders = sorted(scores, key=scores.__getitem__, reverse=True)[:_BEAM]
        if scores[leaders[0]] > best_score:
            best = leaders[0]
            best_score = scores[best]
        beam = {each: _meeting(list(each), features, root.rows) for each in leaders}
    by_feature = {each.feature: each for each in (*root.mend.spot, *best)}
    mend = root.mend._replace(spot=tuple(by_feature[key] for key in sorted(by_feature)))
    return _Candidate(best_score, mend, _meeting(mend.spot, features, root.rows))


def _extensions(
    conditions: frozenset[Condition],
    options: dict[Feature, list[Condition]],
    features: NDArray[np.uint8],
    gains: NDArray[np.float64],
) -> dict[frozenset[Condition], float]:
    """With the best condition on each feature that is still free, and the score of that."""
    used = {each.feature for each in conditions}
    squares = np.square(gains)
    extended = {}
    for feature, listed in options.items():
        if feature in used or not listed:
            continue
        allowed = np.array([_allowed(each) for each in listed])
        scores = _score(
            allowed @ np.bincount(features[feature], gains, VALUES),
            allowed @ np.bincount(features[feature], squares, VALUES),
            used | {feature},
        )
        extended[conditions | {listed[scores.argmax()]}] = float(scores.max())
    return extended


def _are_alike(first: _Candidate, second: _Candidate, features: NDArray[np.uint8]) -> bool:
    """Whether they share many decisions, or give the same advice for much the same hands."""
    one, other = first.mend, second.mend
    if (one.street, one.does) != (other.street, other.does):
        return False
    shared = len(np.intersect1d(first.rows, second.rows, assume_unique=True))
    if shared > _MOST_OVERLAP * min(len(first.rows), len(second.rows)):
        return True
    strengths = features[Feature.STRENGTH]
    gap = abs(strengths[first.rows].mean() - strengths[second.rows].mean())
    same_betting = not one.betting.values.isdisjoint(other.betting.values)
    return bool(one.better == other.better and same_betting and gap < _LEAST_GAP)
