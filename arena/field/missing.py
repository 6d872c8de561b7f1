"""Statistics that a player has had no opportunity for: when they appear, and what stands in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.stats.intervals import Z_95
from arena.util.arrays import Floats, divide

CHANCE = 0.95
FEWEST_PLAYERS = 20
DONORS = 5
_DONOR_CHANCES = 10  # a rate of one in one would be a poor gift


def _terms(hands: NDArray[Any]) -> Floats:
    # The log-odds of having met a rare spot grow as log(hands) at first, and as hands later on.
    return np.column_stack([np.ones(len(hands)), np.log(hands), np.sqrt(hands) / 10])


def hands_needed(hands: NDArray[np.int64], seen: NDArray[np.bool_]) -> tuple[float, float, float]:
    """The hands for a 95% chance of one opportunity, then the ends of its 95% interval.

    Each is NaN where the players cannot tell: if they are too few, or if the answer lies beyond
    the most hands that anybody has.
    """
    from scipy.special import expit, logit
    from sklearn.linear_model import LogisticRegression

    if len(hands) < FEWEST_PLAYERS or not seen.any():
        return np.nan, np.nan, np.nan
    if seen.all():  # with no thin players there is no telling how soon it appears
        return (1.0, 1.0, 1.0) if hands.min() == 1 else (np.nan, np.nan, np.nan)

    rows, players = np.unique(2 * hands + seen, return_counts=True)
    terms = _terms(rows // 2)
    penalty = 1e-3  # only to keep the fit finite when the hands separate the two kinds exactly
    model = LogisticRegression(C=1 / penalty, fit_intercept=False, solver="newton-cholesky")
    slopes = model.fit(terms, rows % 2, sample_weight=players).coef_[0]
    chance = expit(terms @ slopes)
    information = (terms.T * players * chance * (1 - chance)) @ terms + penalty * np.eye(3)

    grid = np.unique(np.geomspace(hands.min(), hands.max(), 2000).round())
    along = _terms(grid)
    margin = Z_95 * np.sqrt((along @ np.linalg.inv(information) * along).sum(1))

    def first_reaching(log_odds: Floats) -> float:
        reached = grid[log_odds >= logit(CHANCE)]
        return float(reached[0]) if len(reached) else np.nan

    fitted = along @ slopes
    return first_reaching(fitted), first_reaching(fitted + margin), first_reaching(fitted - margin)


def match_missing(
    done: Floats, opportunities: Floats, predictors: Floats, rng: np.random.Generator
) -> Floats:
    """Players' rates, with each missing one borrowed by predictive mean matching (Little, 1988).

    A regression on `predictors` ranks the players, and a gap takes the observed rate of one of
    the five donors nearest to it. A statistic with fewer donors than that stays missing.
    """
    from sklearn.linear_model import BayesianRidge
    from sklearn.neighbors import KDTree

    rates = divide(done, opportunities)
    for column, seen in zip(rates.T, opportunities.T, strict=True):
        gaps, donors = np.flatnonzero(seen == 0), np.flatnonzero(seen >= _DONOR_CHANCES)
        if len(donors) < FEWEST_PLAYERS:
            donors = np.argsort(-seen, kind="stable")[: min(FEWEST_PLAYERS, (seen > 0).sum())]
        if len(gaps) == 0 or len(donors) < DONORS:
            continue
        model = BayesianRidge().fit(predictors[donors], column[donors])
        # Gaps use drawn slopes, so that doubt about the regression reaches the imputed values.
        drawn = rng.multivariate_normal(model.coef_, model.sigma_, method="eigh")
        centred = predictors - predictors[donors].mean(0)
        tree = KDTree((centred[donors] @ model.coef_)[:, None])
        nearest = tree.query((centred[gaps] @ drawn)[:, None], DONORS, return_distance=False)
        chosen = nearest[np.arange(len(gaps)), rng.integers(DONORS, size=len(gaps))]
        column[gaps] = column[donors[chosen]]
    return rates
