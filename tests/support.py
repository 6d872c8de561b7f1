import json
import signal
import time
from contextlib import suppress

import psutil
import pytest


def slow(*cases):
    """Cases of a parametrized test that only `make test-slow` runs."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*row, marks=pytest.mark.slow) for row in rows]


def parts_of(folder):
    """A log's parts with their checksums, so equal lists mean equal bytes."""
    manifest = folder / "manifest.json"
    return json.loads(manifest.read_text())["parts"] if manifest.exists() else []


def hear_ctrl_c():
    """For a child process: tests that run in the background pass on a deaf ear."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def have_ended(pids, seconds=20):
    """Whether these processes all end. An orphan may stay a zombie where nothing reaps it."""

    def lives(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + seconds
    while any(map(lives, pids)) and time.monotonic() < deadline:
        time.sleep(0.01)
    return not any(map(lives, pids))


def untimed(results):
    """A run's results without the one column that differs from run to run."""
    return results.drop(columns="seconds_per_decision")
