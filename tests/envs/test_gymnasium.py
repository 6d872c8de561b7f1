import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from arena.log.reader import open_log
from arena.log.recorder import Recorder
from arena_envs import Action, IllegalActionError, InputError, nlhe_v0
from tests.hands import hands_in

ID = "arena.gym:Holdem-v0"
BOTS = """
from numba import njit
from arena_envs import Action
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.compiled import record_of

class Counter:
    def __init__(self):
        self.hands = 0
    def act(self, view):
        return Action.raise_to(10 + self.hands) if view.to_call < 2 else Action.fold()
    def hand_ended(self, result):
        self.hands += 1

class Picky:
    def act(self, view):
        return Action.fold() if view.to_call > 9 else Action.call()

class Deaf:
    def act(self, view):
        return Action.fold()
    def hand_ended(self, result):
        1 / 0

@njit
def crash(table, pocket, params, memory, stream):
    raise ValueError("no idea")

@njit
def act(table, pocket, params, memory, stream):
    return 10 + memory.hands if table.to_call < 2 else -1

@njit
def learn(table, pocket, params, memory):
    memory.hands += 1

@njit
def ponder(table, pocket, params, memory, stream):
    mood = 0
    for _ in range(300):  # long enough for another thread to get at a table that they shared
        mood = (3 * mood + pocket.cards[0] + table.stacks[mood % 2]) % 7
    return -1 if mood < 2 and table.to_call else 0

counter = CompiledBlueprint(act=act, learn=learn, memory=record_of(hands=0))
"""


@pytest.fixture
def bots(tmp_path, monkeypatch):
    (tmp_path / "counting_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "keywords",
    [
        {"opponents": ["aggressive"]},
        {"opponents": ["always-raise"], "seats": 6, "stack": 20},
        {"opponents": ["always-fold", {"type": "random", "raise_size": 9}], "hands": 5},
        {"opponents": {"cat": {"type": "q-learning"}}, "hand_strength": True},
    ],
)
def test_passes_gymnasiums_checks(keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(gymnasium.make(ID, **keywords).unwrapped, skip_render_check="seats" in keywords)


def test_hands_that_end_before_the_learner_acts_are_paid():
    env = gymnasium.make(ID, opponents=["always-fold"])
    steps = []
    for episode in range(4):
        env.reset(seed=None if episode else 0)
        _, reward, ended, _, info = env.step(Action.raise_to(4))
        steps.append((reward, info["hands"], ended))
    assert steps == [(1, 1, True)] + [(1.5, 2, True)] * 3


@pytest.mark.parametrize("hands", [1, 7])
def test_returns_add_up_to_the_recorded_hands(tmp_path, hands):
    opponents = {"owl": "conservative", "ox": {"type": "always-fold"}}
    envs = gymnasium.make_vec(
        ID, 4, opponents=opponents, seats=4, hands=hands, recorder=Recorder(tmp_path)
    )
    envs.reset(seed=2)
    envs.action_space.seed(0)
    won, counted, episodes = np.zeros(4), np.zeros(4, int), np.zeros(4, int)
    for _ in range(200):
        _, rewards, ended, _, info = envs.step(envs.action_space.sample())
        won, counted, episodes = won + rewards, counted + info["hands"], episodes + ended
    envs.close()
    logged = hands_in(tmp_path)
    for table in range(4):
        mine = [hand for hand in logged if hand.session == table][: counted[table]]
        places = [[seat.player for seat in hand.seats].index("learner") for hand in mine]
        assert places[:5] == [3, 2, 1, 0, 3]
        assert sum(h.seats[i].net for h, i in zip(mine, places, strict=True)) / 2 == won[table]
    assert hands == 1 or (episodes == counted // hands).all()
    assert {seat.player for seat in logged[0].seats} == {"learner", "owl#1", "ox", "owl#2"}


@pytest.mark.parametrize("opponent", ["counting_bots:Counter", "counting_bots:counter"])
def test_opponents_remember_at_each_table_until_a_new_seed(bots, opponent):
    envs = gymnasium.make_vec(ID, 2, opponents=[opponent])
    for _ in range(2):
        envs.reset(seed=0)
        envs.step([0, 0])
        envs.step([0, 0])
        envs.step([0, 1])  # the first table is now a hand ahead
        twin = copy.deepcopy(envs)
        for each in (twin, envs):
            assert [max(each.view(table).bets) for table in (0, 1)] == [13, 12]
            each.step([0, 0])
            each.step([0, 0])
        envs.reset()
        assert max(envs.view(1).bets) == 14


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("counter", "in hand 0 of session 1: raise to 10 is illegal"),
        ("Counter", "in hand 0 of session 1: raise to 10 is illegal"),
        ("Deaf", r"(?s)in hand 0 of session 1:.*counting_bots.py.*ZeroDivisionError"),
        ("crash", "in hand 0 of session 1:(?s:.*)no idea"),
    ],
)
@pytest.mark.parametrize("workers", [1, 2])
def test_an_opponent_that_fails_is_named(bots, agent, message, workers):
    opponents = {"good": "always-call", "bad": f"counting_bots:{agent}"}
    envs = gymnasium.make_vec(ID, 2, opponents=opponents, seats=2, stack=8, workers=workers)
    envs.reset(seed=0)
    with pytest.raises(InputError) as raised:
        envs.step([1, 1])
    assert raised.match("the agent 'bad' failed") and raised.match(message)
    assert not isinstance(raised.value, IllegalActionError)  # that one is for the caller's actions


