"""Asking a compiled agent what it would do with each of many holdings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.choices import settle_offers
from arena_envs.engine.codes import CALL_ACTION
from arena_envs.engine.loop import state_choices
from arena_envs.engine.state import Choices, Pocket, Seated, Table
from arena_envs.jit.kernels import kernel

_USUAL_ACTIONS = 8
_ROUNDING = 1e-9


@kernel
def probabilities_by_holding(
    agent: Seated,
    table: Table,
    pocket: Pocket,
    choices: Choices,
    holdings: NDArray[np.int8],
    strengths: NDArray[np.float64],
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The actions that it offers, and their probabilities as [action, holding].

    `pocket`, whose seat is set, is given each holding in turn. One whose strength is -1 is skipped.
    Offers that do not add up to 1 are taken as the engine would roll them.
    """
    actions = np.empty(_USUAL_ACTIONS, np.int64)
    probabilities = np.zeros((_USUAL_ACTIONS, len(holdings)))
    count = 0
    for holding in range(len(holdings)):
        if strengths[holding] < 0:
            continue
        pocket.cards[0], pocket.cards[1] = holdings[holding, 0], holdings[holding, 1]
        for street in range(4):
            pocket.strengths[street] = strengths[holding] if street == table.street else -1.0
        state_choices(agent, table, pocket, choices)
        total = 0.0
        for i in range(choices.size):
            total += choices.probabilities[i]
        if abs(total - 1) > _ROUNDING:
            settle_offers(choices, CALL_ACTION)
        for i in range(choices.size):
            if not choices.probabilities[i] > 0:
                continue
            row = 0
            while row < count and actions[row] != choices.actions[i]:
                row += 1
            if row == len(actions):
                actions, probabilities = _with_more_room(actions, probabilities)
            actions[row] = choices.actions[i]
            probabilities[row, holding] += choices.probabilities[i]
            count = max(count, row + 1)
    return actions[:count], probabilities[:count]


@kernel
def _with_more_room(
    actions: NDArray[np.int64], probabilities: NDArray[np.float64]
) -> tuple[NDArray[Any], NDArray[Any]]:
    more_actions = np.empty(2 * len(actions), np.int64)
    more_probabilities = np.zeros((2 * len(actions), probabilities.shape[1]))
    for row in range(len(actions)):
        more_actions[row] = actions[row]
        for holding in range(probabilities.shape[1]):
            more_probabilities[row, holding] = probabilities[row, holding]
    return more_actions, more_probabilities
