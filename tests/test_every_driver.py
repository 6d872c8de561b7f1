"""One agent, misbehaving in each way, through everything that seats agents."""

import io
import sys

import gymnasium
import numpy as np
import pytest

import arena as api
from arena_envs import InputError

BOTS = """
import sys
from numba import njit
from arena_envs import Action

EVENTS = []

class Sound:
    remembers = False
    def __init__(self, rng):
        EVENTS.append(("made", rng.random()))
    def act(self, view):
        return Action.call()
    def probabilities(self, view, holdings):
        return {Action.call(): 1.0}
    def close(self):
        EVENTS.append(("closed", None))

class NeverStarts(Sound):
    def __init__(self):
        raise RuntimeError("no model")

class Raises(Sound):
    def act(self, view):
        raise RuntimeError("no idea")

class Exits(Sound):
    def act(self, view):
        sys.exit(0)

class Cheats(Sound):
    def act(self, view):
        return Action.raise_to(10**9)

class Sulks(Sound):
    def hand_ended(self, result):
        raise RuntimeError("bad beat")

class Clings(Sound):
    def close(self):
        raise RuntimeError("stuck")

@njit
def compiled_cheat(table, pocket, params, memory, stream):
    return 10**9
"""


def tournament(agent, **options):
    keys = {"agents": {"bot": agent}, "table": {"seats": 3}, "hands": 20}
    api.run(keys | options, workers=1)


def card_room(agent):
    pool = {"players": 3, "shares": {"bot": 1}}
    tournament(agent, matchups={"pool": pool})


def environment(agent):
    with gymnasium.make("arena.gym:Holdem-v0", opponents={"bot": agent}, seats=3) as env:
        for seed in (0, None, None):
            env.reset(seed=seed)
            while not env.step(1)[2]:
                pass


def vector_environment(agent):
    envs = gymnasium.make_vec("arena.gym:Holdem-v0", 2, opponents={"bot": agent}, seats=3)
    try:
        envs.reset(seed=0)
        for _ in range(20):
            envs.step(np.ones(2, int))
    finally:
        envs.close()


def training(agent, **train):
    keys = {"type": "q-learning", "hands": 20} | train
    api.train({"train": keys, "agents": {"bot": agent}, "table": {"seats": 3}}, "trained")


def bou_training(agent):
    training(agent, type="bou", hands=100, queries=100)


def exploit(agent):
    api.exploitability(agent, hands=4)


def leaks(agent):
    api.find_leaks(agent, "always-call", hands=2, workers=1)


def play(agent):
    from arena.cli.commands.play import command

    command([agent], seats=3, hands=2, seed=0)


SEATINGS = [tournament, card_room, environment, vector_environment, training, exploit, play]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    (folder / "unruly.py").write_text(BOTS)
    return folder


@pytest.fixture(autouse=True)
def events(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO("c\n" * 100))
    import unruly

    unruly.EVENTS.clear()
    return unruly.EVENTS


@pytest.mark.parametrize("seat", [*SEATINGS, bou_training, leaks])
@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("NeverStarts", r"at the start of session \d+:\n.*unruly.py.*no model"),
        ("Raises", r"in hand \d+ of session \d+:\n.*unruly.py.*no idea"),
        ("Exits", r"in hand \d+ of session \d+:\n.*SystemExit"),
        ("Cheats", r"in hand \d+ of session \d+: raise to 1000000000 is illegal"),
        ("Sulks", r"in hand \d+ of session \d+:\n.*bad beat"),
        ("Clings", r"at the end of session \d+:\n.*stuck"),
    ],
)
def test_a_fault_is_laid_on_the_agent(seat, bot, message, events):
    named = rf"(?s)^the agent '(bot|unruly:{bot}|{bot})(#\d)?' failed (as player\d )?"
    with pytest.raises(InputError, match=named + message) as failure:
        seat(f"unruly:{bot}")
    assert "arena_envs" not in str(failure.value)
    happened = [event for event, _ in events]
    assert bot == "Clings" or happened.count("made") == happened.count("closed")


@pytest.mark.parametrize("seat", SEATINGS)
def test_a_compiled_agents_illegal_action_is_refused(seat):
    with pytest.raises(InputError, match=r"in hand \d+ of session \d+: raise to \d+ is illegal"):
        seat("unruly:compiled_cheat")


@pytest.mark.parametrize(
    ("seat", "copies"), list(zip(SEATINGS, [3, 3, 2, 4, 2, 1, 2], strict=True))
)
def test_each_copy_is_made_once_draws_its_own_numbers_and_is_closed(seat, copies, events):
    seat("unruly:Sound")
    assert [event for event, _ in events] == ["made"] * copies + ["closed"] * copies
    assert len({drawn for _, drawn in events[:copies]}) == copies


def test_a_long_session_does_not_make_its_agent_again(events):
    api.run({"agents": ["unruly:Sound", "always-fold"], "hands": 7000}, workers=1)
    assert [event for event, _ in events] == ["made", "closed"]


def test_workers_close_their_agents(tmp_path):
    (tmp_path / "tidy.py").write_text(
        f"from arena_envs import Action\n"
        f"def note(event): print(event, file=open({str(tmp_path / 'events')!r}, 'a'), flush=True)\n"
        "class Bot:\n    remembers = False\n    def __init__(self): note('made')\n"
        "    def act(self, view): return Action.fold()\n    def close(self): note('closed')\n"
    )
    api.run({"agents": ["tidy:Bot", "always-call"], "hands": 20_000}, workers=2)
    happened = (tmp_path / "events").read_text().split()
    assert 1 <= happened.count("made") == happened.count("closed") <= 2


def test_large_parameters_are_shared_and_memories_are_not():
    from arena_agents import blueprint
    from arena_envs.agent.session import Driver, Player

    seated = Driver([Player("bou", blueprint("bou", {}))] * 5).seated
    assert len(set(seated["params"])) == 1
    assert len(set(seated["memory"])) == 5