def steps_of(envs, count):
    rng, mask = np.random.default_rng(0), envs.unwrapped.action_masks()
    for _ in range(count):
        observations, rewards, ended, _, info = envs.step((mask * rng.random(mask.shape)).argmax(1))
        mask = info["action_mask"]
        yield observations, rewards, ended, mask, info["rewards"], *info["final_obs"][ended]


@pytest.mark.parametrize(
    ("tables", "keywords"),
    [
        (1001, {"opponents": "self-play", "seats": 6}),
        (1001, {"opponents": ["counting_bots:ponder", "q-learning"], "hands": 3}),
        (1001, {"opponents": ["counting_bots:ponder", "random"], "seats": 4, "draw": True}),
        (7, {"opponents": ["counting_bots:Picky", "aggressive"]}),
    ],
)
def test_the_number_of_workers_changes_nothing(bots, tables, keywords):
    one, three = (gymnasium.make_vec(ID, tables, workers=each, **keywords) for each in (1, 3))
    assert np.array_equal(one.reset(seed=0)[0], three.reset(seed=0)[0])
    for alone, shared in zip(steps_of(one, 8), steps_of(three, 8), strict=True):
        assert len(alone) == len(shared) and all(map(np.array_equal, alone, shared))
    copied = copy.deepcopy(three)
    assert np.array_equal(next(steps_of(copied, 1))[0], next(steps_of(one, 1))[0])
    three.close()
    copied.close()


@pytest.mark.parametrize("workers", [0, 1.5, "all", 10**6])
def test_a_wrong_number_of_workers(workers):
    with pytest.raises(InputError, match="workers should be from 1 to"):
        gymnasium.make_vec(ID, 4, workers=workers)


def test_the_masks_can_be_sampled_from():
    env, envs = gymnasium.make(ID), gymnasium.make_vec(ID, 3)
    assert env.action_space.sample(np.arange(6) == 4) == 4
    assert envs.action_space.sample(np.eye(6, dtype=np.int8)[[5, 0, 2]]).tolist() == [5, 0, 2]


