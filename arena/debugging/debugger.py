"""`arena.debug`: bring a fresh agent to where it failed, and step into that call."""

import pdb
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from arena.debugging.case_file import read_case
from arena_envs.agent.action import Action
from arena_envs.agent.compiled_agent import CompiledAgent
from arena_envs.agent.contract import Agent
from arena_envs.agent.faults import AGENT_FAULTS, cause_of, users_frames
from arena_envs.agent.python_agent import PythonAgent
from arena_envs.agent.stated import stated_probabilities
from arena_envs.agent.transcript import Case
from arena_envs.agent.view import HandResult, View, checked_action


def debug(case_file: str | Path) -> dict[str, str | None]:
    """Replay the decision at which an agent stopped a run, under pdb. The message names the file.

    Returns the `action` that it takes this time, or its `error`. The file is a pickle, so open
    only your own.
    """
    case, blueprint = read_case(Path(case_file))
    outcome: dict[str, str | None] = {"action": None, "error": None}
    try:
        with closing(blueprint.fresh(*case.keys)) as agent:
            action = _step_into(agent, case, _catch_up(agent, case))
        outcome["action"] = str(action) if action else None
        print(f"No fault this time. Its action: {action}." if action else "No fault this time.")
    except BdbQuit:
        pass
    except AGENT_FAULTS as error:
        outcome["error"] = cause_of(error).strip()
        print(outcome["error"])
        if users_frames(error):
            _Debugger().examine(error)
    return outcome


def _catch_up(agent: Agent, case: Case) -> View | HandResult:
    """Make all the calls but the last, which give it its memory and use up its dice."""
    calls = case.calls()
    last = next(calls)
    for following in calls:
        _call(agent, case, last)
        last = following
    return last


def _call(agent: Agent, case: Case, seen: View | HandResult) -> Action | None:
    if isinstance(seen, HandResult):
        agent.hand_ended(seen)
        return None
    states = isinstance(agent, PythonAgent) and agent.blueprint.states_probabilities
    if states and case.was_asked_to_state:
        stated_probabilities(agent, seen, [seen.hole])
    return Action(checked_action(seen, agent.act(seen)))


def _step_into(agent: Agent, case: Case, seen: View | HandResult) -> Action | None:
    print(f"{seen}\n\n`c` runs on to the fault, `n` takes a step, and `q` leaves.")
    if isinstance(agent, CompiledAgent):
        return _step_into_compiled(agent, case, seen)
    if isinstance(agent, PythonAgent):
        agent.player = _SteppedInto(agent.player)
    return _call(agent, case, seen)


def _step_into_compiled(agent: CompiledAgent, case: Case, seen: View | HandResult) -> Action | None:
    function, arguments = agent.as_python(seen, case.memory, case.stream)
    code = _Debugger().step_into(function, *arguments)
    if isinstance(seen, HandResult):
        return None
    if agent.blueprint.act:
        return Action(checked_action(seen, Action(int(code))))
    stated_probabilities(agent, seen, [seen.hole])  # it refuses any illegal offer
    return None


class _Debugger(pdb.Pdb):
    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()

    def step_into(self, function: Callable[..., Any], *arguments: Any) -> Any:
        result = self.runcall(function, *arguments)
        if self.has_quit:
            raise BdbQuit
        return result

    def examine(self, error: BaseException) -> None:
        self.reset()
        self.interaction(None, error.__traceback__)


class _SteppedInto:
    """Stands for the user's object, so that the debugger stops in their code and not in ours."""

    def __init__(self, player: Any) -> None:
        self._player = player

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._player, name)
        return method if name == "close" else partial(_Debugger().step_into, method)
