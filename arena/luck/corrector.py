"""The hook through which the runner gets each hand's result with less luck in it."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from arena.luck.correction import COMPILED, NOTED, STATE, UNSTATED, correct_all_in, correct_hand
from arena.luck.fitted import fitted
from arena.luck.heads_up import fit_to_agents, quick_tables
from arena.luck.quick import correct_quickly
from arena_envs.agent.action import Action
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.agent.stated import can_be_asked_later, chosen_offers, own_chances
from arena_envs.agent.view import View, checked_action
from arena_envs.engine.config import TableConfig
from arena_envs.engine.state import GAME
from arena_envs.jit.calls import function_address
from arena_envs.jit.records import new_record

# How many samples of the cards to come. Only `aivat` heads-up leaves so little luck that the
# noise of a rough sample would show.
_ROUGH = {"least_boards": 2, "boards_per_big_blind": 0.25, "all_in_boards": 300}
_FINE = {"least_boards": 6, "boards_per_big_blind": 1.0, "all_in_boards": 2000}


@functools.cache
def _address(correct: Callable[..., None]) -> int:
    return function_address(correct, (GAME, STATE))


def _source(method: str, blueprint: Blueprint) -> int:
    if method == "aivat" and can_be_asked_later(blueprint):
        return COMPILED
    python = isinstance(blueprint, PythonBlueprint)
    return NOTED if method == "aivat" and python and blueprint.states_probabilities else UNSTATED


def _is_audited(blueprint: Blueprint) -> bool:
    if isinstance(blueprint, CompiledBlueprint):
        return blueprint.act is not None and blueprint.is_users
    return True


def _can_model(method: str, blueprint: Blueprint) -> bool:
    """Whether a fresh copy of the agent may be asked how it plays. A learner's would mislead."""
    if isinstance(blueprint, PythonBlueprint):
        return method == "aivat" and blueprint.states_probabilities
    return blueprint.states_probabilities and not blueprint.remembers


class Corrector:
    """Corrects the hands of one game. `blueprints` is by player id, from 0 up.

    `method` is an experiment's `variance_reduction`, or `all-in`, which only pays those at equity.
    Call the compiled function at `address` with (game, state) on each finished hand, before the
    agents learn from it. `state["corrected"]` then holds each seat's result in chips.
    """

    def __init__(self, method: str, table: TableConfig, blueprints: Sequence[Blueprint]) -> None:
        self._sources = [_source(method, blueprint) for blueprint in blueprints]
        # Those must act through `ask`.
        self.is_noted = [source == NOTED for source in self._sources]
        self.state = new_record(STATE)
        models = [each if _can_model(method, each) else None for each in blueprints]
        compiled = all(isinstance(each, CompiledBlueprint) for each in blueprints)
        if compiled and (method, table.seats) == ("chance", 2):
            self.address = _address(correct_quickly)
            self.state["quick"]["swings"], self.state["deal_luck"] = quick_tables(table, models)
            return
        self.address = _address(correct_all_in if method == "all-in" else correct_hand)
        self.state["sources"][: table.seats] = self._sources
        self.state["audited"][: table.seats] = [_is_audited(each) for each in blueprints]
        self.state["rewound"]["rules"] = table.new_game()["rules"]
        residuals = self.state["value_function"]["residuals"]
        residuals[:] = fitted().residuals
        if table.seats == 2 and method != "all-in":
            fit_to_agents(table, models, residuals, self.state["deal_luck"])
        for field, value in (_FINE if (method, table.seats) == ("aivat", 2) else _ROUGH).items():
            self.state[field] = value

    def ask(self, agent: Agent, view: View) -> Action:
        """A Python agent's action. Its probabilities are noted first, as acting may change them."""
        if not self.is_noted[view.player_ids[view.seat]]:
            return agent.act(view)
        stated = own_chances(agent, [view])
        taken = checked_action(view, action := agent.act(view))
        # A decision with more actions than there is room for keeps its luck.
        self.state["noted"][len(view.history)] = chosen_offers(*stated, np.array([taken]))[0]
        return action
