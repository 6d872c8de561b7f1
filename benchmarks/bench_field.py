"""`arena players` and `arena field`, on a card room of 10,000 players and on real hands."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import arena
from arena.stats.players import players
from benchmarks.harness import SCRATCH, Row, command_seconds, rate, real_log

HANDS = 500_000
SHARES = {"rock": 0.2, "shark": 0.3, "fish": 0.3, "gambler": 0.2}


def _list_players(log: Path, stats: str) -> int:
    players(log, stats)
    return HANDS


def measure() -> Iterator[Row]:
    log = SCRATCH / "field-log"
    pool = {"players": 10_000, "shares": SHARES}
    experiment = {"agents": list(SHARES), "table": {"seats": 6}, "matchups": {"pool": pool}}
    arena.run(experiment, log, hands=HANDS)
    for work, stats in (("players", ""), ("players, every statistic", "all")):
        speed = rate(partial(_list_players, log, stats))
        yield Row(f"{work}, six seats", speed, "hands/s")

    start = time.perf_counter()
    words = [sys.executable, "-m", "arena", "field", str(log), "--out", str(SCRATCH / "field")]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, words)
    yield Row("arena field, 10,000 players", time.perf_counter() - start, "s")
    # An upper bound: a child starts with its parent's high-water mark.
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    yield Row("arena field, 10,000 players, peak memory", peak / 1e9, "GB", target=2)

    for name in ("ipoker", "gg"):
        if real := real_log(name):
            seconds = command_seconds("field", real, "--out", SCRATCH / f"field-{name}")
            yield Row(f"arena field with its map, {name}", seconds, "s", target=60)
