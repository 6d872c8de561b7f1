import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import arena
import arena_agents
from arena.log.recorder import Recorder
from arena_envs import Action, IllegalActionError, InputError, nlhe_v0
from tests.hands import hands_in

TABLES = [
    {},
    {"seats": 6, "ante": 1, "stack": {"min": 2, "max": 300}, "hand_strength": True},
    {"seats": 3, "stack": [5, 50, 500], "hands": 20, "carry_over": True, "all_in": False},
    {"seats": 10, "blinds": [5, 10], "straddle": 20, "history": 2, "pot_fractions": []},
]


def play_out(env):
    """Play the episode at random, and return what each player was paid."""
    paid = dict.fromkeys(env.possible_agents, 0.0)
    for name in env.agent_iter():
        _, reward, ended, _, _ = env.last()
        paid[name] += reward
        env.step(None if ended else env.action_space(name).sample())
    return list(paid.values())


@pytest.mark.filterwarnings("ignore:.*(Observation space for each|mask numpy array is all zeros)")
@pytest.mark.parametrize("table", TABLES)
def test_passes_pettingzoos_checks(table):
    api_test(nlhe_v0.env(**table), num_cycles=100)
    seed_test(lambda: nlhe_v0.env(**table), num_cycles=50)


def test_renders_in_every_mode(capsys):
    render_test(nlhe_v0.env)
    spot = {"hole": ["AhKh", "QsQd"], "board": "2c7d9hTsJs", "actions": ["call", "check"]}
    env = nlhe_v0.env(render_mode="ansi")
    env.reset(options=spot | {"button": 0})
    assert "Qs Qd" in env.render() and "2c 7d 9h" in env.render()
    assert "Ah" not in env.render() and "Ts" not in env.render()


def test_a_spot_pays_side_pots_in_big_blinds():
    env = nlhe_v0.env(seats=3)
    spot = {"hole": ["AhAd", "KhKd", "QhQd"], "board": "2c7d9s3c4s", "stacks": [20, 60, 100]}
    env.reset(options=spot | {"button": 0, "actions": ["all-in", "all-in"]})
    assert env.agent_selection == "player_2"
    env.step(Action.call())
    assert play_out(env) == [20, 10, -30]


def test_a_spot_deals_the_rest_evenly_and_the_button_moves_on():
    env, seen = nlhe_v0.env(seats=3), []
    env.reset(seed=1)
    for _ in range(500):
        env.reset(options={"hole": {1: "AhKh"}, "board": "2c", "button": 2})
        assert env.view().button == 2
        seen += env.view("player_0").hole
    assert set(seen) == set(range(52)) - {0, 46, 50}
    env.reset()
    assert env.view().button == 0


@pytest.mark.parametrize(
    ("spot", "message"),
    [
        ({"hole": ["AhKh", "AhQd"]}, "Ah is given twice"),
        ({"hole": {2: "AhKh"}}, "from 0 to 1"),
        ({"hole": ["AhKhQh"]}, "at most two"),
        ({"bord": "2c3c4c"}, "did you mean 'board'"),
        ({"stacks": [10]}, "1 stacks"),
        ({"button": -1}, "from 0 to 1"),
        ({"actions": ["check"]}, "actions.0: .* cannot check"),
        ({"actions": ["raise to 3"]}, "between 4 and 200"),
        ({"actions": ["fold", "call"]}, "actions.1: the hand is already over"),
    ],
)
def test_a_bad_spot_is_refused_and_changes_nothing(spot, message):
    env = nlhe_v0.env()
    env.reset(seed=3)
    before = env.observe("player_0")["observation"]
    with pytest.raises(InputError, match=message):
        env.reset(seed=4, options=spot)
    assert (env.observe("player_0")["observation"] == before).all()


