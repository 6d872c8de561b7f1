"""Ending a process with all that it started, even if we ourselves are killed.

This file is also run as a script, so it imports nothing of ours.
"""

import os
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
    """Kill the leader of a Unix session, the session's other processes, and their descendants."""
    import psutil

    family = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if leader in (pid, os.getsid(pid)):
                member = psutil.Process(pid)
                family.add(member)
                member.suspend()  # so that it starts no more
                family.update(member.children(recursive=True))
    for member in family:
        with suppress(psutil.Error):
            member.kill()


if __name__ == "__main__":
    kill_family(int(sys.argv[1]))
