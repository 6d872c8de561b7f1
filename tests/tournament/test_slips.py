"""Slips in a user's agent that would otherwise give a wrong figure, or none, without a word."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import arena as api
from arena.log.played import batch_of_played
from arena.luck.audit import AUDIT_SHAPE, misstatement
from arena_envs import InputError
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.record import new_recording, record_hand
from tests.support import hear_ctrl_c, parts_of, untimed

HELPERS = """
from numba import njit

@njit("float64(float64[:], int64)")
def item(values, i):
    return values[i]
"""

BOTS = """
import os, pathlib, random
from os import _exit
import slip_helpers
from numba import njit
from arena_envs import Action
from arena_envs.compiled import *

@njit
def scribbler(table, pocket, params, memory, stream):
    left = table.stacks
    left[pocket.seat] -= table.to_call
    table.pot = 0
    pocket.cards[0], pocket.cards[1] = 50, 51
    return CALL_ACTION

@njit
def overreacher(table, pocket, params, memory, stream):
    if params.through_helper:
        return int(slip_helpers.item(params.w, params.i))
    return int(params.w[params.i])

@njit("int64(float64)")
def whole(x):
    return x

@njit
def rounder(table, pocket, params, memory, stream):
    return pot_raise(table, 1.0) if whole(2 * strength(table, pocket)) else CALL_ACTION

@njit
def counter(table, pocket, params, memory, stream):
    params.n += 1
    return CALL_ACTION

@njit
def looper(table, pocket, params, memory, stream):
    while table.hand_number == 3:
        pass
    return CALL_ACTION

@njit
def half_and_half(table, pocket, params, memory, choices):
    offer(choices, check_or_fold(table), 0.5)
    offer(choices, pot_raise(table, 1.0), 0.5)

@njit
def mostly_raises(table, pocket, params, memory, stream):
    return pot_raise(table, 1.0) if uniform(stream) < params.p else check_or_fold(table)

compiled_coin = CompiledBlueprint(mostly_raises, half_and_half, params=record_of(p=0.5))

@njit
def stating_looper(table, pocket, params, memory, choices):
    if table.hand_number == 3:
        print("looping")
    while table.hand_number == 3:
        pass
    offer(choices, CALL_ACTION, 1.0)

slow_to_state = CompiledBlueprint(probabilities=stating_looper)

class Plain:
    remembers = False
    def act(self, view):
        return Action.call()

class Looper(Plain):
    def act(self, view):
        while view.hand_number == 3:
            pass
        return Action.call()

class Coin(Plain):
    def __init__(self, rng, p):
        self.rng, self.p = rng, p
    def act(self, view):
        return Action.call() if self.rng.random() < self.p else Action.fold()
    def probabilities(self, view, holdings):
        return {Action.call(): 0.5, Action.fold(): 0.5}

class Tilts(Plain):
    def __init__(self):
        self.tilted = False
    def act(self, view):
        return Action.fold() if view.to_call and not self.tilted else Action.call()
    def hand_ended(self, result):
        self.tilted = result.net < -1

class Tires(Plain):
    decisions = 0
    def act(self, view):
        type(self).decisions += 1
        return Action.call() if self.decisions < 900 else Action.fold()

LOSSES = []
class Broods(Plain):
    def act(self, view):
        return Action.call() if len(LOSSES) < 50 else Action.fold()
    def hand_ended(self, result):
        LOSSES.extend([result.net] * (result.net < 0))

SEEN = []
class Harmless(Plain):
    def __init__(self, rng, own_dice=False):
        self.rng, self.cache, self.calls = random.Random() if own_dice else rng, {}, 0
    def act(self, view):
        self.calls += 1
        SEEN.append(view.hand_number)
        if view.street == 0:
            self.plan = self.rng.random()
        strength = self.cache.setdefault((view.hole, view.board), view.strength)
        return Action.call() if strength > self.plan or not view.to_call else Action.fold()

class Leaves(Plain):
    def act(self, view):
        return os._exit(0) if view.hand_number == 500 else Action.call()

class LeavesByName(Plain):
    def hand_ended(self, result):
        _exit(0)

class Wanders(Plain):
    def __init__(self):
        os.chdir(pathlib.Path(__file__).parent)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slips")
    (folder / "slips.py").write_text(BOTS)
    (folder / "slip_helpers.py").write_text(HELPERS)
    return folder


