"""A mend: in this spot, where the agent would make this move, take that action instead."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.leaks.conditions import Condition
from arena.leaks.features import (
    FEATURES,
    LARGE_FROM,
    SMALL_BELOW,
    VALUES,
    Betting,
    Feature,
    Move,
    move_of,
)
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, PREFLOP
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

# An alternative is one of these, or else a raise by that fraction of the pot.
FOLD_INSTEAD, CALL_INSTEAD = float(FOLD_ACTION), float(CALL_ACTION)

# The moves that can be mended. The words follow `bets` or `raises`.
FOLDS = Condition(Feature.MOVE, frozenset([Move.FOLD]), "")
CALLS = Condition(Feature.MOVE, frozenset([Move.CALL]), "")
RAISES = Condition(Feature.MOVE, frozenset(range(Move.SMALL_RAISE, len(Move))), "")
RAISES_LITTLE = Condition(
    Feature.MOVE, frozenset([Move.SMALL_RAISE]), f"less than {SMALL_BELOW:.0%} of the pot"
)
RAISES_MUCH = Condition(
    Feature.MOVE, frozenset([Move.LARGE_RAISE]), f"{LARGE_FROM:g} times the pot or more"
)
MOVES = (FOLDS, CALLS, RAISES, RAISES_LITTLE, RAISES_MUCH)

# For compiled code. A mask has a bit for each value that the feature may take.
MEND = np.dtype([("masks", "i8", (FEATURES,)), ("alternative", "f8")], align=True)


class Mend(NamedTuple):
    spot: tuple[Condition, ...]  # the street, the betting, and then any others
    move: Condition
    alternative: float

    @property
    def street(self) -> int:
        return min(self.spot[0].values)

    @property
    def betting(self) -> Condition:
        return self.spot[1]

    @property
    def owes(self) -> bool:
        return min(self.betting.values) >= Betting.OWES_BLIND

    @property
    def does(self) -> str:
        return self._kind(self.move == FOLDS, self.move == CALLS)

    @property
    def better(self) -> str:
        return self._kind(self.alternative == FOLD_INSTEAD, self.alternative == CALL_INSTEAD)

    @property
    def size(self) -> float | str | None:
        """Of a better bet or raise, as `--bets` takes it."""
        if self.alternative == math.inf:
            return "all-in"
        return self.alternative if self.alternative > CALL_INSTEAD else None

    def _kind(self, folds: bool, calls: bool) -> str:
        if folds:
            return "fold"
        if calls:
            return "call" if self.owes else "check"
        return "raise" if self.owes or self.street == PREFLOP else "bet"


def mend_records(mends: Sequence[Mend]) -> NDArray[Any]:
    records = np.zeros(len(mends), MEND)
    records["masks"] = _mask(range(VALUES))
    for record, mend in zip(records, mends, strict=True):
        record["alternative"] = mend.alternative
        for condition in (*mend.spot, mend.move):
            record["masks"][condition.feature] = _mask(condition.values)
    return records


def _mask(values: Iterable[int]) -> int:
    return sum(1 << value for value in values)


@inline_kernel
def _allows(mend: Record, features: NDArray[np.uint8], feature: int) -> bool:
    return bool((mend.masks[feature] >> features[feature]) & 1)


@inline_kernel
def is_in_spot(mend: Record, features: NDArray[np.uint8]) -> bool:
    for feature in range(FEATURES):
        if feature != Feature.MOVE.value and not _allows(mend, features, feature):
            return False
    return True


@inline_kernel
def makes_move(mend: Record, features: NDArray[np.uint8]) -> bool:
    return _allows(mend, features, Feature.MOVE.value)


@inline_kernel
def replaced(table: Table, action: int, alternative: float) -> int:
    """The alternative's action, or the agent's own where that is barred or not worth trying."""
    if alternative == FOLD_INSTEAD:
        return FOLD_ACTION if table.to_call else action
    if alternative == CALL_INSTEAD:
        return CALL_ACTION
    if not table.can_raise or move_of(table, action) == Move.USUAL_RAISE.value:
        return action
    return pot_raise(table, alternative)
