"""A seat for an agent in another process: timing it, and playing on when it fails."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.conduct import Conduct
from arena_envs.agent.contract import Agent
from arena_envs.agent.faults import Fault, Illegal
from arena_envs.agent.outside.program import OutsideAgent, OutsideBlueprint
from arena_envs.agent.remarks import keep_fault
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.errors import IllegalActionError

Seen = TypeVar("Seen", View, HandResult)

_PATIENCE_SECONDS = 5.0
_PATIENCE_LIMITS = 3
_GROWTH = 10


class Bench:
    """An agent that only ever hangs or dies sits out 10 decisions, then 100, and so on.

    So the time that it costs grows with the logarithm of the hands, and it can still recover.
    """

    def __init__(self, time_limit: float) -> None:
        limits = _PATIENCE_LIMITS * time_limit if math.isfinite(time_limit) else 0
        self._patience = max(_PATIENCE_SECONDS, limits)
        self.decisions_left, self.kind = 0, ""
        self.forgive()

    def forgive(self) -> None:
        self._wasted, self._next_term = 0.0, _GROWTH

    def charge(self, fault: Fault, seconds: float) -> None:
        self._wasted += seconds
        if self._wasted >= self._patience:
            self.decisions_left, self.kind = self._next_term, fault.kind
            self._next_term *= _GROWTH


class Supervised(Agent):
    """It starts the agent when it is first needed. With no `bench`, a fault is raised."""

    def __init__(
        self,
        blueprint: OutsideBlueprint,
        keys: tuple[int, int, int],
        conduct: Conduct,
        bench: Bench | None,
    ) -> None:
        super().__init__(*keys[:2])
        self._blueprint, self._keys, self._conduct, self._bench = blueprint, keys, conduct, bench
        self._agent: OutsideAgent | None = None
        self._is_new = True

    def act(self, view: View) -> Action:
        self._is_new = False
        if self._bench and self._bench.decisions_left:
            self._bench.decisions_left -= 1
            self._conduct.faults[self._bench.kind] += 1
            action = None
        else:
            action = self._attempt(self._timed_action, view)
        return action or (Action.fold() if view.to_call else Action.check())

    def hand_ended(self, result: HandResult) -> None:
        # One that has failed has lost its memory anyway, and waits for its next decision.
        is_benched = self._bench and self._bench.decisions_left
        if self._agent or (self._is_new and not is_benched):
            self._attempt(lambda agent, _: agent.hand_ended(result), result)
        self._is_new = False

    def close(self) -> None:
        agent, self._agent = self._agent, None
        try:
            if agent:
                agent.close()
        except Fault as fault:
            self._count(fault, "at the end")

    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        return self._running().probabilities(view, holdings)

    def _running(self) -> OutsideAgent:
        if self._agent is None:
            self._agent = self._blueprint.fresh(*self._keys)
        return self._agent

    def _timed_action(self, agent: OutsideAgent, view: View) -> Action:
        began = time.monotonic()
        try:
            return Action(checked_action(view, agent.act(view)))
        except IllegalActionError as error:
            raise Illegal(str(error)) from None
        finally:
            seconds = time.monotonic() - max(began, agent.process.ready_at)
            self._conduct.decisions += 1
            self._conduct.seconds += min(seconds, self._blueprint.terms.time_limit)
            if self._bench and not agent.process.is_ended:
                self._bench.forgive()

    def _attempt(
        self, task: Callable[[OutsideAgent, Seen], Action | None], seen: Seen
    ) -> Action | None:
        began = time.monotonic()
        try:
            return task(self._running(), seen)
        except Fault as fault:
            self._count(fault, f"in hand {seen.hand_number}", seen)
            if self._agent and self._agent.process.is_ended:
                self.close()
            if self._bench and not self._agent:
                self._bench.charge(fault, time.monotonic() - began)
            return None

    def _count(self, fault: Fault, when: str, seen: View | HandResult | None = None) -> None:
        if self._bench is None:
            raise fault
        self._conduct.faults[fault.kind] += 1
        keep_fault(self._blueprint.terms.name, fault, f"{when} of session {self._session}", seen)
