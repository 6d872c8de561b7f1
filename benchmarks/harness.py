"""What the benchmarks share: a result's row, the timer, and the real hands."""

import functools
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from sys import executable
from typing import Any

SHARED = Path(__file__).parents[2] / "shared"

_scratch = tempfile.TemporaryDirectory(prefix="arena-bench-")
SCRATCH = Path(_scratch.name)


@dataclass(frozen=True)
class Row:
    """With a peer, `target` is the least ratio to it. Without one, it is the most allowed."""

    work: str
    ours: float
    unit: str
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    note: str = ""


def rate(work: Callable[[], float], seconds: float = 1.5) -> float:
    """Items a second, at best. `work()` returns how many it did; its first call only warms up."""
    work()
    best, stop = 0.0, time.perf_counter() + seconds
    while best == 0 or time.perf_counter() < stop:
        start = time.perf_counter()
        items = work()
        best = max(best, items / (time.perf_counter() - start))
    return best


def command_seconds(*words: object, environment: dict[str, str] | None = None) -> float:
    """How long an `arena` command takes in a new process."""
    start = time.perf_counter()
    command = [executable, "-m", "arena", *map(str, words)]
    subprocess.run(command, check=True, capture_output=True, env=environment)
    return time.perf_counter() - start


@functools.cache
def real_hands(name: str) -> Path | None:
    """A set from ../shared/data, unpacked; None if it is not there."""
    archive = SHARED / "data" / f"{name}.tar.xz"
    if not archive.exists():
        return None
    with tarfile.open(archive) as packed:
        packed.extractall(SCRATCH / name, filter="data")
    return SCRATCH / name


@functools.cache
def real_log(name: str) -> Path | None:
    """The same, imported."""
    if (files := real_hands(name)) is None:
        return None
    command_seconds("import", files, "--out", SCRATCH / f"{name}-log")
    return SCRATCH / f"{name}-log"


def open_spiel_game(seats: int) -> Any:
    """OpenSpiel's no-limit game with stacks of 100 big blinds, and fold, call, pot or all-in."""
    import pyspiel

    blinds, first = ("2 1", "2 1 1 1") if seats == 2 else ("1 2" + " 0" * (seats - 2), "3 1 1 1")
    return pyspiel.load_game(
        f"universal_poker(betting=nolimit,numPlayers={seats},numRounds=4,blind={blinds},"
        f"firstPlayer={first},numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1,"
        f"stack={' '.join(['200'] * seats)},bettingAbstraction=fcpa)"
    )
