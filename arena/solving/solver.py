"""`arena.solve`"""

import functools
import math
import os
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from arena.solving.limits import DEFAULT_ACCURACY, DEFAULT_MAX_ITERATIONS
from arena.solving.solution import Solution
from arena.solving.spot import Spot, read_spot
from arena.util.progress import progress
from arena_envs.cores import usable_cores
from arena_envs.errors import InputError
from arena_envs.solver.runouts import Runouts, list_runouts, symmetries_of
from arena_envs.solver.subgame import bytes_needed, new_subgame
from arena_envs.solver.threads import Solver
from arena_envs.solver.tree import Nodes

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_ITERATIONS_PER_CHECK = 10  # a check costs nearly as much as an iteration
_CONVERGENCE = 1.5  # for the progress bar: exploitability falls about as iterations to this power


def solve(
    spot: Spot | Mapping[str, Any] | str | os.PathLike[str],
    *,
    accuracy: float = DEFAULT_ACCURACY,
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
    workers: int | None = None,
) -> Solution:
    """Solve a spot, from a file or a dict.

    It stops when the two best responses together gain `accuracy` percent of the pot or less. The
    exploitability and the value's error are then at most half of that.
    """
    if not 0 < accuracy < math.inf:
        raise InputError(f"--accuracy should be a percentage of the pot above 0, not {accuracy}")
    if max_iterations < 1:
        raise InputError(f"--max-iterations should be 1 or more, not {max_iterations}")
    if workers is not None and workers < 1:
        raise InputError(f"--workers should be 1 or more, not {workers}")
    spot = read_spot(spot)
    with progress("Compiling"):
        _compile()
    nodes, runouts = spot.tree(), _runouts_of(spot)
    threads = max(1, min(workers or usable_cores(), int(runouts[0]["children"])))
    needed = bytes_needed(nodes, runouts, spot.weights > 0, threads)
    free = _free_bytes()
    if needed > free:
        raise _too_large(nodes, runouts, needed, f"only {_gigabytes(free)} is free")
    try:
        return _solve(spot, nodes, runouts, accuracy, max_iterations, threads)
    except MemoryError:
        raise _too_large(nodes, runouts, needed, "this process may not have so much") from None


def _free_bytes() -> int:
    """psutil sees the machine's memory, and not the limit of a container."""
    free = int(psutil.virtual_memory().available)
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        free = min(free, int(limit) - psutil.Process().memory_info().rss)
    return free


def _solve(
    spot: Spot, nodes: Nodes, runouts: Runouts, accuracy: float, max_iterations: int, threads: int
) -> Solution:
    with progress("Solving", total=1) as advance, ThreadPoolExecutor(threads) as pool:
        start, done = time.perf_counter(), 0.0
        weights = spot.weights
        solver = Solver(new_subgame(nodes, runouts, weights, weights > 0), pool, threads)
        while solver.iterations < max_iterations:
            for _ in range(min(_ITERATIONS_PER_CHECK, max_iterations - solver.iterations)):
                solver.iterate()
            first, second = solver.best_responses()
            exploitability = max(0.0, 100 * (first + second) / 2)
            if 2 * exploitability <= accuracy:
                break
            share = (accuracy / 2 / exploitability) ** (1 / _CONVERGENCE)
            share = max(done, share, solver.iterations / max_iterations)
            advance(share - done)
            done = share
        seconds = time.perf_counter() - start
    value = spot.pot * (1 + first - second) / 2
    margin = spot.pot * exploitability / 100
    bounds = (value - margin, value + margin)
    return Solution(value, bounds, exploitability, solver.iterations, seconds, spot, solver.game)


def _runouts_of(spot: Spot) -> Runouts:
    return list_runouts(spot.cards, symmetries_of(spot.cards, spot.weights))


@functools.cache
def _compile() -> None:
    """A tiny spot calls every kernel, so that compiling is not timed."""
    spot = read_spot({"board": "2c3c4c5c", "ranges": ["AhAd", "KhKd"], "pot": 1, "stack": 1})
    _solve(spot, spot.tree(), _runouts_of(spot), DEFAULT_ACCURACY, 1, 1)


def _too_large(nodes: Nodes, runouts: Runouts, needed: int, cause: str) -> InputError:
    streets = nodes["street"][nodes["seat"] >= 0]
    boards = np.bincount(runouts["street"])
    return InputError(
        f"this spot needs {_gigabytes(needed)} of memory, and {cause}. Its tree has "
        f"{len(streets):,} decisions, or {boards[streets].sum():,} with the cards to come. "
        "Use fewer sizes, narrower ranges or a later street"
    )


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:,.1f} GB"