@pytest.mark.parametrize("action", [0, 6, -1, 1.0, None, "call", Action.raise_to(3)])
def test_an_illegal_action_lists_the_legal_ones_and_changes_nothing(action):
    env = nlhe_v0.env()
    env.reset(seed=0, options={"actions": ["call"]})
    before = pickle.dumps(env)
    with pytest.raises(IllegalActionError, match=r"legal actions are .*4 (to|and) 200"):
        env.step(action)
    assert pickle.dumps(env) == before
    env.step(Action.raise_to(37))
    assert env.view().to_call == 35


@pytest.mark.parametrize("duplicate", [copy.deepcopy, nlhe_v0.env.clone])
def test_a_copy_plays_on_alone_and_alike(duplicate):
    env = nlhe_v0.env(seats=4, hands=3)
    env.reset(seed=5, options={"actions": ["raise to 7"]})
    twin = duplicate(env)
    for each in (twin, env):
        assert each.view().to_call == 7
        for name in each.possible_agents:
            each.action_space(name).seed(1)
        each.paid = play_out(each)
    assert twin.paid == env.paid and any(env.paid)


def test_a_redealt_copy_keeps_only_what_one_player_sees():
    env = nlhe_v0.env()
    env.reset(seed=2, options={"actions": ["call", "check"]})
    twins = [env.clone(redeal_for="player_1", seed=seed) for seed in range(20)]
    mine = env.observe("player_1")["observation"]
    assert all((twin.observe("player_1")["observation"] == mine).all() for twin in twins)
    assert len({twin.view("player_0").hole for twin in twins}) > 15


@pytest.mark.parametrize("hands_in_episode", [1, 150])
@pytest.mark.parametrize("kinds", [["aggressive", "q-learning"], ["shark", "random", "fish"]])
def test_a_plain_loop_plays_the_hands_of_a_run(tmp_path, kinds, hands_in_episode):
    table = {"seats": len(kinds), "stack": {"min": 20, "max": 200}}
    experiment = {"seed": 7, "hands": 150, "repeats": 1, "table": table, "agents": kinds}
    arena.run(experiment | {"matchups": [kinds]}, out=tmp_path / "run", workers=1)

    env = nlhe_v0.env(**table, hands=hands_in_episode, recorder=Recorder(tmp_path / "loop"))
    agents = {f"player_{i}": arena_agents.make(kind, seed=7) for i, kind in enumerate(kinds)}
    for episode in range(150 // hands_in_episode):
        env.reset(seed=None if episode else 7)
        for name in env.agent_iter():
            _, _, ended, _, _ = env.last()
            for result in env.results():
                agents[name].hand_ended(result)
            env.step(None if ended else agents[name].act(env.view()))
    env.close()

    def hands(folder):
        return [
            (hand.board, hand.history, [(s.stack, s.card1, s.card2, s.net) for s in hand.seats])
            for hand in hands_in(tmp_path / folder)
        ]

    assert len(hands("loop")) == 150
    assert hands("loop") == hands("run")


def test_looking_before_reset_says_what_to_do():
    with pytest.raises(InputError, match=r"call reset\(\)"):
        nlhe_v0.env().last()


def test_stacks_carry_over_within_a_session_only():
    env = nlhe_v0.env(hands=2, carry_over=True)
    for _ in range(2):
        env.reset()
        assert np.add(env.view().stacks, env.view().bets).tolist() == [200, 200]
        env.step(0)
        assert sorted(np.add(env.view().stacks, env.view().bets)) == [199, 201]


def test_mistakes_in_use_are_named():
    for call in (lambda env: env.step(1), lambda env: env.observe("player_0")):
        with pytest.raises(InputError, match=r"call reset\(\)"):
            call(nlhe_v0.env())
    with pytest.raises(InputError, match="did you mean 'seats'"):
        nlhe_v0.env(seat=3)
    with pytest.raises(InputError, match="small to large"):
        nlhe_v0.env(pot_fractions=[1, 0.5])


def test_a_raise_can_be_as_large_as_a_stack_that_carries_over():
    assert Action.raise_to(10**17).amount == 10**17
    with pytest.raises(IllegalActionError):
        Action.raise_to(2**63)
