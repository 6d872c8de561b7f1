"""The threads that share an environment's tables."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np

from arena_envs.cores import usable_cores
from arena_envs.errors import InputError
from arena_envs.jit.checked import stop_loops_on

_MOST_THREADS = 1024


class Workers:
    """Each has the same range of tables at every step. The first is the caller's own thread."""

    def __init__(self, workers: int | None, tables: int) -> None:
        if workers is None:
            workers = usable_cores()
        if not isinstance(workers, int | np.integer) or not 1 <= workers <= _MOST_THREADS:
            raise InputError(
                f"workers should be from 1 to {_MOST_THREADS}, or None, not {workers!r}"
            )
        count = min(int(workers), tables)
        edges = [tables * worker // count for worker in range(count + 1)]
        self.shares = [range(*each) for each in pairwise(edges)]
        self.of_table = np.repeat(np.arange(count), np.diff(edges))
        self._pool: ThreadPoolExecutor | None = None
        self._process = 0

    def __getstate__(self) -> dict[str, Any]:
        return {"shares": self.shares, "of_table": self.of_table, "_pool": None, "_process": 0}

    def add_up(self, work: Callable[[range], int]) -> int:
        """The sum of `work` on every share. Of several errors, the first share's is raised."""
        if len(self.shares) == 1:
            return work(self.shares[0])
        pool = self._running_pool()
        others = [pool.submit(work, share) for share in self.shares[1:]]
        try:
            return work(self.shares[0]) + sum(other.result() for other in others)
        except BaseException:
            self.close()  # no thread may still be at the tables
            raise

    def _running_pool(self) -> ThreadPoolExecutor:
        if self._pool is None or self._process != os.getpid():  # a fork leaves the threads behind
            self._process, self._stopping = os.getpid(), threading.Event()
            self._pool = ThreadPoolExecutor(
                len(self.shares) - 1, initializer=stop_loops_on, initargs=(self._stopping,)
            )
        return self._pool

    def close(self) -> None:
        """End the threads, even inside an agent's loop. More work starts them again."""
        pool, self._pool = self._pool, None
        if pool and self._process == os.getpid():
            self._stopping.set()
            pool.shutdown()
