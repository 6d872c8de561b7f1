import re
import shlex
import sys

import pytest

import arena as api
from arena_envs import InputError

BOTS = """
from arena_agents import make
from arena_envs import Action

class Planted:
    remembers = False
    def __init__(self):
        self.sound = make("cfr")
    def act(self, view):
        if view.street == 2 and view.to_call and view.made_hand >= "top pair":
            return Action.fold()
        return self.sound.act(view)

class Caller:
    def act(self, view):
        return Action.call()

class Listener(Caller):
    def hand_ended(self, result):
        pass

class Impatient:
    remembers = False
    turns = 0
    def act(self, view):
        self.turns += 1
        return Action.fold() if view.to_call and self.turns == 3 else Action.call()
    def hand_ended(self, result):
        self.turns = 0

class Tires:
    decisions = 0
    def act(self, view):
        self.decisions += 1
        return Action.call() if self.decisions < 60 else Action.fold()
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    if json.loads(line)["type"] == "act":
        print('{"action": "call"}', flush=True)
"""
IMPATIENT_PROGRAM = """
import json, sys
turns = 0
for message in map(json.loads, sys.stdin):
    turns = turns + 1 if message["type"] == "act" else 0
    if turns:
        folds = message["view"]["to_call"] and turns == 3
        print(json.dumps({"action": "fold" if folds else "call"}), flush=True)
"""
TALKING_PROGRAM = f"""
import os, sys
print("dice", os.environ["ARENA_SEED"], file=sys.stderr, flush=True)
{PROGRAM}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    (folder / "leaky.py").write_text(BOTS)
    return folder


@pytest.fixture(autouse=True)
def bots(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def few_sessions(monkeypatch):
    """Four to search and four to measure, since each starts a program."""
    monkeypatch.setattr("arena.leaks.plan._SESSIONS", 4)


def program_of(source):
    return {"type": "command", "run": [sys.executable, "-S", "-c", source]}


def said(found):
    return [leak.sentence for leak in found.leaks + found.unproven]


def test_the_command_names_a_leak_and_its_hands_replay(arena):
    words = ("leaks", "always-call", "--against", "shark", "--hands", 6000, "--out", "my hands")
    leaks = arena(*words, "--json").json["leaks"]
    gains = [leak["gain"] for leak in leaks]
    assert gains == sorted(gains, reverse=True)
    assert len({leak["spot"] for leak in leaks}) == len(leaks)
    river = next(leak for leak in leaks if (leak["street"], leak["better"]) == ("river", "fold"))
    assert (river["does"], river["frequency"]) == ("call", 1)
    assert 0 < river["ci95"][0] < river["gain"] < river["ci95"][1]

    text = arena(*words).out
    assert river["sentence"] in text
    about_river = text[text.index(river["sentence"]) :]
    _, *command, number = shlex.split(re.search("`(arena replay .*?)`", about_river)[1])
    played, mended = (arena(*command, int(number) + i, "--json").json["hands"][0] for i in (0, 1))
    fork = mended["steps"].index("always-call folds")
    assert mended["steps"][:fork] == played["steps"][:fork]
    assert any(step.startswith("River") for step in played["steps"][:fork])
    assert played["steps"][fork].startswith("always-call calls")


@pytest.mark.slow
def test_a_leak_planted_in_a_sound_bot_is_among_the_first_three():
    leaks = api.find_leaks("leaky:Planted", "cfr", hands=6000, workers=1).leaks
    assert ("turn", "fold") in [(leak.street, leak.does) for leak in leaks[:3]]


def test_a_bot_that_cannot_do_better_is_told_so(arena):
    words = ("leaks", "always-raise", "--against", "always-fold", "--hands", 2000)
    assert "no leak to speak of" in arena(*words).out
    assert arena(*words, "--json").json["leaks"] == []


def test_a_known_gain():
    """In the small blind a raise wins 1 bb from one who always folds, and a fold loses 0.5."""
    (leak,) = api.find_leaks("always-fold", "always-fold", hands=2000, bets="1").leaks
    assert (leak.street, leak.does, leak.better, leak.size) == ("preflop", "fold", "raise", 1)
    assert (leak.gain, *leak.ci95) == pytest.approx([75] * 3)
    assert leak.per_100_hands == 50
    assert "it folds 100% of the time; raising by the pot instead" in leak.sentence


@pytest.mark.slow
def test_every_kind_of_agent_on_any_number_of_cores_gets_the_same_result(monkeypatch):
    monkeypatch.setattr("arena.leaks.plan._SESSIONS", 8)  # each starts a program
    options = {"against": "shark,gambler", "seats": 3, "hands": 1000, "stack": 60}
    expected = said(api.find_leaks("always-call", workers=1, **options))
    assert expected
    assert said(api.find_leaks("always-call", workers=2, **options)) == expected
    assert said(api.find_leaks("leaky:Caller", workers=2, **options)) == expected
    found = api.find_leaks(program_of(PROGRAM), workers=1, **options)
    assert said(found) == expected
    assert "taken to have no memory" in found.notes[0]


def test_a_program_is_taken_back_to_a_fork_as_a_class_is(few_sessions):
    options = {"against": "aggressive", "hands": 240, "workers": 1}
    expected = said(api.find_leaks("leaky:Impatient", **options))
    assert expected
    assert said(api.find_leaks(program_of(IMPATIENT_PROGRAM), **options)) == expected


@pytest.mark.slow
def test_every_process_of_a_program_has_its_standard_error_shown(few_sessions, capsys):
    found = api.find_leaks(program_of(TALKING_PROGRAM), "always-raise", hands=240, workers=1)
    assert found.hands == 240
    assert len(set(re.findall(r": dice (\d+)", capsys.readouterr().err))) == 8  # sessions


def test_an_opponent_may_learn():
    found = api.find_leaks("always-fold", "q-learning,leaky:Listener", hands=2000, workers=1)
    assert found.leaks
    assert [note.split()[0] for note in found.notes] == ["q-learning", "Listener"]


def test_a_slow_agent_plays_fewer_hands_and_says_how_to_repeat_them(monkeypatch):
    monkeypatch.setattr("arena.leaks.pace._MOST_SECONDS", 0)
    found = api.find_leaks("always-call", "shark")
    hands = int(re.search(r"--hands (\d+)", found.notes[0])[1])
    assert said(api.find_leaks("always-call", "shark", hands=hands)) == said(found)


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("q-learning", {}, "may learn as it plays.*finished learning"),
        ("leaky:Listener", {}, "put `remembers = False` in its class"),
        ("leaky:Tires", {}, "remembers earlier hands.*`decisions` changed.*switch its learning"),
        ("shark", {"seats": 11}, "seats"),
        ("shark", {"hands": 0}, "hands"),
        ("shark", {"bets": "big"}, "bets.*fraction of the pot"),
        ("shark", {"bets": "1,2,3,4,5"}, "from 1 to 4 sizes"),
        ("shark", {"workers": 0}, "workers"),
        ("shark", {"out": __file__}, "a log is a folder"),
    ],
)
def test_what_cannot_be_done_is_refused(agent, options, message):
    with pytest.raises(InputError, match=message):
        api.find_leaks(agent, "fish", **({"hands": 1000} | options))
