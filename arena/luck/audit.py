"""Testing what agents do against what they state, on which the action correction rests.

For each trait of an action, what was done less what was stated sums to a martingale if the agent
is honest. Freedman's inequality (1975) bounds how far that strays, however often it is looked at.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, PREFLOP
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel, kernel

_FOLDS, _CALLS, _RAISES, _SIZE, _TRAITS = range(5)
_DONE, _STATED, _VARIANCE, _DECISIONS, _SUMS = range(5)
_VERBS = ("fold", "check or call", "bet or raise")
_BANDS = ("weak", "middling", "strong")
# By before or after the flop, facing a bet or not, and band of strength.
AUDIT_SHAPE = (2, 2, len(_BANDS), _TRAITS, _SUMS)
# An honest agent passes this exponent in one sum with a chance of about 1e-8.
_PROOF = 20.0


@inline_kernel
def _trait_of(table: Table, action: int, trait: int) -> float:
    """From 0 to 1."""
    if trait == _SIZE:
        raised = max(0, action - table.top_bet)
        return float(raised / (raised + table.pot))
    kind = _FOLDS if action == FOLD_ACTION else _CALLS if action == CALL_ACTION else _RAISES
    return 1.0 if trait == kind else 0.0


@kernel
def add_decision(
    audit: NDArray[np.float64], table: Table, pocket: Pocket, choices: Choices, taken: int
) -> None:
    """`choices` have been settled, so that they add up to 1."""
    band = min(int(strength(table, pocket) * len(_BANDS)), len(_BANDS) - 1)
    sums = audit[int(table.street > PREFLOP), int(table.to_call > 0), band]
    for trait in range(_TRAITS):
        mean = square = 0.0
        for i in range(choices.size):
            value = _trait_of(table, choices.actions[i], trait)
            mean += choices.probabilities[i] * value
            square += choices.probabilities[i] * value * value
        sums[trait, _DONE] += _trait_of(table, taken, trait)
        sums[trait, _STATED] += mean
        sums[trait, _VARIANCE] += max(0.0, square - mean * mean)
        sums[trait, _DECISIONS] += 1


def misstatement(audit: NDArray[Any]) -> str | None:
    """What one agent's sums prove it to misstate, in words; None if nothing."""
    places = {"in all": audit.sum(axis=(0, 1, 2))}
    for postflop, facing, band in np.ndindex(audit.shape[:3]):
        street = "after the flop" if postflop else "before the flop"
        price = "facing a bet" if facing else "with nothing to call"
        places[f"{street}, {price} and with a {_BANDS[band]} hand"] = audit[postflop, facing, band]
    for place, sums in places.items():
        gaps = np.abs(sums[:, _DONE] - sums[:, _STATED])
        for trait in np.flatnonzero(gaps**2 > 2 * _PROOF * (sums[:, _VARIANCE] + gaps / 3)):
            done, stated, _, decisions = sums[trait]
            over = f"over {decisions:,.0f} decisions {place}"
            if trait == _SIZE:
                return (
                    f"{over} its raises were {'larger' if done > stated else 'smaller'} than stated"
                )
            shares = f"{done / decisions:.1%} of the time, and stated {stated / decisions:.1%}"
            return f"{over} it chose to {_VERBS[trait]} {shares}"
    return None
