import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_example_agents_are_short_and_play(arena):
    for name in ("python_agent.py", "jitted_agent.py"):
        assert len((EXAMPLES / name).read_text(encoding="utf-8").splitlines()) < 40
    words = ("--hands", 30, "--no-log", "--workers", 1, "--json")
    results = arena("run", EXAMPLES / "own_agents.yaml", *words).json["results"]
    assert {row["player"] for row in results} == {"watchful", "pot-odds", "conservative"}


def test_the_self_play_example_learns_to_beat_random_play():
    example = runpy.run_path(str(EXAMPLES / "self_play.py"))
    results = example["judge"](example["train"](updates=40), hands=3000)
    assert results.query("player == 'random'")["high"].item() < 0
