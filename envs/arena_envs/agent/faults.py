"""Telling the user which agent failed, with their own code's traceback and none of ours."""

import traceback

from arena_envs.errors import InputError
from arena_envs.packages import is_ours

# An agent that calls sys.exit() has failed like any other. Ctrl-C is the user's own doing.
AGENT_FAULTS = (Exception, SystemExit)


class AgentError(InputError):
    """An agent failed. The message names it."""


def agent_error(name: str, when: str, error: BaseException) -> AgentError:
    report = traceback.TracebackException.from_exception(error)
    modules = [
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    report.stack[:] = [
        frame
        for frame, module in zip(report.stack, modules, strict=False)
        if module != "contextlib" and not is_ours(str(module))
    ]
    if report.stack:
        cause = "\n" + "".join(report.format()).rstrip()
    else:
        cause = f" {error}" if isinstance(error, InputError) else f" {error!r}"
    return AgentError(f"the agent {name!r} failed {when}:{cause}")
