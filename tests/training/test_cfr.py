import numpy as np
import pytest

import arena as api
from arena_agents.cfr.strategy import load_strategies
from arena_envs import InputError
from arena_envs.cards.holdings import COMBINATIONS
from studies.curves import read_curves
from studies.push_fold import KNOWN, pushes_and_calls

PUSH_OR_FOLD = {"type": "cfr", "bets": ["all-in"], "limp": False}


def train(out, table=None, resume=False, **keys):
    file = {"table": table or {"stack": 20}, "train": PUSH_OR_FOLD | keys}
    return api.train(file, out, resume)[0]


def shares(path):
    return [COMBINATIONS @ each / COMBINATIONS.sum() for each in pushes_and_calls(path)]


@pytest.mark.slow
def test_it_finds_the_known_equilibrium_of_push_or_fold(tmp_path):
    path = train(tmp_path, iterations=6_000_000, threads=1)
    assert shares(path) == pytest.approx([KNOWN["pushes"], KNOWN["calls"]], abs=0.015)
    curves = read_curves(tmp_path / "tensorboard")
    values = curves[curves["tag"] == "button_bb_per_100/10bb"]["value"][50:]
    assert values.mean() == pytest.approx(100 * KNOWN["value"], abs=0.2 + 4 * values.sem())


@pytest.mark.slow
def test_antes_widen_the_ranges_and_rake_narrows_the_calls(tmp_path):
    stakes = {"blinds": [50, 100], "stack": 1000}
    plain, anted, raked = (
        shares(train(tmp_path / str(i), stakes | more, iterations=400_000))
        for i, more in enumerate([{}, {"ante": 40}, {"rake": 0.2}])
    )
    assert anted[0] > plain[0] + 0.05
    assert raked[1] < plain[1] - 0.05 < anted[1]


def test_a_resumed_training_goes_on_as_if_never_stopped(tmp_path):
    whole = train(tmp_path / "whole", iterations=40_000, threads=1)
    train(tmp_path / "cut", iterations=20_000, threads=1)
    resumed = train(tmp_path / "cut", resume=True, iterations=40_000, threads=1)
    assert (
        load_strategies(whole)[0].probabilities == load_strategies(resumed)[0].probabilities
    ).all()
    (tmp_path / "cut" / "checkpoint-20.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"checkpoint-20\.npz is damaged"):
        train(tmp_path / "cut", resume=True, iterations=50_000)


@pytest.mark.slow
def test_a_small_game_with_all_four_streets_learns_to_beat_a_caller(tmp_path):
    keys = {"bets": [1, "all-in"], "limp": True, "iterations": 60_000, "other_stacks": [4]}
    path = train(tmp_path, {"stack": 30}, **keys)
    assert [each.stack for each in load_strategies(path)] == [30, 8]
    agents = {"mine": {"type": "trained", "path": path}, "caller": "always-call"}
    run = api.run({"agents": agents, "table": {"stack": 30}, "hands": 5000, "duplicate": True})
    assert run.results["low"][0] > 30


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ({"table": {"seats": 3}}, "heads-up only"),
        ({"opponents": ["shark"]}, "self-play alone"),
        ({"table": {"stack": 1}}, "nothing to decide"),
        ({"train": {"type": "cfr", "bets": {"flop": [0.5, "big"]}}}, "train.bets.flop.*'big'"),
        ({"train": {"type": "cfr", "bets": list(np.linspace(0.1, 1, 6))}}, "above the limit"),
    ],
)
def test_what_it_cannot_train_is_refused_before_anything_is_written(tmp_path, file, message):
    with pytest.raises(InputError, match=message):
        api.train({"train": "cfr"} | file, tmp_path / "out")
    assert not (tmp_path / "out").exists()
