"""PPO's mixed opponents, its credit to each seat, its starts and its checkpoints."""

import json

import numpy as np
import pytest

import arena
import arena_agents
from arena import train
from arena_envs import Action, State
from studies.curves import read_curves

pytest.importorskip("torch")
pytest.importorskip("sb3_contrib")

SMALL = {"type": "ppo", "tables": 64, "rollout": 8, "hidden": [16], "compact": True, "epochs": 1}


def chances(path, view):
    stated = arena_agents.make("trained", path=path).probabilities(view, [view.hole])
    return {action: shares[0] for action, shares in stated.items()}


def test_each_seat_is_credited_with_its_own_hand():
    from arena.training.ppo.rollouts import NOTE, advantages_of

    notes = np.zeros(5, NOTE)
    notes["table"], notes["seat"] = [0, 1, 0, 0, 0], [0, 0, 1, 0, 1]
    notes["stake"], notes["value"], notes["sunk"] = 2, [1, 0, 2, 3, 0], [0, 0, 1, 1, 0]
    notes["ends_hand"] = [False, True, False, True, True]
    notes["won"][:, :2] = [[0, 0], [7, -7], [0, 0], [10, -10], [-1, 1]]
    # The critic expects nets of 2, 0, 3, 5 and 0.
    assert advantages_of(notes, 2, 1.0).tolist() == [8, 7, -13, 5, 1]
    assert advantages_of(notes, 2, 0.0).tolist() == [3, 7, -13, 5, 1]


@pytest.mark.slow
def test_self_play_finds_the_push_or_fold_ranges(tmp_path):
    settings = {"steps": 300_000, "tables": 512, "pot_fractions": [], "learning_rate": 0.01}
    settings |= {"latest": 1, "all_in_equity": True, "critic_sees_cards": True, "magnet": 0.02}
    file = {"table": {"stack": 16}, "train": SMALL | settings, "opponents": "self-play"}
    [path] = train(file | {"judges": []}, tmp_path)
    shoved = [State.deal(stack=16, seed=seed).child(Action.raise_to(16)) for seed in range(150)]
    views = [state.view_of(1) for state in shoved]
    calls = np.array([chances(path, view).get(Action.call(), 0) for view in views])
    strengths = np.array([view.strength for view in views])
    # At eight big blinds the equilibrium calls with the best 45% or so.
    assert calls[strengths > 0.8].mean() > 0.9 and calls[strengths < 0.25].mean() < 0.1


@pytest.mark.slow
def test_checkpoints_are_kept_judged_and_entered_by_a_pattern(arena, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = {
        "train": SMALL | {"steps": 1536, "checkpoint_every": 512, "latest": 0.5, "pool": 2},
        "opponents": {"shark": 1, "human": 1, "self-play": 2},
        "table": {"seats": 3},
        "judge_hands": 180,
    }
    (tmp_path / "file.yaml").write_text(json.dumps(file))
    result = arena("train", "file.yaml", "--out", "runs/[a]", "--json").json
    assert [row["opponent"] for row in result["winrates"]] == ["conservative", "fish"]
    for row in result["winrates"]:
        assert row["hands"] == 1800 and row["ci95"][0] < row["bb_per_100"] < row["ci95"][1]
    assert "95% interval" in arena("train", "file.yaml", "--out", "runs/[a]", "--resume").out
    curves = read_curves(tmp_path / "runs/[a]/tensorboard")
    assert curves.query("tag == 'judges/fish'")["step"].tolist() == [512, 1024, 1536]
    met = {tag.partition("/")[2] for tag in curves["tag"] if tag.startswith("bb_per_100/")}
    assert met == {"shark", "human", "earlier versions"}

    names = [f"step-{step:010}" for step in (512, 1024, 1536)]
    for agents, expected in [
        ("['runs/[a]/checkpoints/*']", names),
        (
            "{ppo: {type: trained, path: 'runs/*/checkpoints/*512.npz'}, shark: shark}",
            ["shark", f"ppo([a]/checkpoints/{names[0]})"],
        ),
    ]:
        (tmp_path / "league.yaml").write_text(f"hands: 50\nagents: {agents}")
        ranking = arena("run", "league.yaml", "--no-log", "--workers", 1, "--json").json["ranking"]
        assert {row["agent"] for row in ranking} == set(expected)


def test_a_training_goes_on_from_a_saved_network(tmp_path):
    file = {"opponents": "random", "judges": []}
    [old] = train(file | {"train": SMALL | {"steps": 512, "pot_fractions": [1]}}, tmp_path / "old")
    still = {"type": "ppo", "start_from": str(old), "steps": 1, "learning_rate": 1e-9, "tables": 8}
    [new] = train(file | {"train": still}, tmp_path / "new")
    view = State.deal(seed=0).view_of(0)
    assert chances(new, view) == pytest.approx(chances(old, view))


def test_another_agent_is_cloned(tmp_path):
    cloned = {"start_from": "conservative", "clone_steps": 100_000, "steps": 1, "tables": 128}
    [path] = train({"train": SMALL | cloned, "opponents": "random", "judges": []}, tmp_path)
    views = [State.deal(seed=seed).view_of(0) for seed in range(100)]
    for least, most, folds, raises in ((0, 0.2, 0.7, 0.05), (0.9, 1, 0.05, 0.7)):
        stated = [chances(path, view) for view in views if least <= view.strength <= most]
        means = [
            np.mean([each[move] for each in stated]) for move in (Action.fold(), Action.raise_to(6))
        ]
        assert means == pytest.approx([folds, raises], abs=0.08)


def test_a_folder_from_before_a_key_existed_resumes(tmp_path):
    file = {"train": SMALL | {"steps": 512}, "opponents": "random", "judges": []}
    train(file, tmp_path)
    stored = json.loads((tmp_path / "training.json").read_text())
    del stored["train"]["magnet"]
    (tmp_path / "training.json").write_text(json.dumps(stored))
    train(file | {"train": SMALL | {"steps": 1024}}, tmp_path, resume=True)
    with pytest.raises(arena.InputError, match="`train` is not"):
        train(file | {"train": SMALL | {"magnet": 0.1}}, tmp_path, resume=True)


def test_a_gpu_is_used_if_there_is_one_and_the_file_allows_it(tmp_path, monkeypatch):
    from stable_baselines3.common import base_class

    asked, find = [], base_class.get_device
    monkeypatch.setattr(base_class, "get_device", lambda name: asked.append(name) or find("cpu"))
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    file = {"opponents": "random", "judges": []}
    train(file | {"train": SMALL | {"steps": 1}}, tmp_path / "a")
    train(file | {"train": SMALL | {"steps": 1, "device": "cpu"}}, tmp_path / "b")
    assert asked == ["auto", "cpu"]
    with pytest.raises(arena.InputError, match="finds no GPU"):
        train(file | {"train": SMALL | {"device": "cuda"}}, tmp_path / "c")
