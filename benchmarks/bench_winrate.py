"""`arena winrate` on real hands, and its speed on a long simulated log."""

from collections.abc import Iterator

import arena
from arena.winrate.analysis import estimate_winrate
from benchmarks.harness import SCRATCH, Row, command_seconds, rate, real_log

HANDS = 1_000_000


def measure() -> Iterator[Row]:
    seated = ["shark", "rock", "fish", "gambler", "conservative", "optimistic"]
    log = SCRATCH / "winrate-log"
    arena.run({"agents": seated, "matchups": [seated], "table": {"seats": 6}}, log, hands=HANDS)
    speed = rate(lambda: estimate_winrate(log, "shark").hands)
    yield Row("winrate, a million six-seat hands", speed, "hands/s")
    for name in ("ipoker", "gg"):
        if real := real_log(name):
            seconds = command_seconds("winrate", real, "--out", SCRATCH / f"winrate-{name}")
            yield Row(f"arena winrate with pictures, {name}", seconds, "s", target=60)
