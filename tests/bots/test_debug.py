import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

import arena as api
from arena_envs import InputError
from arena_envs.agent import transcript, waiting


def failure_of(bot, **keys):
    experiment = {"agents": {"bot": bot, "rival": "always-call"}, "hands": 200, "repeats": 1}
    with pytest.raises(InputError) as failure:
        api.run(experiment | keys, workers=1)
    return str(failure.value)


@pytest.fixture
def debug(arena, monkeypatch):
    def replay(message, typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        program, *words = message.splitlines()[-1].split()
        assert program == "arena"
        return arena(*words).out

    return replay


@pytest.mark.parametrize("keys", [{}, {"duplicate": True}, {"faults": {"time_limit": 30}}])
def test_the_replay_has_the_same_memory_and_dice(debug, keys, monkeypatch):
    monkeypatch.setattr(transcript, "_PAGE_CHANGES", 1000)
    message = failure_of({"type": "vices:Moody", "fails_at": 150}, **keys)
    error, roll = re.search(r"(RuntimeError: mood \S+ roll (\S+))", message).groups()
    hand = re.search(r"(?s)Hand \d+, .*You are seat", message)[0]
    shown = debug(message, "p self.decisions > 140\nc\np 'it was', roll\nq\n")
    assert hand in shown
    assert "(Pdb) True" in shown
    assert error in shown
    assert f"('it was', {roll})" in shown


def test_a_compiled_agent_is_replayed_as_python_with_its_dice(debug):
    message = failure_of({"type": "vices:dicey", "fails_in": 3})
    shown = debug(message, "p 'hand', int(table.hand_number)\nc\n")
    assert "('hand', 3)" in shown
    assert re.search(r"raise to \d+ is illegal", message)[0] in shown


def test_the_replay_takes_mended_code(debug):
    source = (
        "from arena_envs import Action\nclass Bot:\n    def act(self, view):\n        return {}\n"
    )
    Path("mended.py").write_text(source.format("1 / 0"))
    message = failure_of("mended:Bot")
    Path("mended.py").write_text(source.format("Action.fold()"))
    del sys.modules["mended"]
    assert "No fault this time. Its action: fold." in debug(message, "c\n")


def test_a_program_is_fed_the_same_input(program):
    message = failure_of(program("exit"))
    assert "exited with status 1. Its standard error ends:\n  hello\n  out of ideas" in message
    again = subprocess.run(message.splitlines()[-1], shell=True, capture_output=True, text=True)
    assert "out of ideas" in again.stderr
    first, second = (file.read_text() for file in Path().glob("*.seen"))
    assert first == second


def test_the_message_says_when_the_first_hands_are_left_out(monkeypatch):
    monkeypatch.setattr(transcript, "_PAGE_CHANGES", 100)
    monkeypatch.setattr(transcript, "_MOST_BYTES", 10_000)
    assert "first hands are left out" in failure_of({"type": "vices:Moody", "fails_at": 150})


def test_another_file_is_refused(arena):
    Path("notes").write_text("hello")
    outcome = arena("debug", "notes")
    assert outcome.status == 2
    assert "no decision" in outcome.err
    with pytest.raises(api.InputError, match=r"gone\.case: No such file"):
        api.debug("gone.case")


def test_a_slow_class_is_named(capsys, monkeypatch):
    monkeypatch.setattr(waiting, "_LOOK_SECONDS", 0.02)
    monkeypatch.setattr(waiting, "_FIRST_SECONDS", 0.02)
    bot = {"type": "vices:Vicious", "vice": "dawdles", "where": "start"}
    api.run({"agents": {"snail": bot, "fish": None}, "hands": 2, "repeats": 1}, workers=1)
    assert "Waiting for the agent 'snail' at the start of session 0" in capsys.readouterr().err


def test_a_stopped_run_keeps_the_last_standard_error_or_leaves_no_folder(program):
    agents = {"bot": program("illegal"), "fish": None, "rival": "always-raise"}
    keys = {"agents": agents, "hands": 5, "repeats": 1}
    for out, first in (("late", ["fish", "rival"]), ("early", ["bot", "rival"])):
        with pytest.raises(InputError, match="is illegal"):
            api.run(keys | {"matchups": [first, ["bot", "rival"]]}, out, workers=1)
    assert Path("late/stderr/bot.txt").read_text() == "hello\n"
    assert not Path("early").exists()
