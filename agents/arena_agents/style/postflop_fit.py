"""From a style's VPIP, PFR and AGR to the thresholds that it plays by after the flop.

One number, `aggression`, moves all of the thresholds, and so sets the ratio of bets and raises to
calls. The aggression that gives an AGR comes from a regression.
"""

import math

import numpy as np
from numpy.typing import NDArray

# The weights of `aggression_terms`, fitted at mixed tables by studies/style_calibration.py.
AGGRESSION_WEIGHTS = np.concatenate(
    [
        [-0.134, 1.91, -0.005, 2.248, -2.052, -1.187, 1.288],
        [-0.153, -0.787, -0.54, -0.179, 0.075, 0.095, -0.134],
    ]
)
_MIDDLE_AGR = 2
_MIDDLE_ROOT_VPIP = 0.55
_KNOTS = (-1.4, -0.8, -0.3, 0.3, 0.9)  # of a linear spline in log AGR

# Each threshold in the middle, and its change at the most aggressive and at the most passive.
_THRESHOLDS = {
    "bet_from": (0.74, -0.02, 0.02),
    "bluff": (0.22, 0.04, -0.04),
    "call_from": (0.56, 0.14, -0.26),
    "raise_from": (0.94, -0.06, 0.06),
}
_AGGRESSION_SCALE = 2
# Far from the middle, thresholds alone cannot reach the target, so bets or calls are thinned out.
_FEWER_BETS_BELOW, _FEWER_BETS_RATE = -2.0, 0.5
_FEWER_CALLS_ABOVE, _FEWER_CALLS_RATE = 1.0, 0.6


def aggression_terms(vpip: float, pfr: float, agr: float) -> NDArray[np.float64]:
    log_agr = math.log(agr / _MIDDLE_AGR)
    bounded_agr = math.tanh(log_agr)
    looseness = math.sqrt(vpip) - _MIDDLE_ROOT_VPIP
    raised_share = pfr / vpip if vpip else 0.0
    spline = [max(0.0, log_agr - knot) for knot in _KNOTS]
    interactions = [
        looseness * bounded_agr,
        looseness * bounded_agr**2,
        raised_share * bounded_agr,
        raised_share * looseness,
    ]
    return np.array([1, log_agr, *spline, looseness, looseness**2, raised_share, *interactions])


def postflop_params(vpip: float, pfr: float, agr: float) -> dict[str, float]:
    return thresholds(float(AGGRESSION_WEIGHTS @ aggression_terms(vpip, pfr, agr)))


def thresholds(aggression: float) -> dict[str, float]:
    """Passive play mostly calls more, and aggressive play mostly raises where it would have called.

    Neither changes how often it bets by much, so an agent disturbs its neighbours' AGR little.
    """
    lean = math.tanh(aggression / _AGGRESSION_SCALE)
    params = {
        name: middle + (aggressive if lean > 0 else passive) * abs(lean)
        for name, (middle, aggressive, passive) in _THRESHOLDS.items()
    }
    params["bets_kept"] = min(1.0, math.exp(_FEWER_BETS_RATE * (aggression - _FEWER_BETS_BELOW)))
    params["calls_kept"] = math.exp(-_FEWER_CALLS_RATE * (aggression - _FEWER_CALLS_ABOVE))
    return params
