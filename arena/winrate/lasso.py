"""What each starting hand should win, given how this player does with hands of its strength."""

import warnings

import numpy as np

from arena.util.arrays import Floats
from arena.winrate.starting_hands import DEALT, EQUITIES

DEGREE = 3  # 55 terms; degree 4 predicted fresh hands no better
FOLDS = 10
FEWEST_HANDS = 500  # below this the folds have next to nothing to predict
_PENALTIES = 20

# The prior, in big blinds a hand above the player's mean. It puts aces 10 above the worst hands,
# kings 6, ace-king suited 1.6 and eights 0.6, about as real players' results at six seats do.
_CURVE = 170 * EQUITIES[:, 4] ** 4
USUAL_CURVE = _CURVE - DEALT @ _CURVE
_STEEPNESS_SPREAD = 1.0  # between players, where the usual curve's is 1
_VARIANCES = 0.1 + _CURVE  # of one deal's result, in proportion: stronger hands play bigger pots
_HANDS_WORTH_THE_PRIOR = 50_000


def predicted_winrates(won: Floats, dealt: Floats, l1_ratio: float = 1.0) -> Floats:
    """The usual curve, made as steep as the results suggest, and bent where they call for it.

    Thousands of hands hold only a few dozen of those that win most, so a fit to them alone
    comes out flat, or follows a few big pots. With very many, that fit takes over: the curve's
    misfit would then outweigh luck, and pass for a leak.
    """
    expected: Floats = _steepness(won, dealt) * USUAL_CURVE
    terms = _terms()
    left = won - dealt * expected
    with_prior = expected + _lasso(left, dealt, _beside_curve(terms), dealt / _VARIANCES, l1_ratio)
    alone = _lasso(won, dealt, terms, dealt, l1_ratio)
    prior_share = 1 / (1 + float(dealt.sum() / _HANDS_WORTH_THE_PRIOR) ** 2)
    return prior_share * with_prior + (1 - prior_share) * alone


def _steepness(won: Floats, dealt: Floats) -> float:
    """The posterior mean of the slope of results on the usual curve. It is never negative."""
    from scipy import special

    seen = dealt > 0
    if seen.sum() < FOLDS:
        return 1.0
    curve, hands = USUAL_CURVE[seen], dealt[seen]
    curve = curve - np.average(curve, weights=hands)
    rates = won[seen] / hands - won.sum() / hands.sum()
    information = hands @ curve**2
    slope = hands @ (curve * rates) / information
    # Strong hands set the slope, and they swing the most, so the noise is judged from them.
    noise = np.average(hands * (rates - slope * curve) ** 2, weights=np.abs(curve)) / information
    if noise == 0:
        return max(float(slope), 0.0)
    prior_share = noise / (noise + _STEEPNESS_SPREAD**2)
    mean = prior_share + (1 - prior_share) * slope
    spread = np.sqrt(prior_share) * _STEEPNESS_SPREAD
    # The mean of a normal cut off at zero, in a form that stays exact far into its tail.
    return float(mean + spread * np.sqrt(2 / np.pi) / special.erfcx(-mean / spread / np.sqrt(2)))


def _terms() -> Floats:
    from sklearn.preprocessing import PolynomialFeatures

    return np.asarray(PolynomialFeatures(DEGREE, include_bias=False).fit_transform(EQUITIES))


def _beside_curve(terms: Floats) -> Floats:
    """The usual curve, and each term of the polynomial less what it shares with that curve."""
    weights = DEALT / _VARIANCES
    curve = _CURVE - np.average(_CURVE, weights=weights)
    shared = (weights * curve) @ terms / (weights @ curve**2)
    return np.column_stack([terms - np.outer(curve, shared), curve])


def _lasso(won: Floats, dealt: Floats, terms: Floats, weights: Floats, l1_ratio: float) -> Floats:
    """A Lasso (an elastic net, for `l1_ratio` below 1) on polynomials in the five equities.

    The penalty is the largest whose cross-validated error is within one standard error of the
    least. The Lasso is from Tibshirani (1996), and the elastic net from Zou and Hastie (2005).
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import ElasticNet, ElasticNetCV
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import scale

    basis = scale(terms)
    seen = dealt > 0
    rates = won[seen] / dealt[seen]
    # A unit spread keeps the elastic net's balance of its two penalties free of the stakes.
    unit = rates.std()
    if unit == 0 or seen.sum() < FOLDS:
        return np.full(len(dealt), won.sum() / dealt.sum())
    sample = basis[seen], rates / unit, weights[seen]
    largest = (
        np.abs(np.cov(*sample[:2], rowvar=False, aweights=sample[2])[-1, :-1]).max() / l1_ratio
    )
    penalties = largest * np.geomspace(1, 3e-3, _PENALTIES)
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    with warnings.catch_warnings():
        # Powers of five similar numbers are nearly collinear: the coefficients settle slowly,
        # long after the predictions have.
        warnings.simplefilter("ignore", ConvergenceWarning)
        path = ElasticNetCV(l1_ratio=l1_ratio, alphas=penalties, cv=folds, max_iter=200, tol=3e-3)
        errors = path.fit(*sample).mse_path_
        best = errors.mean(axis=1).argmin()
        limit = errors[best].mean() + errors[best].std(ddof=1) / np.sqrt(FOLDS)
        penalty = path.alphas_[errors.mean(axis=1) <= limit].max()
        model = ElasticNet(alpha=penalty, l1_ratio=l1_ratio).fit(*sample)
    predicted: Floats = unit * model.predict(basis)
    return predicted
