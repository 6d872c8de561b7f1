"""How long a command takes in a new process, with an empty compile cache and a full one."""

import os
from collections.abc import Iterator

from benchmarks.harness import SCRATCH, Row, command_seconds


def measure() -> Iterator[Row]:
    yield Row("arena --help", min(command_seconds("--help") for _ in range(5)), "s", target=0.3)
    (file := SCRATCH / "small.yaml").write_text("agents: [aggressive, optimistic]")

    def timed(cache: str, *words: object) -> float:
        return command_seconds(
            *words, environment=os.environ | {"ARENA_CACHE": str(SCRATCH / cache)}
        )

    cold, *warm = (timed("small", "run", file, "--out", SCRATCH / f"small-{i}") for i in range(4))
    yield Row("A small run, cold cache", cold, "s", target=60)
    yield Row("A small run, warm cache", min(warm), "s", target=3)
    yield Row("Compiling", cold - min(warm), "s")
    out = SCRATCH / "demo"
    demo = timed("demo-cache", "run", "demo", "--out", out)
    demo += timed("demo-cache", "analyze", out, "--out", out / "evolution")
    yield Row("make demo, cold cache", demo, "s", target=60)
