import sys

import pytest

import arena as api
from arena.util.tensorboard import CurveWriter
from studies.curves import read_curves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train: {type: pop}\nopponents: [random]", ":1: train.type: 'pop' is not known"),
        ("train: {type: ppo, step: 5}\nopponents: [random]", "did you mean 'steps'"),
        ("train: ppo\nopponents: [random, agressive]", ":2: opponents.1: unknown agent"),
        ("train: q-learning\nopponents: [random, self-play]", "self-play alone"),
        ("train: q-learning\nopponents: {random: 2}", "takes a plain list"),
        ("train: ppo\nopponents: {random: 0}", ":2: opponents"),
        ("train: ppo\nopponents: {random: 1, sharks: 2}", ":2: opponents.sharks: unknown agent"),
        ("train: ppo\nopponents: random\njudges: [shark, crf]", ":3: judges.1: unknown agent"),
        ("train: {type: ppo, start_from: gone.npz}\nopponents: random", ":1: train.start_from"),
        ("train: ppo\nopponents: old/*", "no saved agent (.npz) matches old/*"),
        ("train: ppo", "list some agents"),
        ("hands: 5\nagents: [random]", "`arena run`"),
        ("train: ppo\nopponents: selfplay", "did you mean 'self-play'"),
    ],
)
def test_a_mistake_gets_one_line_and_nothing_is_written(arena, tmp_path, text, message):
    (tmp_path / "file.yaml").write_text(text)
    outcome = arena("train", tmp_path / "file.yaml", "--out", tmp_path / "out")
    assert outcome.status == 2 and message in outcome.err
    assert not (tmp_path / "out").exists()


RIVALS = """
from arena_envs import Action

class Chatty:
    def act(self, view):
        print("thinking")
        return Action.call()

class Unborn(Chatty):
    def __init__(self):
        1 / 0

class Deaf(Chatty):
    def hand_ended(self, result):
        1 / 0

class Broken:
    def act(self, view):
        return 1 / 0
"""


@pytest.fixture
def train_against(arena, tmp_path):
    def train(rival):
        (tmp_path / "rivals.py").write_text(RIVALS)
        file = tmp_path / "file.yaml"
        file.write_text(f"train: {{type: q-learning, hands: 4}}\nopponents: ['rivals:{rival}']")
        return arena("train", file, "--out", tmp_path / "out", "--json")

    return train


@pytest.mark.parametrize("rival", ["Unborn", "Deaf", "Broken"])
def test_an_opponent_that_fails_is_named_with_its_own_traceback(train_against, rival):
    outcome = train_against(rival)
    assert outcome.status == 2 and f"the agent 'rivals:{rival}' failed" in outcome.err
    assert outcome.err.count('File "') == outcome.err.count("rivals.py") == 1


def test_what_an_opponent_prints_stays_out_of_the_json(train_against, tmp_path):
    assert train_against("Chatty").json["agent"] == str(tmp_path / "out" / "agent.npz")


def test_without_the_extra_it_says_how_to_install_it(arena, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    outcome = arena("train", "ppo", "--out", tmp_path / "out")
    assert outcome.status == 2 and "pip install '.[rl]'" in outcome.err


def test_other_files_are_not_overwritten(arena, tmp_path):
    (tmp_path / "file.yaml").write_text("train: q-learning\nopponents: [random]")
    assert "holds other files" in arena("train", tmp_path / "file.yaml", "--out", tmp_path).err
    assert arena("train", tmp_path / "file.yaml", "--out", tmp_path / "file.yaml").status == 2


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"train": 1}', b"\x80\x81"])
def test_a_damaged_record_is_named(tmp_path, content):
    (tmp_path / "training.json").write_bytes(content)
    with pytest.raises(api.InputError, match=r"training\.json is damaged"):
        api.train({"train": "q-learning", "opponents": "random"}, tmp_path, resume=True)


def test_a_training_that_refuses_its_input_leaves_the_name_free(tmp_path, monkeypatch):
    def refuse(job, parameters):
        raise api.InputError("nobody makes a decision in these hands")

    monkeypatch.setattr("arena.training.q_learning.train", refuse)
    with pytest.raises(api.InputError, match="nobody"):
        api.train({"train": "q-learning", "opponents": "random"}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_tensorboard_reads_the_curves(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    with CurveWriter(tmp_path) as curves:
        curves.scalar("bankroll/owl", 1.5, 10)
        curves.scalar("bankroll/owl", -2, 20)
    events = EventAccumulator(str(tmp_path)).Reload().Scalars("bankroll/owl")
    assert [(event.step, event.value) for event in events] == [(10, 1.5), (20, -2)]
    assert read_curves(tmp_path)["value"].tolist() == [1.5, -2]
