import gymnasium
import numpy as np
import pytest

import arena
import arena_agents
from arena import train
from arena.training import ppo
from arena_agents.trained import save_network
from arena_envs import Action, InputError
from studies.curves import read_curves

torch = pytest.importorskip("torch")
pytest.importorskip("sb3_contrib")

SMALL = {"type": "ppo", "tables": 32, "rollout": 8, "hidden": [8], "checkpoint_every": 256}


def weights(path):
    with np.load(path) as saved:
        return saved["weights_0"]


@pytest.mark.slow
def test_a_short_training_learns_and_draws_its_curves(tmp_path):
    settings = {"steps": 32768, "tables": 256, "rollout": 8, "history": 0, "learning_rate": 0.005}
    file = {"train": {"type": "ppo", **settings}, "opponents": ["always-call", "always-fold"]}
    [path] = train(file | {"judges": []}, tmp_path)
    agents = {"net": {"type": "trained", "path": path}, "always-call": None}
    results = arena.run({"hands": 50_000, "agents": agents}, workers=1).results
    assert results.set_index("player").loc["net", "low"] > 0

    curves = read_curves(tmp_path / "tensorboard").pivot(index="step", columns="tag")["value"]
    assert curves.index.tolist() == list(range(2048, 32769, 2048))
    assert curves[["train/value_loss", "train/policy_gradient_loss"]].notna().all(axis=None)
    assert curves["train/entropy"].iloc[0] > curves["train/entropy"].iloc[-1] > 0
    np.testing.assert_allclose(curves.filter(like="actions/").sum(axis=1), 1, rtol=1e-5)
    assert curves["bb_per_100/always-fold"].between(0, 75.5).all()


@pytest.mark.parametrize("compact", [False, True])
def test_the_saved_agent_has_the_torch_models_probabilities(tmp_path, compact):
    from arena.training.ppo.model import new_model

    encoding = {
        "pot_fractions": [0.25, 1.5],
        "history": 3,
        "hand_strength": True,
        "compact": compact,
    }
    parameters = ppo.Parameters(hidden=(24, 9, 17), tables=16, batch_size=16, **encoding)
    envs = gymnasium.make_vec("arena.gym:Holdem-v0", 16, opponents=["random"] * 2, **encoding)
    model = new_model(parameters, seed=0)
    for tensor in model.policy.parameters():
        torch.nn.init.normal_(tensor, std=0.3)
    save_network(tmp_path / "agent.npz", parameters, model.policy.layers())
    agent = arena_agents.make("trained", path=tmp_path / "agent.npz")
    observations, _ = envs.reset(seed=0)
    for _ in range(10):
        policy = model.policy.get_distribution(torch.tensor(observations), envs.action_masks())
        for table, expected in enumerate(policy.distribution.probs.detach().numpy()):
            view = envs.view(table)
            stated = agent.probabilities(view, [view.hole])
            ours = [stated.get(Action(code), [0])[0] for code in envs.tables.menus[table].tolist()]
            np.testing.assert_allclose(ours, expected, atol=1e-5)
        observations = envs.step(envs.action_space.sample())[0]


def test_the_adapter_warns_that_it_cannot_learn_for_every_seat():
    from arena_envs.sb3 import SB3VecEnv

    with pytest.warns(UserWarning, match="self-play"):
        SB3VecEnv(gymnasium.make_vec("arena.gym:Holdem-v0", 2, opponents="self-play"))


def test_self_play_resumes_with_its_pool_after_an_interruption(tmp_path, monkeypatch):
    def interrupt(curves, tables, actions, step):
        if step > 768:
            raise KeyboardInterrupt

    file = {"train": SMALL | {"steps": 1280, "pool": 5}, "opponents": "self-play", "judges": []}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("arena.training.ppo.learning.draw_actions", interrupt)
        train(file, tmp_path)
    halfway = weights(tmp_path / "agent.npz")
    with pytest.raises(InputError, match="--resume"):
        train(file, tmp_path)
    with pytest.raises(InputError, match="`table` is not"):
        train(file | {"table": {"seats": 3}}, tmp_path, resume=True)
    train(file, tmp_path, resume=True)
    state = torch.load(tmp_path / "checkpoint.pt", weights_only=True)
    pool = [version[0][0].numpy() for version in state["pool"]]
    assert state["steps"] == 1280
    assert len({each.tobytes() for each in pool}) == 5 and (pool[2] == halfway).all()
    curves = read_curves(tmp_path / "tensorboard")
    assert curves.query("tag == 'bb_per_100/earlier versions'")["step"].tolist()[-2:] == [
        1024,
        1280,
    ]


def test_each_seed_gives_its_own_agent_every_time(arena, tmp_path):
    file = tmp_path / "ppo.yaml"
    file.write_text(f"seeds: 2\ntrain: {SMALL | {'steps': 256}}\nagents: [random]\njudges: []\n")
    first, second = (arena("train", file, "--out", tmp_path / out, "--json").json for out in "ab")
    assert first["agent"] == str(tmp_path / "a" / "seed-0" / "agent.npz")
    assert (weights(first["agents"][1]) == weights(second["agents"][1])).all()
    assert (weights(first["agents"][0]) != weights(first["agents"][1])).any()
