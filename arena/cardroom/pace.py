"""How long a hand takes, given what was done in it and by whom."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena_envs.engine.codes import ANTE, BET, PREFLOP

_MOVES = BET + 1  # a fold, a check, a call, and a bet or raise
_LEAST_HANDS = 200  # to fit
_MOST_DONORS = 5000
_NEAR = 0.02  # the share of the donors, on each side, that count as like a hand


class Pace(NamedTuple):
    """A linear model, whose error is borrowed from a real hand that was expected to take as long.

    This is predictive mean matching with local residuals.
    """

    seconds: NDArray[np.float64]  # for each column of `_work`
    expected: NDArray[np.float64]  # of the donors, rising
    ratios: NDArray[np.float64]  # what each donor took, over what was expected

    @property
    def mean(self) -> float:
        return float(np.mean(self.expected * self.ratios))

    def durations(
        self, batch: Batch, tempos: NDArray[np.float64], rng: np.random.Generator
    ) -> NDArray[np.float64]:
        """In seconds. `tempos` has an item for each seat."""
        expected = _work(batch, tempos) @ self.seconds
        donors = len(self.expected)
        # Many hands are alike, so a hand's place is anywhere among its equals.
        first, last = (np.searchsorted(self.expected, expected, side) for side in ("left", "right"))
        reach = _NEAR * donors
        places = rng.uniform(np.maximum(first - reach, 0), np.minimum(last + reach, donors))
        return np.asarray(np.maximum(expected * self.ratios[places.astype(np.int64)], 1.0))


def usual_pace() -> Pace:
    """Near that of six-seat online tables."""
    before_flop, after_flop = [2.8, 1.7, 3.3, 7.5], [3.0, 3.3, 6.0, 4.0]
    seconds = np.array([*before_flop, *after_flop, 1.5, 2.0])
    noise = np.random.default_rng(0).gamma(10, 1 / 10, _MOST_DONORS)
    return Pace(seconds, np.linspace(5, 70, _MOST_DONORS), noise)


def fit_pace(batch: Batch, seconds: NDArray[np.float64], rng: np.random.Generator) -> Pace:
    """From the hands whose `seconds` are known, or the usual pace if they are too few."""
    from scipy.optimize import nnls

    known = np.flatnonzero(seconds > 0)
    if len(known) < _LEAST_HANDS:
        return usual_pace()
    work = _work(batch, np.ones(batch.seat_offsets[-1]))
    weights = nnls(work[known], seconds[known])[0]
    donors = rng.permutation(known)[:_MOST_DONORS]
    expected = np.maximum(work[donors] @ weights, 1.0)
    order = np.argsort(expected, kind="stable")
    return Pace(weights, expected[order], (seconds[donors] / expected)[order])


def _work(batch: Batch, tempos: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each hand: its moves before the flop and after it, its board's cards, and the deal."""
    kinds = batch["action_kind"]
    moves = np.minimum(kinds, BET) + _MOVES * (batch["action_street"] != PREFLOP)
    weights = tempos[batch.seat_of_action] * (kinds < ANTE)
    cells = batch.hand_of_action * 2 * _MOVES + moves
    counts = np.bincount(cells, weights, len(batch) * 2 * _MOVES)
    cards = (batch["board"] >= 0).sum(axis=1)
    return np.column_stack([counts.reshape(len(batch), -1), cards, np.ones(len(batch))])
