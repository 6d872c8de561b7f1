"""Any program that reads and writes JSON lines."""

import json
from contextlib import suppress

from arena_envs.agent.action import Action
from arena_envs.agent.faults import Flood, Illegal
from arena_envs.agent.outside.program import OutsideAgent, Program, ProgramBlueprint, own_seed
from arena_envs.agent.view import HandResult, View
from arena_envs.errors import IllegalActionError

_ANSWERS = '{"action": "fold"}, {"action": "call"} or {"action": "raise_to", "amount": 12}'
_QUOTED = 100  # characters of a wrong line


class Parameters(Program):
    pass


class CommandBlueprint(ProgramBlueprint):
    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "CommandAgent":
        return CommandAgent(self, seed, session, copy)


class CommandAgent(OutsideAgent):
    def __init__(self, blueprint: CommandBlueprint, seed: int, session: int, copy: int) -> None:
        super().__init__(seed, session)
        self.process = blueprint.program.start(blueprint.terms, own_seed(seed, session, copy))
        self._has_started = False

    def act(self, view: View) -> Action:
        process, lines = self.process, self.process.lines
        with process.ended_by_fault():
            self._refuse_unasked()
            lines.send(message(view))
            if not self._has_started:
                process.await_start()
                self._has_started = True
            line = lines.receive(process.terms.time_limit)
            answer = _parsed(line)  # after any other line, the real answer may still be coming
            self._refuse_unasked()
        return _action(answer, line)

    def hand_ended(self, result: HandResult) -> None:
        with self.process.ended_by_fault():
            self.process.lines.send(message(result))

    def _refuse_unasked(self) -> None:
        if unasked := self.process.lines.unread():
            raise Flood(f"it wrote {unasked[:_QUOTED]!r} unasked; only `act` takes a line, and one")


def message(seen: View | HandResult) -> str:
    if isinstance(seen, View):
        return json.dumps({"type": "act", "view": seen.to_dict()})
    return json.dumps({"type": "hand_ended", "result": seen.to_dict()})


def _parsed(line: str) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(answer := json.loads(line), dict) and "action" in answer:
            return answer
    raise _not_an_answer(line)


def _action(answer: dict[str, object], line: str) -> Action:
    match answer:
        case {"action": "fold"}:
            return Action.fold()
        case {"action": "call" | "check"}:
            return Action.call()
        case {"action": "raise_to", "amount": int(total) | float(total)} if total is not True:
            with suppress(IllegalActionError):
                return Action.raise_to(total)  # type: ignore[arg-type]
    raise _not_an_answer(line)


def _not_an_answer(line: str) -> Illegal:
    return Illegal(f"it wrote {line[:_QUOTED]!r}, and an answer is {_ANSWERS}")


def blueprint(parameters: Parameters) -> CommandBlueprint:
    return CommandBlueprint(parameters)
