"""How long a user waits for a command, with an empty compile cache and a full one."""

import os
import time
from collections.abc import Iterator

import arena
from arena.plots.bankroll_files import write_pictures
from benchmarks.harness import SCRATCH, Row, command_seconds

AGENTS = ["aggressive", "optimistic", "conservative", "rock", "shark", "fish", "gambler", "random"]


def _timed(cache: str, *words: object) -> float:
    return command_seconds(*words, environment=os.environ | {"ARENA_CACHE": str(SCRATCH / cache)})


def _all_mixes(agents: int) -> dict[str, object]:
    mixes = {"table": {"seats": 6}, "matchups": "all-profiles", "hands": 1000, "seed": 1}
    return {"agents": AGENTS[:agents], **mixes}


def _first_runs() -> Iterator[Row]:
    (file := SCRATCH / "small.yaml").write_text("agents: [aggressive, optimistic]")
    cold, *warm = (_timed("small", "run", file, "--out", SCRATCH / f"small-{i}") for i in range(6))
    yield Row("A run of 10,000 hands, cold cache", cold, "s", target=15)
    yield Row("A run of 10,000 hands, warm cache", min(warm), "s", target=1.3)
    out = SCRATCH / "demo"
    demo = _timed("demo-cache", "run", "demo", "--out", out)
    demo += _timed("demo-cache", "analyze", out, "--scheme", "agent", "--out", out / "evolution")
    yield Row("make demo, cold cache", demo, "s", target=25)


def _large_tournaments() -> Iterator[Row]:
    curves = arena.run(_all_mixes(6)).rows["curves"]
    start = time.perf_counter()
    write_pictures(curves, SCRATCH)
    yield Row("bankroll.png, six agents at six seats", time.perf_counter() - start, "s", target=2)

    arena.run(_all_mixes(2), small := SCRATCH / "two")
    command_seconds("report", small)  # compiles
    arena.run(_all_mixes(8), log := SCRATCH / "eight")
    for command in ("analyze", "report"):
        work = f"{command}, all mixes of eight agents at six seats"
        note = "1,000 hands of each mix, on every core"
        yield Row(work, command_seconds(command, log), "s", target=20, note=note)


def measure() -> Iterator[Row]:
    yield Row("arena --help", min(command_seconds("--help") for _ in range(5)), "s", target=0.3)
    yield from _first_runs()
    yield from _large_tournaments()
