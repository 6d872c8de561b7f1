"""Telling the user which agent failed, with their own code's traceback and none of ours."""

import traceback
from typing import Any

from arena_envs.errors import InputError
from arena_envs.packages import is_ours

# An agent that calls sys.exit() has failed like any other. Ctrl-C is the user's own doing.
AGENT_FAULTS = (Exception, SystemExit)


class AgentError(InputError):
    """An agent failed. The message names it."""

    case: Any = None  # a `Case`, if its decision can be replayed
    remarks: Any = None  # the `Remarks` of the unit of work that it stopped
    scores: Any = None  # those of the sessions that the unit had finished


class Fault(InputError):
    """What an agent in another process did wrong. The message goes on from its name: "it ..."."""

    kind = "error"


class Timeout(Fault):
    kind = "timeout"


class Crash(Fault):
    """Its process ended, whatever the status, or hung up."""

    kind = "crash"


class Flood(Fault):
    """It wrote too much, or out of turn."""

    kind = "flood"


class Illegal(Fault):
    """Its answer is no legal action."""

    kind = "illegal"


def users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(
        (frame, line) for frame, line in frames if _is_users(str(frame.f_globals.get("__name__")))
    )


def _is_users(module: str) -> bool:
    return module not in ("contextlib", "bdb") and not is_ours(module)


def cause_of(error: BaseException) -> str:
    """What follows a colon: the user's own traceback, or else the error alone."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = users_frames(error)
    if report.stack:
        return "\n" + "".join(report.format()).rstrip()
    return f" {error}" if isinstance(error, InputError) else f" {error!r}"


def agent_error(name: str, when: str, error: BaseException, hand: object = None) -> AgentError:
    shown = f"\n\n{hand}" if hand else ""
    return AgentError(f"the agent {name!r} failed {when}:{cause_of(error)}{shown}")
