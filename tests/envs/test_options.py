"""The keywords that researchers ask for: `illegal`, `all_in_equity`, `draw` and `compact`."""

import copy
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import arena
from arena_envs import Action, Card, IllegalActionError, InputError, equity, hand_strength, nlhe_v0
from arena_envs.cards.next_card import next_strengths
from tests.hands import hands_in

ID = "arena.gym:Holdem-v0"


@pytest.mark.parametrize(
    ("stacks", "before", "action", "played"),
    [
        ([200, 200], ["call"], 0, ("check", 0)),
        ([7, 200], [], 4, ("raise", 6)),  # two pots are more than it has
        ([200, 7], ["raise to 200"], 5, ("call", 5)),
        ([200, 200], [], Action.raise_to(3), ("raise", 3)),
        ([200, 200], [], Action.raise_to(900), ("raise", 199)),
    ],
)
def test_an_illegal_action_may_be_taken_for_the_nearest(stacks, before, action, played):
    spot = {"stacks": stacks, "actions": before}
    aec = nlhe_v0.env(illegal="nearest")
    vector = gymnasium.make_vec(ID, 1, opponents="self-play", illegal="nearest", hands=2)
    strict = nlhe_v0.env()
    for env in (aec, vector, strict):
        env.reset(seed=0, options=spot)
    with pytest.raises(IllegalActionError):
        strict.step(action)
    aec.step(action)
    assert aec.view().history[-1][2:] == played
    won = vector.step([action])[4]["rewards"][0]
    if aec.terminations["player_0"]:
        assert won.tolist() == list(aec.rewards.values())
    else:
        assert vector.view(0).history == aec.view().history


def test_an_index_beyond_the_menu_is_never_near_anything():
    env = gymnasium.make(ID, illegal="nearest")
    env.reset(seed=0)
    for action in (6, -1, "call"):
        with pytest.raises(IllegalActionError):
            env.step(action)


@pytest.mark.slow
@pytest.mark.parametrize("trainer", ["PPO", "DQN"])
def test_a_trainer_that_knows_no_masks_runs_unchanged(trainer, tmp_path):
    trainers = pytest.importorskip("stable_baselines3")
    from arena_envs.sb3 import SB3VecEnv

    keywords = {"opponents": ["shark"], "illegal": "nearest"}
    small = {"n_steps": 64} if trainer == "PPO" else {"buffer_size": 1000, "learning_starts": 20}
    for env in (gymnasium.make(ID, **keywords), SB3VecEnv(gymnasium.make_vec(ID, 4, **keywords))):
        model = getattr(trainers, trainer)("MlpPolicy", env, seed=0, **small).learn(256)
        assert model.num_timesteps == 256
        model.save(tmp_path / "model")


@pytest.mark.parametrize(("board", "error"), [("", 7), ("Qh7h2c", 1e-9), ("Qh7h2c3d", 1e-9)])
def test_an_all_in_may_be_paid_its_equity(board, error):
    checks = ["call", "check"] + ["check"] * (len(board) - 6) if board else []
    spot = {"hole": ["AhKh", "QsQd"], "board": board, "actions": [*checks, "all-in"]}
    share = equity(["AhKh", "QsQd"], board).shares[0]
    aec = nlhe_v0.env(all_in_equity=True)
    aec.reset(seed=0, options=spot)
    aec.step(1)
    vector = gymnasium.make_vec(ID, 50, opponents="self-play", all_in_equity=True)
    vector.reset(seed=0, options=spot)
    won = vector.step(np.ones(50, int))[4]["rewards"]
    assert aec.rewards["player_0"] == won[0, 0]
    assert won[:, 0].mean() == pytest.approx(200 * share - 100, abs=error / 2)
    assert won[:, 0].std() <= error * 1.2
    np.testing.assert_allclose(won.sum(axis=1), 0, atol=1e-9)


def test_each_episode_draws_its_opponents_by_weight(tmp_path):
    keywords = {"opponents": ["always-call", "always-raise", "q-learning"], "draw": [6, 3, 1]}
    env = gymnasium.make(ID, seats=3, hands=4, recorder=arena.Recorder(tmp_path), **keywords)
    env.reset(seed=0)
    ids = {}
    for _ in range(300):
        seated, done = env.unwrapped.view().player_ids, False
        while not done:
            assert env.unwrapped.view().player_ids == seated
            done = env.step(1)[2]
        ids[seated] = True
        env.reset()
    env.close()
    hands, met = hands_in(tmp_path), Counter()
    for hand in hands:
        names = [seat.player.partition("#")[0] for seat in hand.seats]
        met.update(names)
        assert all(names[e.seat] != "always-call" for e in hand.history if e.kind in (0, 3, 4))
    assert len(ids) == 9
    assert met["always-call"] / len(hands) / 2 == pytest.approx(0.6, abs=0.06)
    assert met["q-learning"] / len(hands) / 2 == pytest.approx(0.1, abs=0.04)


