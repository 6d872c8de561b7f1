import importlib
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


@pytest.mark.slow
def test_the_self_play_example_learns_to_beat_random_play():
    example = runpy.run_path(str(EXAMPLES / "self_play.py"))
    results = example["judge"](example["train"](updates=40), hands=3000)
    assert results.query("player == 'random'")["high"].item() < 0


@pytest.mark.slow
def test_the_search_bot_beats_the_mixture_agents(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    assert len((EXAMPLES / "search_agent.py").read_text(encoding="utf-8").splitlines()) < 80
    rivals = ["aggressive", "optimistic", "conservative"]
    agents = {"mine": {"type": "search_agent:Searcher", "deals": 20}} | dict.fromkeys(rivals)
    experiment = {"agents": agents, "matchups": [["mine", rival] for rival in rivals]}
    ranking = run(experiment, hands=1000, workers=1).ranking
    assert ranking.query("agent == 'mine'")["low"].item() > 0


@pytest.mark.slow
def test_the_mccfr_example_learns_what_to_call_a_shove_with(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    assert len((EXAMPLES / "mccfr.py").read_text(encoding="utf-8").splitlines()) < 80
    example = vars(importlib.import_module("mccfr"))
    example["train"](8000)

    def calls(*hands):
        return sum(example["shares"](example["average"][f"r19 {hand}"])[1] for hand in hands) / 4

    assert calls("AK", "AQ", "AJ", "AT") > 0.7 > 0.4 > calls("32", "42", "72", "83")
    assert example["judge"]("random", 3000)["low"].item() > 0
