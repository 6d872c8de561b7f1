"""`os._exit` in a user's agent, which would otherwise end a run in silence, and as a success."""

import functools
import os
import sys
import traceback
from typing import NoReturn

# Our modules that run a user's code: to load it, and to make, ask and close an agent.
_CALLERS = (
    "arena_agents._loading.user_modules",
    "arena_envs.agent.python_agent",
    "arena_envs.agent.session",
)


@functools.cache
def catch_hard_exits() -> None:
    """Make `os._exit` raise SystemExit inside an agent. Anywhere else it does what it did."""
    hard_exit, process = os._exit, os.getpid()

    def _exit(status: int) -> NoReturn:
        callers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
        # A process that the agent has forked ends this way as a matter of course.
        if os.getpid() == process and any(name in _CALLERS for name in callers):
            sys.exit(status)
        hard_exit(status)

    os._exit = _exit
