"""Asking an agent for its action probabilities from Python, and checking the answer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import action_with
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.view import View, checked_action
from arena_envs.engine.state import CHOICES, MAX_CHOICES
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.jit.kernels import kernel

_TOLERANCE = 1e-4  # a softmax in single precision adds up well within this

# The codes of actions and their chances, a row for each decision. Some chances may be 0.
Chances = tuple[NDArray[np.int64], NDArray[np.float64]]


class StatesMany(ABC):
    """A Python player of ours that has a quicker way than `probabilities` for each view."""

    @abstractmethod
    def own_chances(self, views: Sequence[View]) -> Chances: ...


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


def own_chances(agent: Agent, views: Sequence[View]) -> Chances:
    """What it states for the cards that it really holds."""
    if isinstance(player := getattr(agent, "player", None), StatesMany):
        return player.own_chances(views)
    stated = [stated_probabilities(agent, view, [view.hole]) for view in views]
    shape = len(views), max(len(offered) for offered, _ in stated)
    codes, chances = np.zeros(shape, np.int64), np.zeros(shape)
    for row, (offered, shares) in enumerate(stated):
        codes[row, : len(offered)], chances[row, : len(offered)] = offered, shares[:, 0]
    return codes, chances


def chosen_offers(
    codes: NDArray[np.int64], chances: NDArray[np.float64], taken: NDArray[np.int64]
) -> NDArray[Any]:
    """A CHOICES for each row, from which the agent must have `taken` an action."""
    offers = np.zeros(len(codes), CHOICES)
    if (row := _fill_offers(codes, chances, taken, offers)) < len(codes):
        raise InputError(
            f"it chose to {action_with(int(taken[row]))}, "
            "but its probabilities(view, holdings) give that action no chance"
        )
    return offers


@kernel
def _fill_offers(
    codes: NDArray[np.int64],
    chances: NDArray[np.float64],
    taken: NDArray[np.int64],
    offers: NDArray[Any],
) -> int:
    """It stops at a row that does not offer what was taken. One with too many actions is empty."""
    for row in range(len(codes)):
        choices, size, is_offered = offers[row], 0, False
        for i in range(codes.shape[1]):
            if chances[row, i] > 0:
                if size < MAX_CHOICES:
                    choices.actions[size] = codes[row, i]
                    choices.probabilities[size] = chances[row, i]
                size += 1
                is_offered |= codes[row, i] == taken[row]
        if not is_offered:
            return row
        choices.size = size if size <= MAX_CHOICES else 0
    return len(codes)
