import math
import sys

import numpy as np
import pytest

import arena as api
from arena.comparing.differences import Differences, MeanDifference, difference_of

BOT = """
from arena_envs import Action
from compared_settings import EVERY

class Bot:
    remembers = {remembers}
    def __init__(self, rng, every=EVERY):
        self.rng, self.every = rng, every
    def act(self, view):
        dice = self.rng.random()
        if view.hand_number % self.every == 1 and view.to_call:
            return Action.fold()
        raises = view.can_raise and dice < 0.3
        return Action.raise_to(view.min_raise_to) if raises else Action.call()
"""
PROGRAM = """
import json, os, random, sys
random.seed(os.environ["ARENA_SEED"])
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act":
        folds = message["view"]["to_call"] and random.random() < 0.3
        print(json.dumps({"action": "fold" if folds else "call"}), flush=True)
"""


def version(folder, every, remembers=False):
    folder.mkdir()
    (folder / "compared.py").write_text(BOT.format(remembers=remembers))
    (folder / "compared_settings.py").write_text(f"EVERY = {every}")
    return f"{folder}/compared.py:Bot"


def assert_no_difference(comparison):
    assert (comparison.difference, comparison.low, comparison.high) == (0, 0, 0)
    assert (comparison.differing, comparison.verdict) == (0, "undecided")
    assert comparison.meets("not-worse", margin=0)
    assert not comparison.meets("better")


@pytest.mark.parametrize(("agent", "seats"), [("random", 2), ("q-learning", 2), ("shark", 6)])
def test_twins_differ_by_exactly_zero(agent, seats):
    assert_no_difference(api.compare(agent, agent, f"{agent},fish", seats=seats, hands=3000))


@pytest.mark.parametrize("remembers", [False, True])
def test_python_twins_roll_the_same_dice(tmp_path, remembers):
    twins = [version(tmp_path / name, 20, remembers) for name in "ab"]
    assert_no_difference(api.compare(*twins, "random", hands=300, workers=1))


def test_twin_programs_get_the_same_seed(tmp_path):
    (tmp_path / "bot.py").write_text(PROGRAM)
    program = {"type": "command", "run": [sys.executable, str(tmp_path / "bot.py")]}
    comparison = api.compare(program, program, "random", hands=200, sessions=2, workers=1)
    assert_no_difference(comparison)


def test_two_versions_of_a_file_need_ten_times_fewer_hands_than_two_runs(tmp_path):
    new, old = version(tmp_path / "new", 20), version(tmp_path / "old", 10**6)
    comparison = api.compare(new, old, "aggressive", hands=4000, workers=1)
    assert 0.02 < comparison.differing / comparison.hands <= 0.05
    agents = {"bot": "compared:Bot", "other": "aggressive"}
    (tmp_path / "old" / "alone.yaml").write_text(f"agents: {agents}")
    alone = api.run(tmp_path / "old" / "alone.yaml", hands=4000, workers=1).results["se"][0]
    assert 2 * alone**2 > 10 * comparison.se**2


def test_the_difference_is_that_of_two_runs_from_one_seed():
    """Against `always-call` nobody here goes all-in, so no luck is taken out."""
    new = {"type": "conservative", "raise_size": 0.1}
    comparison = api.compare(new, "always-call", "always-call,always-fold", hands=2000, seed=3)
    rates = []
    for agent in (new, "always-call"):
        agents = {"a": agent, "calls": "always-call", "folds": "always-fold"}
        experiment = {"agents": agents, "matchups": [["a", "calls"], ["a", "folds"]]}
        rates.append(api.run(experiment, hands=2000, seed=3).results["bb_per_100"][::2].to_numpy())
    assert comparison.against["difference"].tolist() == pytest.approx(rates[0] - rates[1])
    assert comparison.difference == pytest.approx(np.mean(rates[0] - rates[1]))


@pytest.mark.slow
def test_a_learner_and_a_python_agent_are_paired_on_any_number_of_workers(tmp_path):
    agents = (version(tmp_path / "new", 20), "q-learning", "fish")
    one, two = (api.compare(*agents, hands=600, workers=workers) for workers in (1, 2))
    assert one == two
    assert (one.high - one.difference) / one.se == pytest.approx(2.045, abs=1e-3)  # 30 sessions


def interval_of(by_hand):
    differences = Differences(learning=False)
    differences.add(difference_of(0, by_hand))
    return MeanDifference([differences], stack=100).winrate()


def test_a_rare_lost_stack_seldom_lets_a_change_pass_for_better():
    """It wins a big blind in one hand of twenty, and loses it all back a stack at a time."""
    rng = np.random.default_rng(0)
    chances = [0.05, 0.0005, 0.9495]
    rates = [interval_of(rng.choice([1.0, -100, 0], 3000, p=chances)) for _ in range(400)]
    assert np.mean([rate.low > 0 or rate.high < 0 for rate in rates]) <= 0.05


def test_a_handful_of_differing_hands_gives_no_interval():
    assert math.isnan(interval_of(np.pad(np.full(29, 100.0), 1000)).low)
    assert interval_of(np.pad(np.full(30, 100.0), 1000)).low > 0


def test_until_stops_at_the_width_or_at_the_cap():
    agents = ({"type": "shark", "bet_size": 1}, "shark", "fish,rock")
    reached = api.compare(*agents, hands=1000, until=5)
    assert 3.5 < reached.high - reached.difference <= 5
    capped = api.compare(*agents, hands=1000, until=0.1, max_hands=3000)
    assert (capped.hands, "--max-hands" in capped.notes[0]) == (6000, True)
    assert api.compare("rock", "rock", "fish", hands=100, until=5).hands > 3000


@pytest.mark.parametrize(
    ("new", "old", "gate", "verdict", "status"),
    [
        ("shark", "always-fold", ["better"], "better", 0),
        ("always-fold", "shark", ["not-worse"], "worse", 3),
        ("always-fold", "shark", ["not-worse", "--margin", 1000], "worse", 0),
        ("shark", "shark", ["better"], "undecided", 3),
        ("shark", "shark", ["not-worse"], "undecided", 0),
        ("{type: shark, vpip: 0.201}", "shark", ["not-worse"], "undecided", 0),
        ("{type: shark, vpip: 0.201}", "shark", ["not-worse", "--margin", 0.1], "undecided", 3),
    ],
)
def test_the_gate(arena, new, old, gate, verdict, status):
    words = ["compare", new, old, "--against", "fish,gambler", "--hands", 5000]
    document = arena(*words, "--json").json
    assert document["verdict"] == verdict
    assert [row["opponent"] for row in document["against"]] == ["fish", "gambler"]
    gated = arena(*words, "--require", *gate)
    assert (gated.status, "is not met" in gated.out) == (status, status == 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--seats", 11], "--seats"),
        (["--hands", 0], "--hands"),
        (["--until", "nan"], "--until"),
        (["--until", 1, "--max-hands", 10], "--max-hands: it is less than"),
        (["--sessions", 1], "--sessions"),
        (["--require", "beter"], "did you mean 'better'"),
        (["--margin", 1], "goes with --require not-worse"),
        (["--require", "not-worse", "--margin", -1], "0 bb/100 or more"),
    ],
)
def test_bad_options_are_refused(arena, words, message):
    refused = arena("compare", "shark", "rock", "--against", "fish", *words)
    assert (refused.status, message in refused.err) == (2, True)
