import sys

import pytest

from arena.training.curves import CurveWriter, read_curves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train: {type: pop}\nopponents: [random]", ":1: train.type: 'pop' is not known"),
        ("train: {type: ppo, step: 5}\nopponents: [random]", "did you mean 'steps'"),
        ("train: ppo\nopponents: [random, agressive]", ":2: opponents.1: unknown agent"),
        ("train: ppo\nopponents: [random, self-play]", "self-play alone"),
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


def test_without_the_extra_it_says_how_to_install_it(arena, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    outcome = arena("train", "ppo", "--out", tmp_path / "out")
    assert outcome.status == 2 and "pip install 'holdem-arena[rl]'" in outcome.err


def test_other_files_are_not_overwritten(arena, tmp_path):
    (tmp_path / "file.yaml").write_text("train: q-learning\nopponents: [random]")
    assert "holds other files" in arena("train", tmp_path / "file.yaml", "--out", tmp_path).err
    assert arena("train", tmp_path / "file.yaml", "--out", tmp_path / "file.yaml").status == 2


def test_tensorboard_reads_the_curves(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    with CurveWriter(tmp_path) as curves:
        curves.scalar("bankroll/owl", 1.5, 10)
        curves.scalar("bankroll/owl", -2, 20)
    events = EventAccumulator(str(tmp_path)).Reload().Scalars("bankroll/owl")
    assert [(event.step, event.value) for event in events] == [(10, 1.5), (20, -2)]
    assert read_curves(tmp_path)["value"].tolist() == [1.5, -2]
