"""Ending a process with all that it started, even if we ourselves are killed.

This file is also run as a script, so it imports nothing of ours.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

# `read` fails when the pipe from us closes, as it does however we die.
_WAIT_THEN_RUN = 'read -r line || exec "$@"'


def start_keeper(leader: int) -> "subprocess.Popen[bytes]":
    """A shell that sleeps while we live, and then calls `kill_family`. Kill it to call it off."""
    script = [sys.executable, "-P", __file__, str(leader)]
    return subprocess.Popen(
        ["/bin/sh", "-c", _WAIT_THEN_RUN, "arena-keeper", *script],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def kill_family(leader: int) -> None:
    """Kill a process, its descendants, and all in a Unix session that one of them leads."""
    import psutil

    def is_related(pid: int) -> bool:
        with suppress(OSError, psutil.Error):
            ties = {pid, os.getsid(pid), psutil.Process(pid).ppid()}
            return not ties.isdisjoint({leader, *family})
        return False

    family: set[int] = set()
    try:
        while found := set(filter(is_related, set(psutil.pids()) - family)):
            family |= found
            _signal(found, signal.SIGSTOP)  # so that they start no more
    finally:
        _signal(family, signal.SIGKILL)


def _signal(pids: set[int], number: int) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


if __name__ == "__main__":
    kill_family(int(sys.argv[1]))