def test_a_drawn_human_is_many_people_unless_it_is_one():
    def strangers(human):
        envs = gymnasium.make_vec(ID, 100, opponents=[human], draw=True)
        envs.reset(seed=0)
        return len({envs.view(table).player_ids[1] for table in range(100)})

    assert strangers("human") > 60
    assert strangers({"type": "human", "person": 5}) == 1


class Caller:
    def act(self, view):
        return Action.call()


def test_draws_follow_the_seed_through_copies_spots_and_python_agents():
    pool = ["shark", f"{__name__}:Caller", "deceptive"]
    env = gymnasium.make(ID, opponents=pool, draw=True, seats=4, illegal="nearest").unwrapped
    check_env(env, skip_render_check=True)

    def rewards(env):
        won = []
        for _ in range(100):
            _, reward, done, _, _ = env.step(1)
            won.append(reward)
            if done:
                env.reset(options={"hole": ["AhAd"]})
        return won

    env.reset(seed=3)
    twin, first = copy.deepcopy(env), rewards(env)
    env.reset(seed=3)
    assert first == rewards(twin) == rewards(env)


def test_the_caller_may_be_drawn_for_other_seats():
    envs = gymnasium.make_vec(ID, 400, opponents=["always-call", "self-play"], draw=[1, 3])
    envs.reset(seed=0)
    seats = [envs.step(np.ones(400, int))[4]["seat"] for _ in range(80)]
    # A checked hand has four turns for each seat: 3 × 4 of 3 × 8 + 4 are seat 1's.
    assert np.mean(seats) == pytest.approx(12 / 28, abs=0.02)
    with pytest.raises(InputError, match="make_vec"):
        gymnasium.make(ID, opponents=["shark", "self-play"], draw=True)
    for draw, message in (([1], "1 weights for 2"), ([1, -1], "draw"), ("often", "draw")):
        with pytest.raises(InputError, match=message):
            gymnasium.make(ID, opponents=["shark", "fish"], draw=draw)


@pytest.mark.parametrize("draw", [False, 0, np.False_])
def test_opponents_that_are_not_drawn_sit_in_turn(draw):
    envs = gymnasium.make_vec(ID, 20, opponents=["shark", "fish"], draw=draw).unwrapped
    envs.reset(seed=0)
    assert {tuple(envs.tables.names(table)) for table in range(20)} == {
        ("learner", "shark", "fish")
    }


def test_the_next_cards_strengths_are_those_of_a_plain_count():
    rng = np.random.default_rng(0)
    for trial in range(60):
        deck = [Card(card) for card in rng.permutation(52)]
        hole, board, rest = deck[:2], deck[2 : 5 + trial % 2], deck[5 + trial % 2 :]
        each = np.array([hand_strength(hole, [*board, card]) for card in rest])
        mean, strong = next_strengths(*map(int, hole), np.array(board, np.int8), len(board))
        assert mean == pytest.approx(each.mean(), abs=0.01)
        assert strong == pytest.approx((each > 0.9).mean(), abs=0.1)


@pytest.mark.parametrize("seats", [2, 6, 10])
def test_the_compact_observation_keeps_its_bounds_and_shows_no_hidden_card(seats):
    env = nlhe_v0.env(seats=seats, compact=True, stack={"min": 2, "max": 5000}, ante=1, hands=60)
    env.reset(seed=0)
    for name in env.agent_iter():
        seen, _, done, _, _ = env.last()
        assert env.observation_space(name).contains(seen)
        if not done:
            twin = env.clone(redeal_for=name, seed=1)
            assert (twin.observe(name)["observation"] == seen["observation"]).all()
        env.step(None if done else env.action_space(name).sample())


def test_the_compact_observation_of_a_known_spot():
    env = nlhe_v0.env(compact=True)
    actions = ["raise to 6", "call", "bet 6"]
    env.reset(options={"hole": ["AhJh"], "board": "Kh7h2c", "actions": actions})
    seen = env.observe("player_0")["observation"]
    parts = {name: seen[part].round(3).tolist() for name, part in env.layout.items()}
    assert (parts["high_card"].index(1), parts["low_card"].index(1)) == (12, 9)
    assert parts["draws"] == [0, 0, 1, 0, 1, 0.5]  # the nut flush draw, and one overcard
    assert parts["strength"][0] == pytest.approx(hand_strength("AhJh", "Kh7h2c"), abs=0.001)
    assert parts["chips"][3:] == pytest.approx([0.5, 24 / 212, 1, 0], abs=0.001)
    preflop, flop = parts["betting"][:10], parts["betting"][10:20]
    assert preflop == [0, 0, 0.25, 0.625, 1, 0, 0.25, 0, 0, 0]
    assert flop == pytest.approx([0, 0, 0, 0, 0, 0, 0, 0.25, 0.333, 1])
