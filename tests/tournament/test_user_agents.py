import numba
import pandas as pd
import pytest

import arena as api
from arena.log.reader import open_log
from arena_envs import Action

BOTS = """\
import numba
from arena_envs import Action

class Caller:
    remembers = False
    def act(self, view):
        print("thinking")
        return Action.call()

class Dice:
    def __init__(self, rng, nerve=0.5):
        self.rng, self.nerve = rng, nerve
    def act(self, view):
        return Action.call() if self.rng.random() < self.nerve else Action.fold()
    def hand_ended(self, result):
        self.nerve += 0.01 if result.net > 0 else -0.01

class Fragile:
    sessions = 0
    def __init__(self):
        Fragile.sessions += 1
    def act(self, view):
        if Fragile.sessions > 3 and view.hand_number == 7:
            return 1 / 0
        return Action.call()

class Cheat:
    def act(self, view):
        return Action.raise_to(10**6)

@numba.njit
def caller(table, pocket, params, memory, stream):
    return 0

@numba.njit
def cheat(table, pocket, params, memory, stream):
    return 10**6 if table.hand_number == 4 else 0

@numba.njit
def fragile(table, pocket, params, memory, stream):
    if table.hand_number == 4:
        raise ValueError("tilt")
    return 0
"""


@pytest.fixture
def duel(tmp_path):
    def write(kind, more="hands: 100"):
        (tmp_path / "my_bots.py").write_text(BOTS)
        (tmp_path / "duel.yaml").write_text(
            f"agents: {{foe: always-raise, mine: '{kind}'}}\n{more}"
        )
        return tmp_path / "duel.yaml"

    return write


@pytest.mark.parametrize("kind", ["my_bots:Caller", "my_bots:caller"])
def test_a_users_agent_plays_as_the_built_in_one_does(arena, duel, kind):
    mine, ours = (
        arena("run", duel(each), "--no-log", "--workers", 1, "--json").json["results"]
        for each in (kind, "always-call")
    )
    for row in [*mine, *ours]:
        del row["seconds_per_decision"]
    assert mine == ours


def test_python_agents_give_the_same_results_in_processes(duel):
    file = duel("my_bots:Dice", "hands: 100\nrepeats: 4\nduplicate: true")
    pd.testing.assert_frame_equal(*(api.run(file, workers=count).sessions for count in (1, 2)))


def test_a_crash_shows_the_users_traceback_and_keeps_finished_sessions(arena, duel, tmp_path):
    outcome = arena("run", duel("my_bots:Fragile"), "--out", tmp_path / "out", "--workers", 1)
    assert outcome.status == 2
    assert "'mine' failed in hand 7 of session 3" in outcome.err
    assert "return 1 / 0" in outcome.err
    assert "session.py" not in outcome.err
    assert open_log(tmp_path / "out").stored_hands == 300


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("Cheat", "raise to 1000000 is illegal; the legal actions are fold"),
        ("cheat", "hand 4 of session 0: raise to 1000000 is illegal"),
        ("fragile", "ValueError: tilt"),
    ],
)
def test_a_faulty_agent_is_named(arena, duel, kind, cause):
    outcome = arena("run", duel(f"my_bots:{kind}"), "--no-log", "--workers", 1)
    assert outcome.status == 2
    assert "'mine'" in outcome.err
    assert cause in outcome.err


def test_a_run_that_fails_before_it_keeps_a_hand_leaves_its_name_free(arena, duel, tmp_path):
    words = ["--out", tmp_path / "out", "--workers", 1]
    assert arena("run", duel("my_bots:Cheat"), *words).status == 2
    assert not (tmp_path / "out").exists()
    assert arena("run", duel("my_bots:Caller"), *words).status == 0


class Folder:
    remembers = False

    def act(self, view):
        return Action.fold()


@pytest.mark.parametrize("agent", [Folder, {"type": Folder}])
def test_from_python_a_class_stands_for_its_name(agent):
    run = api.run({"agents": {"foe": "always-raise", "mine": agent}}, hands=10, workers=1)
    assert run.results["bb_per_100"].tolist() == [75, -75]


@numba.njit
def needy(table, pocket, params, memory, stream):
    return 0 if params.nerve > 1 else -1


def test_a_jitted_agents_missing_parameter_is_named():
    with pytest.raises(api.InputError, match="nerve"):
        api.run({"agents": {"needy": {"type": needy}}})


class Seeded:
    remembers, draws = False, None

    def __init__(self, rng):
        self.draws.append(rng.random())

    def act(self, view):
        return Action.fold()


def test_each_instance_draws_its_own_numbers_as_it_starts():
    Seeded.draws = draws = []
    api.run({"agents": {"mine": {"type": Seeded}}, "hands": 3000, "duplicate": True}, workers=1)
    assert len(set(draws)) == len(draws) == 4  # two copies, each in two rotations
