"""Naming a slow agent while we wait for it. A thread looks on, so that play pays nothing."""

import os
import sys
import threading
import time
from collections import defaultdict
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary

from arena_envs.errors import printable

_LOOK_SECONDS = 0.1
_FIRST_SECONDS = 2.0
_GROWTH = 3  # between one mention and the next
_CLEAR_LINE = "\r\x1b[K"  # of a progress bar, which may be another process's


class Busy(NamedTuple):
    name: str
    when: str
    turn: object  # equal for as long as it is at one task


class Watched(Protocol):
    def busy(self) -> Busy | None: ...


class _Watcher:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._last_seen: WeakKeyDictionary[Watched, Busy | None] = WeakKeyDictionary()
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def add(self, watched: Watched) -> None:
        with self._lock:
            self._last_seen[watched] = None
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._look_on, daemon=True)
                self._thread.start()

    def remove(self, watched: Watched) -> None:
        with self._lock:
            self._last_seen.pop(watched, None)

    def _look_on(self) -> None:
        waited: dict[str, float] = defaultdict(float)
        due: dict[str, float] = defaultdict(lambda: _FIRST_SECONDS)
        while True:
            time.sleep(_LOOK_SECONDS)
            with self._lock:
                if not self._last_seen:
                    self._thread = None
                    return
                stuck = self._look()
            for busy in stuck:
                waited[busy.name] += _LOOK_SECONDS
                if waited[busy.name] >= due[busy.name]:
                    due[busy.name] *= _GROWTH
                    _mention(busy, waited[busy.name])

    def _look(self) -> list[Busy]:
        """Those that are at the same task as at the last look."""
        stuck = []
        for watched, before in list(self._last_seen.items()):
            busy = self._last_seen[watched] = watched.busy()
            if busy and busy == before:
                stuck.append(busy)
        return stuck


def _mention(busy: Busy, seconds: float) -> None:
    line = f"Waiting for the agent {busy.name!r} {busy.when}; over {seconds:.0f} s in all so far"
    start = _CLEAR_LINE if sys.stderr.isatty() else ""
    print(start + printable(line), file=sys.stderr, flush=True)


watcher = _Watcher()
if os.name == "posix":
    os.register_at_fork(after_in_child=watcher.reset)  # or a fork might find the lock taken
