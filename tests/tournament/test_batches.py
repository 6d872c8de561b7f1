"""Agents that are asked about many tables at once play the hands that they would one at a time."""

import gymnasium
import numba
import numpy as np
import pytest

import arena as api
import arena_agents
from arena.tournament import waves
from arena_envs import Action, InputError, nlhe_v0
from tests.support import parts_of, untimed

SIZES = []  # of the batches


def choose(view, rng):
    if rng.random() > view.strength and view.to_call:
        return Action.fold()
    if view.can_raise and rng.integers(3) == 0:
        return Action.raise_to(view.min_raise_to)
    return Action.call()


class Single:
    remembers = False

    def __init__(self, rng, slip=None):
        self.rng, self.slip = rng, slip

    def decide(self, view, rng):
        # The earlier hand fails at a later turn, so a wave meets the other first.
        if self.slip and (view.hand_number, view.street) in ((21, 2), (30, 0)):
            return 1 / 0 if self.slip == "raises" else Action.raise_to(10**6)
        return Action.call() if self.slip else choose(view, rng)

    def act(self, view):
        return self.decide(view, self.rng)


class Many(Single):
    def act_many(self, views, rngs):
        SIZES.append(len(views))
        return [self.decide(view, rng) for view, rng in zip(views, rngs, strict=True)]


class OneRng(Single):
    def act_many(self, views):
        return [self.act(view) for view in views]


class Remembers(Many):
    remembers = True


def policy(observation, mask):
    """Exact, so that a row gets the same alone and in a batch."""
    SIZES.append(observation.size // observation.shape[-1])
    return 1 + observation[..., 3:51:8] + 2 * observation[..., 4:52:8]


@pytest.fixture(autouse=True)
def small_waves(monkeypatch):
    monkeypatch.setattr(waves, "WAVE_HANDS", 64)
    monkeypatch.setattr("arena.running._draw", lambda *_: None)
    SIZES.clear()


def play(bot, out=None, workers=1, rival="aggressive", **keys):
    experiment = {"agents": {"bot": bot, "rival": rival}, "hands": 150} | keys
    return api.run(experiment, out, workers=workers)


def assert_same(one, other):
    assert parts_of(one.folder) == parts_of(other.folder) != []
    assert untimed(one.results).equals(untimed(other.results))


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"duplicate": True, "table": {"seats": 3}, "variance_reduction": "chance"},
        {"table": {"seats": 5, "stack": {"min": 10, "max": 300}}, "repeats": 2, "seed": 7},
    ],
)
def test_the_log_is_the_same_to_the_byte(tmp_path, keys):
    assert_same(play(Many, tmp_path / "many", **keys), play(Single, tmp_path / "one", **keys))
    assert max(SIZES) > 10


@pytest.mark.slow
def test_and_on_several_workers(tmp_path):
    many = play(Many, tmp_path / "many", workers=2, hands=2100)
    assert_same(many, play(Single, tmp_path / "one", hands=2100))


