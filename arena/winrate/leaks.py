"""Starting hands that win less than they should, by more than luck and the model's own misfit.

No curve through five equities fits a sound player exactly, so with enough hands nearly every
residual would be "significant". A hand is therefore also set against what the residuals of its
neighbours on the chart lead one to expect, and against how well that works for them.
"""

import itertools

import numpy as np
import pandas as pd

from arena.stats.intervals import t_quantile
from arena.util.arrays import Floats
from arena.winrate.estimators import mean_of
from arena.winrate.spread import jackknife, means_without_each
from arena.winrate.starting_hands import HIDDEN
from arena_envs.cards.notation import STARTING_HANDS

# At most 5% of sound players may be accused. Results and misfit both have heavier tails than
# the normal curve, so the test aims lower and takes its quantile from a t distribution.
_FALSE_ALARMS = 0.02
_MOST_DEGREES = 60
FEWEST_DEALT = 30
_NEIGHBOURS = 10
_LEAST_MISFIT = 0.1  # big blinds a hand

# A hand's place: its two ranks, whether it is suited, and, far from the rest, whether it is a pair.
_ROW, _COLUMN = np.divmod(np.arange(HIDDEN), 13)
_PLACES = np.column_stack(
    [np.minimum(_ROW, _COLUMN), np.maximum(_ROW, _COLUMN), _ROW < _COLUMN, 20 * (_ROW == _COLUMN)]
)
_DISTANCES = np.linalg.norm(_PLACES[:, None] - _PLACES, axis=2)
_NEAREST = _DISTANCES.argsort(kind="stable")[:, 1 : _NEIGHBOURS + 1]
_LIKENESS = np.exp(-(_DISTANCES**2) / (2 * 2.5**2))


def _surprises(residuals: Floats, noise: Floats, swings: Floats) -> tuple[Floats, Floats]:
    """How far each residual is from its prediction by all the others, and that gap's variance.

    Misfit is a Gaussian process over the chart, in proportion to how widely a hand's results
    swing. The sizes of its smooth and its rough part are chosen by likelihood.
    """

    def covariance(smooth: float, rough: float) -> Floats:
        spread = smooth * swings + _LEAST_MISFIT
        own = noise + (rough * swings) ** 2 + _LEAST_MISFIT**2
        return np.asarray(np.outer(spread, spread) * _LIKENESS + np.diag(own))

    def deviance(matrix: Floats) -> float:
        return float(residuals @ np.linalg.solve(matrix, residuals) + np.linalg.slogdet(matrix)[1])

    sizes = itertools.product((0.02, 0.05, 0.12), (0.005, 0.015, 0.04))
    precision = np.linalg.inv(min(itertools.starmap(covariance, sizes), key=deviance))
    pulls, own = precision @ residuals, precision.diagonal()
    # Where a player's range ends the chart is rougher than elsewhere. That is judged from the
    # neighbours' gaps with this hand left out, or else a leak would excuse itself.
    links = np.take_along_axis(precision, _NEAREST, axis=1) / own[:, None]
    gaps = pulls[_NEAREST] - links * pulls[:, None]
    roughness = (gaps**2 / (own[_NEAREST] - links**2 * own[:, None])).mean(axis=1)
    return pulls / own, np.maximum(1, roughness) / own


def starting_hand_table(won: Floats, dealt: Floats, predicted: Floats) -> pd.DataFrame:
    """A row for each starting hand, in bb/100. `won` and `dealt` are by group and hand.

    `shortfall` is how far it is below its prediction, once that is moved as its neighbours suggest.
    It is a `leak` if that is above `detectable`, which allows for 169 comparisons.
    """
    rates, hands = means_without_each(won, dealt), dealt.sum(axis=0)
    residuals = np.where(hands > 0, rates[0] - predicted, 0.0)
    # A hand that has not yet had its big pot looks steadier than it is; its neighbours know.
    squares = np.nan_to_num(jackknife(rates)) ** 2 * hands
    squares = np.maximum(squares, np.median(squares[_NEAREST], axis=1))
    noise = mean_of(squares, hands, 1e6)
    surprises, variances = _surprises(residuals, noise, np.sqrt(squares))
    judged = (hands >= FEWEST_DEALT) & (len(won) > 1)
    one_sided = t_quantile(np.clip(len(won) - 1, 1, _MOST_DEGREES), 1 - 2 * _FALSE_ALARMS / HIDDEN)
    detectable = np.where(judged, one_sided * np.sqrt(variances), np.nan)
    shortfall = np.where(hands > 0, -surprises, np.nan)
    actual = np.where(hands > 0, rates[0], np.nan)
    return pd.DataFrame(
        {
            "hand": STARTING_HANDS,
            "dealt": hands.astype(int),
            "actual": 100 * actual,
            "se": 100 * np.where(judged, np.sqrt(noise), np.nan),
            "predicted": 100 * predicted,
            "residual": 100 * (actual - predicted),
            "shortfall": 100 * shortfall,
            "detectable": 100 * detectable,
            "leak": shortfall > detectable,
        }
    )