def test_a_learning_table_is_one_sample_however_many_blocks_it_is_recorded_in(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("arena.log.recorder.PART_HANDS", 40)
    envs = gymnasium.make_vec(ID, 5, opponents=["q-learning"], recorder=Recorder(tmp_path))
    envs.reset(seed=0)
    for _ in range(100):
        envs.step(envs.action_space.sample())
    envs.close()
    [batch] = open_log(tmp_path).batches()
    assert len(batch) > 120 and batch["sample"].max() == 4
    dealt = [np.arange(count) for count in np.bincount(batch["session"])]
    assert (batch["hand_number"] == np.concatenate(dealt)).all()


def test_environments_that_share_a_recorder_share_its_blocks(tmp_path):
    recorder = Recorder(tmp_path)
    for _ in range(3):
        nlhe_v0.env(recorder=recorder).reset(options={"actions": ["fold"]})
    recorder.close()
    assert [part.hands for part in open_log(tmp_path).manifest.parts] == [3]


def test_a_vector_table_matches_gymnasiums_own_autoreset():
    keywords = {"opponents": ["optimistic", "always-fold"], "hand_strength": True}
    ours = gymnasium.make_vec(ID, 3, **keywords)
    theirs = SyncVectorEnv(
        [lambda: gymnasium.make(ID, **keywords)], autoreset_mode=AutoresetMode.SAME_STEP
    )
    assert isinstance(ours, VectorEnv)
    assert (ours.reset(seed=4)[0][0] == theirs.reset(seed=4)[0][0]).all()
    ours.action_space.seed(0)
    for _ in range(200):
        actions = ours.action_space.sample()
        *mine, info = ours.step(actions)
        *expected, their_info = theirs.step(actions[:1])
        assert all((a[0] == b[0]).all() for a, b in zip(mine, expected, strict=True))
        assert (info["action_mask"][0] == their_info["action_mask"][0]).all()
        assert (info["action_mask"] == ours.action_masks()).all()
        assert mine[0] in ours.observation_space
        if mine[2][0]:
            assert (info["final_obs"][0] == their_info["final_obs"][0]).all()


def test_a_list_of_seeds_matches_gymnasiums_own_vector():
    ours = gymnasium.make_vec(ID, 3, opponents=["random"])
    theirs = SyncVectorEnv(
        [lambda: gymnasium.make(ID, opponents=["random"])] * 3,
        autoreset_mode=AutoresetMode.SAME_STEP,
    )
    ours.action_space.seed(0)
    for seeds in ([7, 0, 7], [None, 5, None], [None] * 3):
        assert (ours.reset(seed=seeds)[0] == theirs.reset(seed=seeds)[0]).all()
        for _ in range(30):
            actions = ours.action_space.sample()
            for mine, expected in zip(ours.step(actions)[:3], theirs.step(actions), strict=False):
                assert (mine == expected).all()


@pytest.mark.parametrize(
    ("seeds", "message"), [([1], "1 seeds are listed for 2 tables"), ([1, -1], "not -1")]
)
def test_a_wrong_list_of_seeds(seeds, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make_vec(ID, 2).reset(seed=seeds)


def test_stable_baselines_can_call_any_method(tmp_path):
    sb3 = pytest.importorskip("arena_envs.sb3")
    envs = gymnasium.make_vec(ID, 2, render_mode="ansi", recorder=Recorder(tmp_path))
    adapter = sb3.SB3VecEnv(envs)
    adapter.reset()
    adapter.step(np.array([5, 5]))
    assert (adapter.env_method("action_masks", indices=1)[0] == envs.action_masks()[1]).all()
    assert adapter.env_method("render") == list(envs.render())
    holes = [envs.view(table).hole for table in (0, 1)]
    assert [view.hole for view in adapter.env_method("view")] == holes
    assert [view.hole for view in adapter.env_method("view", 1)] == [holes[1]] * 2
    assert adapter.env_method("close") == [None, None]
    assert open_log(tmp_path).stored_hands >= 2


def test_self_play_matches_the_pettingzoo_environment():
    envs, env = gymnasium.make_vec(ID, 2, opponents="self-play", seats=4), nlhe_v0.env(seats=4)
    observations, info = envs.reset(seed=6)
    env.reset(seed=6)
    for _ in range(300):
        name = f"player_{info['seat'][0]}"
        assert env.agent_selection == name
        assert (env.last()[0]["observation"] == observations[0]).all()
        actions = envs.action_space.sample()
        observations, rewards, ended, _, info = envs.step(actions)
        env.step(actions[0])
        assert list(env.rewards.values()) == info["rewards"][0].tolist()
        assert (rewards[0], ended[0]) == (env.rewards[name], env.terminations[name])
        if ended[0]:
            env.reset()


def test_gymnasiums_vector_wrappers_work():
    wrappers = gymnasium.wrappers.vector
    envs = gymnasium.make_vec(ID, 2, opponents=["always-call"])
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(envs))
    envs.reset(seed=0)
    assert envs.step(np.array([0, 1]))[4][0]["episode"]["r"] == -0.5


def test_episode_statistics_are_the_sums_of_the_steps():
    envs = gymnasium.make_vec(ID, 8, opponents=["aggressive"], hands=2)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    returns, lengths = np.zeros(8), np.zeros(8)
    for _ in range(40):
        _, rewards, ended, _, info = envs.step(envs.action_space.sample())
        returns += rewards
        lengths += 1
        if ended.any():
            assert info["episode"]["r"][ended].tolist() == returns[ended].tolist()
            assert info["episode"]["l"][ended].tolist() == lengths[ended].tolist()
        returns[ended] = lengths[ended] = 0
    assert envs.episode_count > 40


def test_one_illegal_action_leaves_every_table_as_it_was():
    envs = gymnasium.make_vec(ID, 3, opponents="self-play")
    envs.reset(seed=0, options={"actions": ["call"]})
    with pytest.raises(IllegalActionError, match=r"table 2: action 0 .* 1 \(call\), 2 \(raise"):
        envs.step([1, 2, 0])
    with pytest.raises(IllegalActionError, match="table 1: raise to 201 is illegal"):
        envs.step([1, 1, 1], raise_to=[0, 201, 0])
    for actions in ([1, 1], [1.0, 1.0, 1.0], [None] * 3):
        with pytest.raises(InputError, match="3 integers"):
            envs.step(actions)
    envs.step([3, Action.raise_to(9), 1], raise_to=[0, 0, 77])
    assert [envs.view(table).to_call for table in range(3)] == [4, 7, 75]


def test_a_spot_is_dealt_until_the_learner_has_a_turn():
    env = gymnasium.make(ID, opponents=["random"])
    for seed in range(20):
        env.reset(seed=seed, options={"hole": {0: "AhAd"}, "button": 1})
        assert (env.unwrapped.view().hole, env.unwrapped.view().button) == ((50, 49), 1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"opponents": ["agressive"]}, "did you mean 'aggressive'"),
        ({"opponents": [{"type": "random", "size": 1}]}, "opponents.0.size: unknown key"),
        ({"opponents": ["random"] * 2, "seats": 2}, "do not fit"),
        ({"opponents": []}, "list of agents"),
        ({"opponents": "self-play"}, "make_vec"),
        ({"stack": [1, 200]}, "no decision"),
    ],
)
def test_mistakes_are_named(keywords, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(ID, **keywords).reset()
