"""Exporting decisions, and searching and splitting a long simulated log."""

from collections.abc import Iterator

import arena
from benchmarks.harness import SCRATCH, Row, rate

HANDS = 500_000


def measure() -> Iterator[Row]:
    seated = ["shark", "rock", "fish", "gambler", "conservative", "optimistic"]
    log, file = SCRATCH / "frames-log", SCRATCH / "decisions.parquet"
    arena.run({"agents": seated, "matchups": [seated], "table": {"seats": 6}}, log, hands=HANDS)
    speed = rate(lambda: arena.export_hands(log, "decisions", file, overwrite=True).exported)
    yield Row("export a million decisions", 1e6 / speed, "s", target=1)
    speed = rate(lambda: arena.search_hands(log, "three_bet and net_bb < 0", "net_bb").searched)
    yield Row("search hands", speed, "seats/s")
    speed = rate(lambda: arena.break_down(log, "position", "shark")["hands"].sum())
    yield Row("breakdown by position", speed, "hands/s")
