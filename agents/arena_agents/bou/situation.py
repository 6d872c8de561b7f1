"""What bou sees of a decision, as a point in a space where near means alike.

The distance between two situations is Euclidean in these coordinates, so a mean is a true centre.
- A value that may be missing has two coordinates. Known values lie on a line, and "missing" is a
  point off its middle: near other missing values, and about as far from every known one.
- A betting sequence is aligned at its latest action. Each place is a corner of a cube (check,
  call, raise, or nothing there), and counts for less the further back it lies.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents import aggressive, conservative, optimistic
from arena_agents._parts.coarse import FOLDS, RAISES, move_of
from arena_envs.agent.pocket import strength
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import first_after, is_in_hand
from arena_envs.engine.codes import ANTE, BET, CHECK, FOLD
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import fast_math_kernel, inline_kernel, kernel

_BASIC = {
    "aggressive": aggressive.Parameters.checked({}),
    "optimistic": optimistic.Parameters.checked({}),
    "conservative": conservative.Parameters.checked({}),
}
STRATEGIES = tuple(_BASIC)
THRESHOLDS = np.array([(each.weak_below, each.strong_from) for each in _BASIC.values()])
TACTICS = np.array([getattr(_BASIC["aggressive"], row) for row in ("weak", "medium", "strong")])
_STEPS = np.unique(THRESHOLDS)

# Each feature and how many coordinates it has, in the order in which `describe` writes them.
FEATURES = {
    "strength": 1,
    "street": 1,
    "pot odds": 1,
    "pot size": 1,
    "position": 1,
    "players": 1,
    "their sequence": 9,
    "own last action": 3,
    "their folds": 2,
    "their raises": 2,
    "their showdowns": 2,
}
COORDINATES = sum(FEATURES.values())
_THEIRS, _OWN, _HABITS = 6, 15, 18

# The notes on an opponent: for each habit, a total and the number of cases.
NOTES_SHAPE = (3, 2)
_FOLDING, _RAISING, _SHOWING = range(3)
_USUAL = np.array([0.35, 0.3, 0.6])  # the middle of each line
_FEWEST_CASES = 6


@inline_kernel
def tactic_of(strategy: int, now: float) -> int:
    """The row of TACTICS that a basic strategy plays at this strength."""
    return int(now >= THRESHOLDS[strategy, 0]) + int(now >= THRESHOLDS[strategy, 1])


@inline_kernel
def is_contested(table: Table, pocket: Pocket) -> bool:
    """Whether the basic strategies differ on this hand. All agree on the best and the worst."""
    return bool(_STEPS[0] <= strength(table, pocket) < _STEPS[-1])


@inline_kernel
def main_rival(table: Table, seat: int) -> int:
    """The last other player to raise who is still in the hand, or else the next one to the left."""
    for i in range(table.history_size - 1, -1, -1):
        entry = table.history[i]
        if BET <= entry.kind < ANTE and entry.seat != seat and is_in_hand(table, entry.seat):
            return int(entry.seat)
    return first_after(table.in_hand & ~(1 << seat), seat)


@inline_kernel
def _describe_betting(table: Table, seat: int, point: NDArray[np.float32]) -> None:
    theirs, own = 0, 0
    for i in range(table.history_size - 1, -1, -1):
        entry = table.history[i]
        if entry.kind == FOLD or entry.kind >= ANTE:
            continue
        corner = min(entry.kind, BET) - CHECK
        if entry.seat != seat and theirs < 3:
            point[_THEIRS + 3 * theirs + corner] = 0.25 / (1 + theirs)
            theirs += 1
        elif entry.seat == seat and own < 1:
            point[_OWN + corner] = 0.15
            own += 1


@kernel
def describe(table: Table, pocket: Pocket, notes: NDArray[Any], point: NDArray[np.float32]) -> None:
    """Write the situation into `point`. `notes` are those on the main rival.

    The factors are the features' weights in the distance. Saved maps depend on them.
    """
    for i in range(COORDINATES):
        point[i] = 0
    now, seat = strength(table, pocket), pocket.seat
    # Strength is counted in the steps at which some basic strategy changes its tactic.
    for step in _STEPS:
        point[0] += now >= step
    point[1] = 0.1 * table.street + 0.1 * (table.street > 0)
    point[2] = 1.5 * table.to_call / (table.pot + table.to_call)
    point[3] = 0.4 * math.log(max(1.0, table.pot / table.big_blind))
    point[4] = 0.2 * (first_after(table.in_hand, table.button) != seat)
    point[5] = 0.4 * math.log(count_bits(table.in_hand))
    _describe_betting(table, seat, point)
    for habit in range(3):
        total, cases = notes[habit, 0], notes[habit, 1]
        if cases >= _FEWEST_CASES:
            point[_HABITS + 2 * habit] = 2.5 * (total / cases - _USUAL[habit])
        else:
            point[_HABITS + 2 * habit + 1] = 0.3


@kernel
def take_notes(table: Table, seat: int, notes: NDArray[Any]) -> None:
    """Add what everyone saw of one seat in a finished hand."""
    for i in range(table.history_size):
        entry = table.history[i]
        if entry.seat != seat or entry.kind >= ANTE:
            continue
        notes[_RAISING, 0] += move_of(entry.kind) == RAISES
        notes[_RAISING, 1] += 1
        if entry.kind != CHECK and entry.kind != BET:
            notes[_FOLDING, 0] += move_of(entry.kind) == FOLDS
            notes[_FOLDING, 1] += 1
    if table.shown[seat, 0] >= 0:
        notes[_SHOWING, 0] += strength_of(
            table.shown[seat, 0], table.shown[seat, 1], table.board, 5
        )
        notes[_SHOWING, 1] += 1


@fast_math_kernel
def nearest(
    point: NDArray[np.float32],
    weights: NDArray[np.float32],
    centres: NDArray[np.float32],
    count: int,
) -> int:
    """The nearest of the first `count` centres, with each coordinate's square weighted."""
    best, least = 0, np.float32(np.inf)
    for index in range(count):
        gap = point[0] - centres[index, 0]
        if weights[0] * gap * gap >= least:  # strength alone rules out most centres
            continue
        distance = np.float32(0)
        for i in range(COORDINATES):
            gap = point[i] - centres[index, i]
            distance += weights[i] * gap * gap
        if distance < least:
            best, least = index, distance
    return best