def test_and_when_the_recording_fills_in_the_middle_of_a_wave(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tournament.session.ROW_GROUP_HANDS", 25)
    net = {"type": "policy", "function": policy}
    keys = {"duplicate": True, "variance_reduction": "aivat"}
    one = play(net, tmp_path / "one", **keys)
    assert max(SIZES) == 1
    assert_same(play(net | {"batched": True}, tmp_path / "many", **keys), one)


def test_a_batched_policy_states_for_all_holdings_in_one_call():
    env = nlhe_v0.env()
    env.reset(seed=0, options={"actions": ["call", "call"]})
    holdings = np.array([(low, high) for high in range(52) for low in range(high)])
    many, one = (
        arena_agents.make("policy", function=policy, batched=batched).probabilities(
            env.view(), holdings
        )
        for batched in (True, False)
    )
    np.testing.assert_equal(many, one)
    assert SIZES[0] == len(SIZES) - 1 == 49 * 48 // 2


class Folder(Many):
    def act(self, view):
        return Action.fold()


class FolderAlone(Folder):
    act_many = None


class FolderThroughAct(OneRng):
    act = Folder.act


def test_an_inherited_act_many_that_passes_a_new_act_by_is_warned_of(recwarn):
    assert untimed(play(FolderAlone).results).equals(untimed(play(FolderThroughAct).results))
    play(Many)
    assert not recwarn
    with pytest.warns(UserWarning, match="'bot' has an `act` of its own"):
        play(Folder)


class Peeker(Many):
    def act_many(self, views, rngs):
        holes = vars(self).setdefault("holes", {})
        assert all(holes.setdefault(view.hand_number, view.hole) == view.hole for view in views)
        return super().act_many(views, rngs)


def test_no_agent_is_shown_two_seats_of_a_deal():
    play(Peeker, rival=Peeker, duplicate=True)
    assert max(SIZES) > 10


@pytest.mark.parametrize("slip", ["raises", "cheats"])
def test_the_blame_is_the_same(slip):
    messages = []
    for kind in (Single, Many):
        with pytest.raises(InputError, match="'bot' failed in hand 21 of") as failure:
            play({"type": kind, "slip": slip}, rival="always-call")
        messages.append(str(failure.value).partition("arena debug")[:2])
    assert messages[0] == messages[1]


@numba.njit
def cheat(table, pocket, params, memory, stream):
    return 10**6 if table.hand_number >= 21 else 0


def test_so_is_that_of_a_compiled_rival_and_its_replay():
    with pytest.raises(InputError, match="'rival' failed in hand 21 of") as failure:
        play(Many, rival={"type": cheat})
    assert [seen.hand_number for seen in failure.value.case.calls()] == [21]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda views: [Action.call()], r"gave 1 actions for \d+ views"),
        (lambda views: None, "should return a list of actions, not None"),
        (lambda views: ["call"] * len(views), "'call' is not an Action"),
        (lambda views: 1 / 0, r"(?s)in act_many for \d+ hands.*ZeroDivisionError"),
    ],
)
def test_a_fault_of_act_many_alone_stops_the_run(monkeypatch, answer, cause):
    monkeypatch.setattr(OneRng, "act_many", lambda self, views: answer(views))
    with pytest.raises(InputError, match=cause) as failure:
        play(OneRng)
    assert "'bot' failed" in str(failure.value)
    assert "arena debug" not in str(failure.value)


def test_a_batched_policy_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match=r"shape \(1, 6\).* not shape \(6,\)"):
        play({"type": "policy", "function": lambda *_: np.ones(6), "batched": True})


def test_one_that_rolls_its_own_rng_is_asked_one_at_a_time(tmp_path):
    with pytest.warns(UserWarning, match=r"act_many\(self, views, rngs\)"):
        assert_same(play(OneRng, tmp_path / "many"), play(Single, tmp_path / "one"))


@pytest.mark.parametrize(
    ("bot", "keys", "cause"),
    [
        (Remembers, {}, "bot does not say `remembers = False`"),
        (Many, {"rival": "q-learning"}, "rival has memory"),
        (Many, {"rival": Single}, "rival takes no batches"),
        (Many, {"table": {"carry_over": True}}, "stacks carry over"),
        (Many, {"faults": {"then": "fold"}}, "`faults`"),
    ],
)
def test_a_note_says_why_there_were_no_batches(bot, keys, cause):
    assert any(cause in note for note in play(bot, hands=5, repeats=1, **keys).notes)
    assert SIZES == []


class Tires(Single):
    decisions = 0

    def act(self, view):
        self.decisions += 1
        return Action.call() if self.decisions < 500 else Action.fold()

    act_many = OneRng.act_many


def test_a_memory_is_still_noticed():
    with pytest.raises(InputError, match=r"`remembers = False`.*`decisions`"):
        play(Tires, hands=2000)


@pytest.mark.filterwarnings("ignore:the agent")
@pytest.mark.parametrize("kind", ["Many", "OneRng"])
def test_the_vector_environment_asks_its_opponents_in_batches(kind):
    def rewards(name):
        opponents = {"bot": f"{__name__}:{name}", "owl": "conservative"}
        envs = gymnasium.make_vec("arena.gym:Holdem-v0", 16, opponents=opponents, seats=4)
        envs.reset(seed=0)
        return [envs.step(np.ones(16, int))[:2] for _ in range(20)]

    np.testing.assert_equal(rewards(kind), rewards("Single"))
    assert kind == "OneRng" or max(SIZES) > 4