@pytest.fixture(autouse=True)
def at_home(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(tmp_path)


def duel(name, out=None, hands=500, workers=1, keys=None, against="aggressive", **parameters):
    bot = {"type": name if "-" in name else f"slips:{name}"} | parameters
    experiment = {"agents": {"bot": bot, "other": against}, "hands": hands}
    return api.run(experiment | (keys or {}), out, workers=workers)


def test_what_an_agent_writes_on_the_table_changes_nothing(tmp_path):
    duel("scribbler", "scribbled")
    duel("always-call", "clean")
    assert parts_of(tmp_path / "scribbled") == parts_of(tmp_path / "clean") != []


def test_no_log_takes_a_hand_that_loses_chips():
    config = TableConfig()
    game, recording = config.new_game(), new_recording(2, 2)
    for hand in range(2):
        start_hand(game, 0, 0, hand)
        game["table"]["stacks"][0] -= hand
        play_action(game, -1)
        record_hand(recording, game, 0)
    with pytest.raises(InputError, match="chips of hand 1 of session 0 do not add up"):
        batch_of_played(recording, config, ["a", "b"])


@pytest.mark.parametrize("through_helper", [False, True])
@pytest.mark.parametrize("index", [4, 10**12])
def test_an_index_out_of_bounds_names_the_agent(index, through_helper):
    keys = {"w": [0.0] * 4, "through_helper": through_helper}
    assert duel("overreacher", i=3, **keys).hands == 500
    with pytest.raises(InputError, match=r"the agent 'bot' failed in hand 0 .*out of bounds"):
        duel("overreacher", i=index, **keys)


@pytest.mark.slow
def test_a_helper_keeps_its_signature_in_a_worker_process():
    one, two = (duel("rounder", workers=n, against="slips:Plain").results for n in (1, 2))
    assert untimed(one).equals(untimed(two))


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "workers"), [("looper", 1), ("looper", 2), ("Looper", 2)])
def test_ctrl_c_stops_an_agent_that_loops_and_names_it(folder, tmp_path, bot, workers):
    file = folder / f"{bot}-{workers}.yaml"
    file.write_text(f"agents: {{stuck: 'slips:{bot}', other: always-call}}\nhands: 10")
    command = [sys.executable, "-m", "arena", "run", file, "--no-log", "--workers", str(workers)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as run:
        try:
            next(line for line in run.stderr if line.startswith("Playing"))
            time.sleep(1)
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 130
            assert "The agent 'stuck' was still busy with hand 3" in run.stderr.read()
        finally:
            run.kill()


@pytest.mark.slow
def test_ctrl_c_stops_an_agent_that_loops_under_the_exploiter(folder):
    command = [sys.executable, "-um", "arena", "exploit", "slips:slow_to_state", "--hands", "20"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, preexec_fn=hear_ctrl_c, **pipes) as run:
        try:
            assert run.stdout.readline() == "looping\n"
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 130
            assert "'slips:slow_to_state' was still busy with hand 3" in run.stderr.read()
        finally:
            run.kill()


@pytest.mark.parametrize("bot", ["Coin", "compiled_coin"])
def test_an_agent_that_misstates_its_play_is_refused(bot, tmp_path):
    keys = {"variance_reduction": "aivat"}
    assert duel(bot, p=0.5, keys=keys).hands == 500
    with pytest.raises(InputError, match=r"'bot' does not play as .* chose to fold.*`chance`"):
        duel(bot, "out", p=0.9, keys=keys)
    assert not (tmp_path / "out").exists()
    assert duel(bot, p=0.9, keys={"variance_reduction": "chance"}).hands == 500


def test_a_small_misstatement_shows_over_many_units():
    with pytest.raises(InputError, match="does not play as its probabilities state"):
        duel("compiled_coin", hands=100_000, p=0.515, keys={"variance_reduction": "aivat"})


def test_an_honest_rare_action_is_no_proof():
    audit = np.zeros(AUDIT_SHAPE)
    audit[0, 0, 0, 0] = 3, 0.01, 0.01, 1000
    assert misstatement(audit) is None


@pytest.mark.parametrize(
    ("bot", "variable"), [("Tilts", "tilted"), ("Tires", "decisions"), ("Broods", "LOSSES")]
)
def test_an_agent_that_denies_its_memory_is_refused(bot, variable):
    with pytest.raises(InputError, match=rf"'bot' failed .*`remembers = False`.*`{variable}`"):
        duel(bot, hands=2000)


def test_so_is_a_compiled_agent_that_keeps_count_in_its_parameters():
    with pytest.raises(InputError, match=r"'bot' failed .* wrote to its `params`"):
        duel("counter", n=0)


@pytest.mark.parametrize("own_dice", [False, True])
def test_caches_counters_and_plans_for_one_hand_are_no_memory(own_dice):
    import slips

    slips.SEEN.clear()
    assert duel("Harmless", hands=1000, own_dice=own_dice).hands == 1000
    assert sorted(slips.SEEN) == slips.SEEN  # the probes left no trace


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "hand"), [("Leaves", 500), ("LeavesByName", 0)])
def test_a_hard_exit_is_the_agents_fault(folder, bot, hand):
    file = folder / f"{bot}.yaml"
    file.write_text(f"agents: {{bot: 'slips:{bot}', other: always-call}}")
    command = [sys.executable, "-m", "arena", "run", file, "--no-log", "--workers", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert f"the agent 'bot' failed in hand {hand} " in done.stderr


def test_an_agent_that_changes_folder_does_not_move_the_output(tmp_path):
    assert str(duel("Wanders", "out", hands=40).folder) == "out"
    assert os.path.samefile(".", tmp_path)  # noqa: PTH121
    assert sum(part["hands"] for part in parts_of(tmp_path / "out")) == 40
    training = {"train": {"type": "q-learning", "hands": 10}, "opponents": "slips:Wanders"}
    assert (tmp_path / api.train(training, "trained")[0]).is_file()
