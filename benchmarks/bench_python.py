"""Agents written in Python, through `arena.run`: one decision at a time, and in batches."""

import importlib.util
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

import arena
from arena.log.reader import open_log
from arena_envs.agent.encoding import Encoding
from benchmarks.bench_play import open_spiel_rate
from benchmarks.harness import SCRATCH, Row, command_seconds, rate
from benchmarks.python_agents import Forgetful, Ordinary, Seeded


def hands_a_second(agents: dict[str, Any], hands: int, **keys: Any) -> float:
    """All of `arena.run` is timed, the making of agents and the results too."""
    return rate(lambda: arena.run({"agents": agents} | keys, hands=hands, workers=1).hands)


def random_rows() -> Iterator[Row]:
    kinds = {Ordinary: "", Forgetful: ", `remembers = False`", Seeded: ", with `rng.integers`"}
    for seats, table, hands in ((2, "heads-up", 150_000), (6, "six seats", 60_000)):
        keys = {"table": {"seats": seats}, "matchups": [["random"] * seats]}
        ours, theirs = {}, open_spiel_rate(seats)[0]
        for kind in kinds:
            sessions = 1 if kind is Forgetful else 30
            ours[kind] = hands_a_second({"random": kind}, hands // sessions, **keys)
            theirs = max(theirs, open_spiel_rate(seats)[0])
        for kind, words in kinds.items():
            work = f"Python agents, random play, {table}{words}"
            yield Row(work, ours[kind], "hands/s", "OpenSpiel", theirs, 1)


def network_rows() -> Iterator[Row]:
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.manual_seed(0)
    inputs, outputs = Encoding().size, len(Encoding().action_names)
    layers = [nn.Linear(inputs, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU()]
    network = nn.Sequential(*layers, nn.Linear(256, outputs), nn.Softmax(dim=-1))

    @torch.no_grad()
    def policy(observation: Any, mask: Any) -> Any:
        return network(torch.from_numpy(observation))

    def agents(batched: bool) -> dict[str, Any]:
        net = {"type": "policy", "function": policy, "batched": batched}
        return {"net": net, "rival": "aggressive"}

    work, peer = "A torch network of 2 × 256 units, in batches", "one at a time"
    for keys, words, target in (({}, "", 10), ({"variance_reduction": "aivat"}, ", `aivat`", 5)):
        singly = hands_a_second(agents(batched=False), 2000, **keys)
        together = hands_a_second(agents(batched=True), 50_000, **keys)
        yield Row(work + words, together, "hands/s", peer, singly, target)
    rows = np.random.default_rng(0).random((512, inputs), np.float32)
    together = rate(lambda: len(policy(rows, None)))
    singly = rate(lambda: len([policy(row, None) for row in rows]))
    yield Row("That network with no game, 512 at once", together, "decisions/s", peer, singly)


def short_session_rows() -> Iterator[Row]:
    agents = {"mine": "benchmarks.python_agents:Seeded", "rival": "aggressive"}
    file = SCRATCH / "short.yaml"
    file.write_text(json.dumps({"agents": agents, "hands": 1, "repeats": 3000}))
    seconds = min(command_seconds("run", file, "--out", SCRATCH / f"short-{i}") for i in range(2))
    work = "3,000 one-hand sessions of a Python agent, logged"
    yield Row(work, seconds, "s", target=5, note="the whole command, on every core")
    files = len(open_log(SCRATCH / "short-0").manifest.parts)
    yield Row("The files of their log", files, "files", target=10)


def measure() -> Iterator[Row]:
    yield from random_rows()
    if importlib.util.find_spec("torch"):
        yield from network_rows()
    yield from short_session_rows()
