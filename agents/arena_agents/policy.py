"""Any function from (observation, mask) to probabilities, with the environments' own encoding."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
import pydantic
from numpy.typing import NDArray
from pydantic import Field

from arena_agents._loading.user_modules import load_object
from arena_envs.agent.action import Action, action_with
from arena_envs.agent.encoding import Encoding
from arena_envs.agent.generator import fractions_from
from arena_envs.agent.observing import Decisions, Observer
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.agent.stated import Chances, StatesMany
from arena_envs.agent.view import View
from arena_envs.errors import IllegalActionError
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
    batched: bool = Field(False, description="it takes and gives a row for each of many decisions")


class PolicyPlayer(StatesMany):
    remembers = False

    def __init__(self, rng: np.random.Generator, parameters: Parameters) -> None:
        self._rng, self._parameters = rng, parameters
        self._observer = Observer(parameters)

    def act(self, view: View) -> Action:
        return self._roll([view], [self._rng])[0]

    def _roll(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        menus, chances = self.own_chances(views)
        running = chances.cumsum(axis=1)
        dice = fractions_from(rngs) * running[:, -1]
        chosen = (running > dice[:, np.newaxis]).argmax(axis=1)
        return list(map(action_with, menus[np.arange(len(menus)), chosen].tolist()))

    def own_chances(self, views: Sequence[View]) -> Chances:
        decisions = self._observer.decisions(views)
        return decisions.menus, self._ask(decisions)

    def probabilities(
        self, view: View, holdings: NDArray[np.int8]
    ) -> dict[Action, NDArray[np.float64]]:
        is_on_board = np.zeros(52, np.bool_)
        is_on_board[list(view.board)] = True
        live = np.flatnonzero(~is_on_board[holdings].any(axis=1))
        if not len(live):
            return {}
        decisions = self._observer.decisions([view], holdings[live])
        menu = decisions.menus[0]
        probabilities = np.zeros((len(holdings), len(menu)))
        probabilities[live] = self._ask(decisions)
        offered = np.flatnonzero(probabilities.any(axis=0))
        return {Action(int(menu[index])): probabilities[:, index] for index in offered}

    def _ask(self, decisions: Decisions) -> NDArray[np.float64]:
        """The chance of each entry of each menu. What is masked gets none."""
        masks, answers = decisions.masks, self._answers(decisions)
        legal: NDArray[np.float64] = np.where(masks, answers, 0)
        totals = legal.sum(axis=1, keepdims=True)
        if not (legal.min() >= 0 and totals.min() > 0 and totals.max() < np.inf):
            row = ((legal >= 0) & (totals > 0) & (totals < np.inf)).all(axis=1).argmin()
            raise IllegalActionError(
                f"the policy's {answers[row].tolist()} are not probabilities of the actions "
                f"that the mask {masks[row].tolist()} allows"
            )
        legal /= totals
        return legal

    def _answers(self, decisions: Decisions) -> NDArray[np.float64]:
        policy, masks = self._parameters.function.call, decisions.masks.copy()
        answers = np.empty(masks.shape)
        for row, (observation, mask) in enumerate(zip(decisions.observations, masks, strict=True)):
            answer = policy(observation, mask)
            try:
                answers[row] = _numbers(answer).reshape(len(mask))
            except (TypeError, ValueError):
                raise self._misshapen(f"{len(mask)} probabilities", repr(answer)) from None
        return answers

    def _misshapen(self, wanted: str, given: str) -> IllegalActionError:
        names = ", ".join(self._parameters.action_names)
        return IllegalActionError(
            f"the policy should return {wanted}, one for each of {names}, not {given}"
        )


class BatchedPolicyPlayer(PolicyPlayer):
    def act_many(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        return self._roll(views, rngs)

    def _answers(self, decisions: Decisions) -> NDArray[np.float64]:
        rows, width = decisions.masks.shape
        answer = self._parameters.function.call(decisions.observations, decisions.masks.copy())
        wanted = f"an array of shape ({rows}, {width}): for each observation a row of probabilities"
        try:
            answers = _numbers(answer)
        except (TypeError, ValueError):
            raise self._misshapen(wanted, f"{answer!r:.200}") from None
        if answers.shape != (rows, width):
            raise self._misshapen(wanted, f"shape {answers.shape}")
        return answers


def _numbers(answer: Any) -> NDArray[np.float64]:
    if hasattr(answer, "detach"):  # a torch tensor
        answer = answer.detach().cpu().double().numpy()
    return np.asarray(answer, np.float64)


def blueprint(parameters: Parameters) -> PythonBlueprint:
    player = BatchedPolicyPlayer if parameters.batched else PolicyPlayer
    return PythonBlueprint(player, {"parameters": parameters}, takes_rng=True)
