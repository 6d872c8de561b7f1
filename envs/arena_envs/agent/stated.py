"""Asking an agent for its action probabilities from Python, and checking the answer."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.contract import Agent, Blueprint, CompiledBlueprint
from arena_envs.agent.view import View, checked_action
from arena_envs.errors import IllegalActionError, InputError

_TOLERANCE = 1e-4  # a softmax in single precision adds up well within this


def can_be_asked_later(blueprint: Blueprint) -> bool:
    """Whether a compiled agent states the same once the hand is over as it would have then.

    One with its own `act` and a memory may have changed that memory while it played.
    """
    return (
        isinstance(blueprint, CompiledBlueprint)
        and blueprint.states_probabilities
        and (blueprint.act is None or not blueprint.remembers)
    )


def stated_probabilities(
    agent: Agent, view: View, holdings: ArrayLike
) -> tuple[list[int], NDArray[np.float64]]:
    """The codes of the actions that the agent may take, and for each a probability by holding."""
    try:
        stated = agent.probabilities(view, holdings)
        offered = {action: shares for action, shares in stated.items() if shares.any()}
        codes = [checked_action(view, action) for action in offered]
    except IllegalActionError as error:
        raise InputError(
            f"probabilities(view, holdings) offers an illegal action: {error}"
        ) from None
    shares = np.array(list(offered.values()), ndmin=2)
    totals = shares.sum(axis=0) if codes else np.zeros(1)
    if (shares < 0).any():
        raise InputError(f"probabilities(view, holdings) gives {shares.min():g}, which is below 0")
    if not (fine := np.abs(totals - 1) < _TOLERANCE).all():
        raise InputError(f"probabilities(view, holdings) add up to {totals[~fine][0]:g}, not 1")
    return codes, shares / totals
