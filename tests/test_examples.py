import runpy
from pathlib import Path

import pytest

from arena import run

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_example_agents_are_short_and_play(arena):
    for name in ("python_agent.py", "jitted_agent.py"):
        assert len((EXAMPLES / name).read_text(encoding="utf-8").splitlines()) < 40
    words = ("--hands", 30, "--no-log", "--workers", 1, "--json")
    results = arena("run", EXAMPLES / "own_agents.yaml", *words).json["results"]
    assert {row["player"] for row in results} == {"watchful", "pot-odds", "conservative"}


def test_the_range_player_and_its_compiled_twin_play_the_same_hands(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    winrates = []
    for kind in ("range_agent:RangePlayer", "jitted_range_agent:range_player"):
        experiment = {"agents": {"mine": {"type": kind}, "shark": "shark"}}
        winrates.append(run(experiment, hands=300, workers=1).results["bb_per_100"].tolist())
    assert winrates[0] == pytest.approx(winrates[1])
    assert any(winrates[0])


def test_the_self_play_example_learns_to_beat_random_play():
    example = runpy.run_path(str(EXAMPLES / "self_play.py"))
    results = example["judge"](example["train"](updates=40), hands=3000)
    assert results.query("player == 'random'")["high"].item() < 0
