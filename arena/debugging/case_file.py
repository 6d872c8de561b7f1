"""The file that holds a failed decision, and the command that replays it.

It is a temporary file, since a run that stops before it has kept a hand takes its folder away.
"""

import os
import pickle
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from arena.util.pickles import CodePickler
from arena.version import VERSION
from arena_agents import blueprint
from arena_agents.command import CommandBlueprint, message
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.faults import AgentError
from arena_envs.agent.outside.program import SEED_VARIABLE, own_seed
from arena_envs.agent.transcript import Case
from arena_envs.errors import InputError

_FIRST_LINE = f"A decision kept by holdem-arena {VERSION}\n".encode()


@contextmanager
def offering_replay() -> Iterator[None]:
    """An agent's failure in this block gains the command that replays it."""
    try:
        yield
    except AgentError as error:
        if error.case:
            # Whatever keeps the file from being written, the failure itself must still be told.
            with suppress(OSError, TypeError, pickle.PicklingError, InputError):
                error.args = (f"{error}\n\n{_offer(error.case)}",)
        raise


def _offer(case: Case) -> str:
    design = blueprint(*case.origin)
    lacks = "" if case.is_whole else " (the session was long, so its first hands are left out)"
    if isinstance(design, CommandBlueprint):
        path = _write("".join(f"{message(seen)}\n" for seen in case.calls()).encode(), ".jsonl")
        folder, words = shlex.quote(str(design.program.folder)), shlex.join(design.program.run)
        seed = f"{SEED_VARIABLE}={own_seed(*case.keys)}"
        return (
            f"To feed it the same input{lacks}, as under a debugger:\n"
            f"  (cd {folder} && {seed} {words} < {path})"
        )
    # A class from a script or a notebook cannot be imported again, so it goes along.
    in_main = case.origin.agent_type.startswith("__main__:")
    content = BytesIO()
    pickle.dump(sys.path, content)
    CodePickler(content).dump((case, design if in_main else None))
    path = _write(_FIRST_LINE + content.getvalue(), ".case")
    return f"To replay this decision under the debugger{lacks}:\n  arena debug {path}"


def _write(content: bytes, suffix: str) -> str:
    descriptor, path = tempfile.mkstemp(suffix, "arena-")
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
    return shlex.quote(path)


def read_case(path: Path) -> tuple[Case, Blueprint]:
    """With the agent's code as it is now, so that a mended one can be tried."""
    try:
        with path.open("rb") as file:
            if file.read(len(_FIRST_LINE)) != _FIRST_LINE:
                raise InputError(f"{path}: this is no decision that a run of this version has kept")
            sys.path += [place for place in pickle.load(file) if place not in sys.path]
            case, design = pickle.load(file)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (pickle.UnpicklingError, EOFError) as error:
        raise InputError(f"{path}: damaged ({error})") from None
    return case, design or blueprint(*case.origin)
