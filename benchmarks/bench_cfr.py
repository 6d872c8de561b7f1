"""The cfr agent: its play, its tables and its search."""

import os
import time
from collections.abc import Iterator

import numpy as np

import arena_agents
from arena_envs import nlhe_v0
from benchmarks.bench_play import open_spiel_rate, our_rate
from benchmarks.harness import SCRATCH, Row, command_seconds

_TO_THE_TURN = ["raise to 4", "call", "check", "check"]


def search_seconds(street: str, actions: list[str], boards: int) -> list[float]:
    """A decision in a small pot, where the tree is largest, after a bet that is not in it."""
    agent, env, seconds = arena_agents.make("cfr", search=street), nlhe_v0.env(), []
    for seed in range(boards + 1):
        env.reset(seed=seed, options={"actions": [*actions, "bet 3"]})
        start = time.perf_counter()
        agent.act(env.view())
        seconds.append(time.perf_counter() - start)
    return seconds[1:]


def measure() -> Iterator[Row]:
    ours = our_rate(["cfr"], 2, 500_000, logged=False)
    yield Row("cfr against itself", ours, "hands/s", "OpenSpiel", open_spiel_rate(2)[0], 5)
    river = search_seconds("river", [*_TO_THE_TURN, "check", "check"], 40)
    yield Row("a river search, slowest of 40", 1000 * max(river), "ms", target=50)
    yield Row("a turn search, mean", 1000 * np.mean(search_seconds("turn", _TO_THE_TURN, 5)), "ms")
    (file := SCRATCH / "cfr.yaml").write_text("agents: [cfr]\nhands: 30")
    cold = os.environ | {"ARENA_CACHE": str(SCRATCH / "cfr-cache")}
    first = command_seconds("run", file, "--no-log", environment=cold)
    yield Row("cfr's first run, with compiling and its tables", first, "s")
    for entry in (SCRATCH / "cfr-cache").glob("cfr-buckets-*"):
        entry.unlink()
    tables = command_seconds("run", file, "--no-log", environment=cold)
    yield Row("the same, with only its tables to build", tables, "s", target=30)
