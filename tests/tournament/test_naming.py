from pathlib import Path

import gymnasium
import pytest

import arena as api
import arena.gym
from arena.experiment.entrants import enter_agents
from arena.experiment.naming import enter_agent, short_name
from arena.log.recorder import Recorder
from arena.runner.identity import fingerprint
from arena_envs import Action


class Caller:
    remembers = False

    def __init__(self, path=None):
        self.path = path

    def act(self, view):
        return Action.call()


def write_bot(folder, module, imports):
    folder.mkdir(exist_ok=True)
    (folder / f"{module}.py").write_text(
        f"{imports}\nfrom arena_envs import Action\n"
        "class Bot:\n    size = SIZE\n    remembers = False\n"
        "    def act(self, view): return Action.call()"
    )


def size_of(agent, **keywords):
    return enter_agent(agent, **keywords).blueprint.player_class.size


def test_every_form_of_human_is_the_same_person(tmp_path):
    (tmp_path / "league.yaml").write_text("agents: [human]")
    forms = ["{type: human}", {"type": "human"}, f"{tmp_path}/league.yaml:human"]
    assert {fingerprint(enter_agent(form)) for form in forms} == {fingerprint(enter_agent("human"))}
    assert fingerprint(enter_agent("{type: human, person: 1}")) != fingerprint(enter_agent("human"))


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("shark", "shark"),
        ("{type: shark, agr: 2}", "shark(agr=2)"),
        (Caller, "Caller"),
        ({"type": Caller, "path": "a:b.npz"}, "Caller(path=a:b.npz)"),
    ],
)
def test_short_names(agent, name):
    assert short_name(enter_agent(agent)) == name


def test_exploit_takes_keys_and_classes():
    def bound(agent):
        return api.exploitability(agent, method="local", hands=100).bb_per_100

    assert bound("{type: aggressive}") == bound({"type": "aggressive"}) == bound("aggressive")
    assert bound("{type: aggressive, weak_below: 0.5}") != bound("aggressive")
    with pytest.raises(api.InputError, match="Caller states no action probabilities"):
        bound(Caller)


def test_an_environment_logs_keys_under_their_type(tmp_path):
    opponents = [{"type": "random"}, "{type: aggressive, free_fold: true}"]
    recorder = Recorder(tmp_path)
    env = gymnasium.make("Holdem-v0", opponents=opponents, recorder=recorder)
    env.reset(seed=1)
    while not env.step(1)[2]:
        pass
    env.close()
    recorder.close()
    assert {"random", "aggressive"} < set(api.read_seats(tmp_path)["player"])


def test_which_neighbour_a_file_in_a_folder_imports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = Path("former")
    write_bot(old, "by_dot", "from .only_here import SIZE")
    write_bot(old, "by_name", "from only_here import SIZE")
    write_bot(old, "by_namesake", "from in_both import SIZE")
    for file, size in {old / "only_here.py": 1, old / "in_both.py": 2, "in_both.py": 3}.items():
        Path(file).write_text(f"SIZE = {size}")
    assert size_of("former/by_dot.py:Bot") == size_of("former/by_dot.py:Bot", is_version=True) == 1
    assert size_of("former/by_name.py:Bot") == size_of({"type": "former/by_name.py:Bot"}) == 1
    assert size_of("former/by_namesake.py:Bot") == 3
    assert size_of("former/by_namesake.py:Bot", is_version=True) == 2
    assert size_of("./former/by_namesake.py:Bot") == 2


def test_a_training_file_takes_every_form_for_opponents_and_judges(arena, tmp_path):
    write_bot(tmp_path / "judges", "strict", "from strictness import SIZE")
    (tmp_path / "judges" / "strictness.py").write_text("SIZE = 1")
    (tmp_path / "q.yaml").write_text(
        "train: {type: q-learning, hands: 100}\njudge_hands: 100\n"
        "opponents: [{type: aggressive, free_fold: true}]\n"
        "judges: [judges/strict.py:Bot, {type: aggressive, raise_size: 2}]"
    )
    rows = arena("train", tmp_path / "q.yaml", "--out", tmp_path / "out", "--json").json
    assert [row["opponent"] for row in rows["winrates"]] == [
        "judges/strict.py:Bot",
        "aggressive(raise_size=2)",
    ]


def test_a_star_in_the_path_of_a_users_class_is_its_own():
    written = {"mine": {"type": f"{__name__}:Caller", "path": "charts/*.csv"}}
    assert enter_agents(written, Path())["mine"].settings == {"path": "charts/*.csv"}
