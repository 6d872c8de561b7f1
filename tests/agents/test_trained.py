import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arena
import arena_agents
from arena_agents import saved_type
from arena_envs import Action, InputError, nlhe_v0

# Its scores for fold, call, pot and all-in are 4 × pot odds, 1, 4x and 2x − 1,
# where x is how far hand strength is above a half.
FORMAT_1 = Path(__file__).parent / "data" / "trained-format-1.npz"


def first_view():
    env = nlhe_v0.env()
    env.reset(seed=0, options={"hole": ["AhKh"]})
    return env.view()


def test_a_file_of_format_1_still_plays_as_it_did():
    view, holdings = first_view(), [[51, 50], [0, 21], [46, 50]]
    stated = arena_agents.make("trained", path=FORMAT_1).probabilities(view, holdings)
    x = np.maximum(view.strengths(holdings) - 0.5, 0)
    odds = np.exp([4 * 0.25 + 0 * x, 1 + 0 * x, 4 * x, 2 * x - 1])
    assert list(stated) == [Action.fold(), Action.call(), Action.raise_to(6), Action.raise_to(200)]
    np.testing.assert_allclose(list(stated.values()), odds / odds.sum(axis=0), rtol=1e-5)
    assert saved_type(FORMAT_1) == "trained"
    assert arena_agents.make("trained", path=FORMAT_1, greedy=True).act(view) == Action.raise_to(6)


def test_it_plays_at_any_table_without_torch():
    experiment = {
        "hands": 200,
        "table": {"seats": 6},
        "agents": {"net": {"type": "trained", "path": str(FORMAT_1)}, "random": None},
        "matchups": [["net", "random"] * 3],
    }
    code = (
        f"import sys; sys.modules['torch'] = None; import arena; arena.run({experiment}, workers=1)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def header(**changes):
    with np.load(FORMAT_1) as saved:
        return json.dumps(json.loads(str(saved["header"])) | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"header": header(format=2)}, "in format 2, .* up to format 1; upgrade"),
        ({"header": header(type="bou")}, "damaged"),
        ({"header": header(settings={"history": 2})}, "layer 0 should be"),
        ({"header": "[]"}, "damaged"),
        ({"biases_1": np.array([print] * 4)}, "damaged"),
        ({"biases_1": np.full(4, np.nan)}, "not finite"),
        ({"weights_1": np.ones((2, 3)), "biases_1": np.ones(3)}, "3 outputs for 4 actions"),
    ],
)
def test_a_file_that_cannot_be_played_is_refused(tmp_path, changes, message):
    with np.load(FORMAT_1) as saved:
        np.savez(tmp_path / "agent.npz", **{**saved, **changes})
    with pytest.raises(InputError, match=message):
        arena_agents.make("trained", path=tmp_path / "agent.npz")


@pytest.mark.parametrize("length", [0, 10, 500])
def test_a_cut_file_is_refused(tmp_path, length):
    (tmp_path / "agent.npz").write_bytes(FORMAT_1.read_bytes()[:length])
    with pytest.raises(InputError, match="damaged"):
        arena.run({"agents": {"net": {"type": "trained", "path": tmp_path / "agent.npz"}}})


@pytest.mark.parametrize(("kind", "won"), [("q-learning", 301.5), ("bou", 11.875)])
def test_other_agents_of_format_1_play_as_they_did_under_either_type(kind, won):
    for written in (kind, "trained"):
        saved = {"type": written, "path": FORMAT_1.with_name(f"{kind}-format-1.npz")}
        run = arena.run({"agents": {"a": saved, "b": "aggressive"}, "hands": 200, "repeats": 2})
        assert run.results["bb_per_100"][0] == pytest.approx(won)
