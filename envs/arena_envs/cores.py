"""How many cores to work on, where the user does not say."""

import math
from contextlib import suppress
from pathlib import Path

import numba

_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """Those that this process may run on, or as many as its container has the time of."""
    cores: int = numba.config.NUMBA_DEFAULT_NUM_THREADS
    with suppress(OSError, ValueError):  # there is no container, or its quota is `max`
        quota, period = map(int, _CONTAINER_QUOTA.read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores
