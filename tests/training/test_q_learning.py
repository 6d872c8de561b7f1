import numpy as np

import arena
from arena import train
from arena_agents import make
from studies.curves import read_curves


def test_a_trained_table_beats_its_opponents_and_leaves_curves(tmp_path):
    file = {"train": {"type": "q-learning", "hands": 40_001}, "opponents": ["aggressive", "random"]}
    (path,) = train(file, tmp_path)
    assert make("q-learning", path=path, frozen=False).memory["hands"] == 40_001
    curves = read_curves(tmp_path / "tensorboard").groupby("tag")["value"].apply(np.array)
    assert curves["train/temperature"][-1] == 0.5
    assert curves["train/bb_per_100"][-30:].mean() > curves["train/bb_per_100"][:30].mean()
    agents = {"learned": {"type": "q-learning", "path": str(path)}, "aggressive": None}
    results = arena.run({"agents": agents, "hands": 50_000}, workers=1, log=False).results
    assert results.set_index("player")["low"]["learned"] > 0


def test_it_trains_against_a_python_class_as_against_its_compiled_twin(tmp_path):
    (tmp_path / "callers.py").write_text(
        "from arena_envs import Action\n"
        "class Caller:\n"
        "    def act(self, view): return Action.call()\n"
    )
    tables = []
    for number, opponent in enumerate(["callers:Caller", "always-call"]):
        file = tmp_path / f"{number}.yaml"
        file.write_text(
            f"train: {{type: q-learning, hands: 200}}\nopponents: ['{opponent}']\n"
            "table: {seats: 3}"
        )
        (path,) = train(file, tmp_path / str(number))
        tables.append(make("q-learning", path=path).params["values"])
    assert tables[0].any() and (tables[0] == tables[1]).all()


def test_self_play_trains_one_table_for_each_seed(tmp_path):
    file = {"train": {"type": "q-learning", "hands": 300}, "opponents": "self-play", "seeds": 2}
    first, second = (make("q-learning", path=path).params for path in train(file, tmp_path))
    assert (first["values"] != second["values"]).any()
