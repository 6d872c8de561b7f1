"""What each starting hand should win, given how this player does with hands of its strength."""

import warnings

import numpy as np

from arena.winrate.estimators import Floats
from arena.winrate.starting_hands import EQUITIES

DEGREE = 3  # 55 terms; degree 4 predicted fresh hands no better
FOLDS = 10
FEWEST_HANDS = 500  # below this the folds have next to nothing to predict
_PENALTIES = 20


def predicted_winrates(won: Floats, dealt: Floats, l1_ratio: float = 1.0) -> Floats:
    """A Lasso (an elastic net, for `l1_ratio` below 1) on polynomials in the five equities.

    Hands are weighted by how often they were dealt. The penalty is the largest whose
    cross-validated error is within one standard error of the least. The Lasso is from
    Tibshirani (1996), and the elastic net from Zou and Hastie (2005).
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import ElasticNet, ElasticNetCV
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import PolynomialFeatures, scale

    basis = scale(PolynomialFeatures(DEGREE, include_bias=False).fit_transform(EQUITIES))
    seen = dealt > 0
    rates = won[seen] / dealt[seen]
    # A unit spread keeps the elastic net's balance of its two penalties free of the stakes.
    unit = rates.std()
    if unit == 0 or seen.sum() < FOLDS:
        return np.full(len(dealt), won.sum() / dealt.sum())
    sample = basis[seen], rates / unit, dealt[seen]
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
