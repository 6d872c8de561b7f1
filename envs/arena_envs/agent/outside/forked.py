"""A user's Python or compiled agent in a process of its own, which is a fork of ours.

A fork starts in milliseconds, with the user's module as it was imported. We send a line for each
call, and it answers with one of JSON.
"""

import faulthandler
import functools
import gc
import json
import random
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from io import BufferedReader, FileIO
from typing import Any

import numpy as np
from numba.core import event

from arena_envs.agent.action import Action
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.dice import Dice
from arena_envs.agent.exits import catch_hard_exits
from arena_envs.agent.faults import Fault, Illegal, cause_of
from arena_envs.agent.memory_audit import AuditedAgent
from arena_envs.agent.outside.process import SECONDS_TO_EXIT, Process
from arena_envs.agent.outside.program import OutsideAgent, OutsideBlueprint, own_seed
from arena_envs.agent.python_agent import PythonAgent
from arena_envs.agent.view import HandResult, View, checked_action, packed, unpacked
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.errors import IllegalActionError
from arena_envs.jit.streams import hand_key, subkey

_CLOSE = "close"
# Lines before an answer, about time that is not the agent's own.
_STOP_CLOCK, _RESET_CLOCK = "stop", "reset"
_LONGEST_CAUSE = 4000


@dataclass(frozen=True, eq=False)
class ForkedBlueprint(OutsideBlueprint):
    inner: Blueprint
    audits: bool = False

    @property
    def remembers(self) -> bool:
        return self.inner.remembers

    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "ForkedAgent":
        _load_kernels()
        catch_hard_exits()  # here, so that in the fork `os._exit` is what it says
        if isinstance(self.inner, CompiledBlueprint):
            self.inner.addresses()
        return ForkedAgent(self, seed, session, copy)


@functools.cache
def _load_kernels() -> None:
    """Those that most agents call, once, rather than in every fork."""
    game = TableConfig.checked({}).new_game()
    start_hand(game, 0, 0, 0)
    View(game, 0).to_dict()
    subkey(hand_key(0, 0, 0), 0)
    Dice(0, 0, 0).turn_to(0, 0)


class ForkedAgent(OutsideAgent):
    def __init__(self, blueprint: ForkedBlueprint, seed: int, session: int, copy: int) -> None:
        super().__init__(seed, session)
        self._terms = blueprint.terms
        serve = functools.partial(_serve, blueprint, (seed, session, copy))
        self.process = Process.fork(serve, self._terms)
        try:
            self._exchange(None, self._terms.start_limit)
        except Fault as fault:
            self.process.kill()
            raise type(fault)(f"as it started, {fault}") from None

    def act(self, view: View) -> Action:
        return Action(self._exchange(packed(view).hex(), self._terms.time_limit))

    def hand_ended(self, result: HandResult) -> None:
        self._exchange(packed(result).hex(), self._terms.time_limit)

    def close(self) -> None:
        if not self.process.is_ended:
            try:
                self._exchange(_CLOSE, max(self._terms.time_limit, SECONDS_TO_EXIT))
            finally:
                self.process.kill()

    def _exchange(self, request: str | None, limit: float) -> Any:
        lines, seconds = self.process.lines, limit
        latest = time.monotonic() + limit + self._terms.start_limit
        with self.process.ended_by_fault():
            if request:
                lines.send(request)
            while (line := lines.receive(seconds)) in (_STOP_CLOCK, _RESET_CLOCK):
                left = max(0, latest - time.monotonic())
                seconds = left if line == _STOP_CLOCK else min(left, limit)
                self.process.ready_at = time.monotonic()
        answer = json.loads(line)
        if "cause" in answer:
            raise (Illegal if answer["illegal"] else Fault)(answer["cause"])
        return answer["code"]


class _Compiling(event.Listener):  # type: ignore[misc]
    """Numba compiles or loads a function when it is first called, and that is part of starting."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._depth = say, 0

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._say(_STOP_CLOCK)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._say(_RESET_CLOCK)


def _serve(
    blueprint: ForkedBlueprint, keys: tuple[int, int, int], requests: FileIO, answers: FileIO
) -> None:
    agent: Agent

    def say(line: str) -> None:
        answers.write(f"{line}\n".encode())

    def start() -> None:
        nonlocal agent
        agent = blueprint.inner.fresh(*keys)
        if blueprint.audits and isinstance(agent, PythonAgent):
            agent = AuditedAgent(agent, before_replay=lambda: say(_RESET_CLOCK))

    def call(request: str) -> int | None:
        if request == _CLOSE:
            agent.close()
        elif isinstance(seen := unpacked(bytes.fromhex(request)), View):
            return checked_action(seen, agent.act(seen))
        else:
            agent.hand_ended(seen)
        return None

    _settle_in(own_seed(*keys))
    event.register("numba:compiler_lock", _Compiling(say))
    say(_answer(start))
    for request in BufferedReader(requests):
        say(_answer(functools.partial(call, request.decode().strip())))


def _settle_in(seed: int) -> None:
    gc.freeze()  # what it inherits is not its own to finalise
    faulthandler.enable(sys.stderr)
    # Otherwise all forks would roll the same global dice.
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # its pool of threads does not survive a fork


def _answer(call: Callable[[], int | None]) -> str:
    try:
        return json.dumps({"code": call()})
    except BaseException as error:
        cause = cause_of(error).strip()[-_LONGEST_CAUSE:]
        return json.dumps({"cause": cause, "illegal": isinstance(error, IllegalActionError)})
    finally:
        sys.stdout.flush()
