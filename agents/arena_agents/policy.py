"""Any function from (observation, mask) to probabilities, with the environments' own encoding."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
import pydantic
from numpy.typing import NDArray
from pydantic import Field

from arena_agents._loading.user_modules import load_object
from arena_envs.agent.action import Action
from arena_envs.agent.contract import PythonBlueprint
from arena_envs.agent.encoding import Encoding, write_decision
from arena_envs.agent.view import View, restore
from arena_envs.engine.state import POCKET, TABLE
from arena_envs.errors import IllegalActionError
from arena_envs.jit.records import new_record
from arena_envs.settings import folder_of

Policy = Callable[[NDArray[np.float32], NDArray[np.int8]], Any]


class _Named(NamedTuple):
    name: str
    call: Policy


def _load(function: Any, info: pydantic.ValidationInfo) -> _Named:
    if isinstance(function, str) and ":" in function:
        named = _Named(function, load_object(function, folder_of(info)))
    else:
        named = _Named(getattr(function, "__name__", type(function).__name__), function)
    if not callable(named.call):
        raise ValueError(f"{function!r} should name a callable, as in my_net:policy")
    return named


class Parameters(Encoding):
    function: Annotated[
        Any, pydantic.AfterValidator(_load), pydantic.PlainSerializer(lambda named: named.name)
    ] = Field(description="the callable, as module:name")


class PolicyPlayer:
    remembers = False

    def __init__(self, rng: np.random.Generator, parameters: Parameters) -> None:
        self._rng, self._parameters = rng, parameters
        self._encoding = parameters.record()
        self._menu = np.zeros(len(parameters.action_names), np.int64)
        self._table, self._pocket = new_record(TABLE), new_record(POCKET)

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyPlayer, (self._rng, self._parameters)

    def _ask(self) -> NDArray[np.float64]:
        """The chance of each entry of the menu. What is masked gets none."""
        observation = np.empty(self._parameters.size, np.float32)
        mask = np.zeros(len(self._menu), np.int8)
        write_decision(self._table, self._pocket, self._encoding, observation, self._menu, mask)
        answer = self._parameters.function.call(observation, mask.copy())
        if hasattr(answer, "detach"):  # a torch tensor
            answer = answer.detach().tolist()
        try:
            probabilities = np.asarray(answer, np.float64).reshape(len(mask))
        except (TypeError, ValueError):
            raise IllegalActionError(
                f"the policy should return {len(mask)} probabilities, one for each of "
                f"{', '.join(self._parameters.action_names)}, not {answer!r}"
            ) from None
        legal: NDArray[np.float64] = np.where(mask, probabilities, 0)
        if not (legal.min() >= 0 and 0 < legal.sum() < np.inf):
            raise IllegalActionError(
                f"the policy's {probabilities.tolist()} are not probabilities of the actions "
                f"that the mask {mask.tolist()} allows"
            )
        legal /= legal.sum()
        return legal

    def act(self, view: View) -> Action:
        restore(view, self._table, self._pocket)
        running = self._ask().cumsum()
        index = running.searchsorted(self._rng.random() * running[-1], side="right")
        return Action(int(self._menu[index]))

    def probabilities(
        self, view: View, holdings: NDArray[np.int8]
    ) -> dict[Action, NDArray[np.float64]]:
        restore(view, self._table, self._pocket)
        probabilities = np.zeros((len(holdings), len(self._menu)))
        for row in np.flatnonzero(~np.isin(holdings, view.board).any(axis=1)):
            self._pocket["cards"], self._pocket["strengths"] = holdings[row], -1.0
            probabilities[row] = self._ask()
        offered = np.flatnonzero(probabilities.any(axis=0))
        return {Action(int(self._menu[index])): probabilities[:, index] for index in offered}


def blueprint(parameters: Parameters) -> PythonBlueprint:
    return PythonBlueprint(PolicyPlayer, {"parameters": parameters}, takes_rng=True)
