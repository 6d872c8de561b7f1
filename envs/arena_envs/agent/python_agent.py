"""The agent contract over a Python class."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.dice import Dice
from arena_envs.agent.exits import catch_hard_exits
from arena_envs.agent.view import HandResult, View, checked_holdings
from arena_envs.errors import InputError
from arena_envs.jit.fingerprint import names_in

Rngs = Callable[[], list[np.random.Generator]]  # gives the dice for each of some views


class WantsOneAtATime(BaseException):
    """An agent rolled its one `rng` for many hands, so its answers are void. It is no fault."""


@dataclass(frozen=True, eq=False)
class PythonBlueprint(Blueprint):
    """A plain class with `act(view)`, and the keywords for its constructor."""

    player_class: type
    keywords: Mapping[str, Any]
    takes_rng: bool

    @property
    def remembers(self) -> bool:
        return bool(getattr(self.player_class, "remembers", True))

    @property
    def states_probabilities(self) -> bool:
        return hasattr(self.player_class, "probabilities")

    @property
    def acts_for_many(self) -> bool:
        return callable(getattr(self.player_class, "act_many", None))

    @property
    def plays_side_by_side(self) -> bool:
        """With `act` alone it may keep a plan for the hand, though it has no memory."""
        return self.acts_for_many and not self.remembers

    @cached_property
    def batches_bypass_act(self) -> bool:
        """Whether it overrides `act`, and inherits an `act_many` that never mentions `act`."""
        for each in self.player_class.__mro__:
            if "act_many" in vars(each):
                break
            if "act" in vars(each):
                code = getattr(getattr(self.player_class, "act_many", None), "__code__", None)
                return code is not None and "act" not in names_in(code)
        return False

    @cached_property
    def takes_rngs(self) -> bool:
        player_class: Any = self.player_class
        return self.acts_for_many and "rngs" in inspect.signature(player_class.act_many).parameters

    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "PythonAgent":
        return PythonAgent(self, seed, session, copy)


class PythonAgent(Agent):
    """Holds the user's object as `player`, and keys its `rng` anew for each hand."""

    def __init__(self, blueprint: PythonBlueprint, seed: int, session: int, copy: int) -> None:
        super().__init__(seed, session)
        self.blueprint = blueprint
        self.dice: Dice | None = None
        keywords = deepcopy(dict(blueprint.keywords))
        if blueprint.takes_rng or blueprint.takes_rngs:
            self.dice = Dice(seed, session, copy)
        if self.dice and blueprint.takes_rng:
            keywords["rng"] = self.dice.rng
        catch_hard_exits()
        before = self._dice_state()
        self.player = blueprint.player_class(**keywords)
        self.is_like_others = self._dice_state() == before  # of its blueprint

    def _dice_state(self) -> Any:
        return self.dice.rng.bit_generator.state if self.dice else None

    def _key_rng(self, view: View | HandResult) -> None:
        if self.dice:
            self.dice.turn_to(view.hand_number, view.seat)

    def forget_turn(self) -> None:
        if self.dice:
            self.dice.forget_turn()

    def act(self, view: View) -> Action:
        self._key_rng(view)
        action: Action = self.player.act(view)
        return action

    def act_many(self, views: Sequence[View], rngs: Rngs) -> list[Action]:
        given = {"rngs": rngs()} if self.blueprint.takes_rngs else {}
        may_roll_own = self.dice and self.dice.rng in given.get("rngs", ())
        before = self._dice_state()
        answer = self.player.act_many(list(views), **given)
        if not isinstance(answer, Iterable):
            raise InputError(f"act_many(views) should return a list of actions, not {answer!r}")
        actions = list(answer)
        if self.dice and not may_roll_own and self._dice_state() != before:
            self.dice.rng.bit_generator.state = before
            raise WantsOneAtATime
        if len(actions) != len(views):
            raise InputError(f"act_many(views) gave {len(actions)} actions for {len(views)} views")
        return actions

    def hand_ended(self, result: HandResult) -> None:
        if hasattr(self.player, "hand_ended"):
            self._key_rng(result)
            self.player.hand_ended(result)
        self.forget_turn()

    def close(self) -> None:
        if callable(close := getattr(self.player, "close", None)):
            close()

    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        if not self.blueprint.states_probabilities:
            raise InputError("this agent's class has no probabilities(view, holdings) method")
        pairs = checked_holdings(holdings)
        stated = self.player.probabilities(view, pairs)
        if not isinstance(stated, Mapping):
            raise InputError("probabilities(view, holdings) should return {action: chances}")
        return {
            action: np.broadcast_to(np.asarray(chance, np.float64), len(pairs))
            for action, chance in stated.items()
        }
