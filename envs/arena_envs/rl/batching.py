"""Asking Python opponents that have `act_many` about all their tables at once."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.batches import players_to_act
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.python_agent import PythonAgent, PythonBlueprint, WantsOneAtATime
from arena_envs.agent.session import Driver
from arena_envs.engine.codes import MAX_SEATS

_ALONE = -1


class Batching:
    """One copy of an opponent answers for all in its seat, so none sees two seats of a hand."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        blueprints = [player.blueprint for player in driver.players]
        distinct = dict.fromkeys(blueprints)
        kinds = {each: number for number, each in enumerate(filter(_takes_batches, distinct))}
        self._kinds = np.array([kinds.get(each, _ALONE) for each in blueprints], np.int64)
        self.is_used = bool(kinds)
        self.needs_results = any(map(_needs_results, distinct))

    def answer(self, games: NDArray[Any], tables: NDArray[np.intp]) -> NDArray[np.intp]:
        """Of the tables that wait for an answer, give those that have got one."""
        players = players_to_act(games, tables)
        kinds = self._kinds[players]
        groups = kinds * MAX_SEATS + games["table"]["to_act"][tables]
        for group in np.unique(groups[kinds != _ALONE]):
            members = groups == group
            if not self._answer(games, tables[members], players[members].tolist()):
                self._kinds[self._kinds == group // MAX_SEATS] = _ALONE
        answered: NDArray[np.intp] = tables[games["answered"][tables]]
        return answered

    def _answer(self, games: NDArray[Any], tables: NDArray[np.intp], players: list[int]) -> bool:
        first = self._driver.agent(players[0])
        if not (isinstance(first, PythonAgent) and first.is_like_others):
            return False
        rngs = partial(self._rngs, games, tables, players)
        try:
            self._driver.answer_many(games, tables, players[0], rngs)
        except WantsOneAtATime:
            return False
        return True

    def _rngs(
        self, games: NDArray[Any], tables: NDArray[np.intp], players: list[int]
    ) -> list[np.random.Generator]:
        hands, seats = (games["table"][name][tables].tolist() for name in ("hand_number", "to_act"))
        rngs = []
        for player, hand, seat in zip(players, hands, seats, strict=True):
            agent: Any = self._driver.agent(player)
            agent.dice.turn_to(hand, seat)
            rngs.append(agent.dice.rng)
        return rngs


def _takes_batches(blueprint: Blueprint | None) -> bool:
    return isinstance(blueprint, PythonBlueprint) and blueprint.plays_side_by_side


def _needs_results(blueprint: Blueprint | None) -> bool:
    if isinstance(blueprint, PythonBlueprint) and blueprint.plays_side_by_side:
        return hasattr(blueprint.player_class, "hand_ended")
    return not (blueprint is None or isinstance(blueprint, CompiledBlueprint))
