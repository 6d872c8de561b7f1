import pickle
import random
from collections import Counter

import numpy as np
import pytest
from numba import njit
from scipy import stats

import arena
from arena_envs import Action, IllegalActionError, InputError, State, nlhe_v0
from arena_envs.compiled import CALL_ACTION, FOLD_ACTION, state_from

TABLES = [
    {"seats": 2},
    {"seats": 6, "stack": {"min": 10, "max": 300}, "ante": 1, "straddle": 4},
    {"seats": 10, "rake": {"rate": 0.05, "cap": 6}, "pot_fractions": [0.3], "all_in": False},
]


def random_line(state, rng):
    yield state
    while not state.is_over:
        actions = state.legal_actions()
        state = state.child(rng.choice([*actions, *[Action.call()] * 5]))
        yield state


def holes(state):
    return [state.view_of(seat).hole for seat in range(len(state.returns))]


def called_down(state):
    while not state.is_over:
        state = state.child(Action.call())
    return state


@pytest.mark.parametrize("table", TABLES)
def test_it_plays_the_hand_that_the_environment_plays(table):
    env, rng = nlhe_v0.raw_env(**table), random.Random(0)
    for seed in range(40):
        env.reset(seed=seed)
        state, rewards = State.deal(seed=seed, **table), Counter()
        while not state.is_over:
            assert state.view_of(state.to_act).to_dict() == env.view().to_dict()
            assert len(state.legal_actions()) == env.last()[0]["action_mask"].sum()
            action = rng.choice(state.legal_actions())
            state = state.child(action)
            env.step(action)
            rewards.update(env.rewards)
        assert state.returns.tolist() == [rewards[name] for name in env.possible_agents]
        assert (state.to_act, state.legal_actions()) == (-1, [])


def test_a_state_is_a_value():
    state = State.deal(seed=3)
    before = pickle.dumps(state)
    children = [state.child(action) for action in state.legal_actions()]
    state.redeal(1)
    state.returns[0] = 5
    assert state == pickle.loads(before) == State.deal(seed=3) != State.deal(seed=4)
    assert len({*children, state.child(Action.call())}) == len(children)


def test_any_legal_raise_has_a_child_and_nothing_else_does():
    state = State.deal(seed=0)
    assert state.child(Action.raise_to(7)).view_of(1).to_call == 5
    with pytest.raises(IllegalActionError, match="raise to between 4 and 200"):
        state.child(Action.raise_to(3))
    with pytest.raises(IllegalActionError, match="1 is not an Action"):
        state.child(1)
    over = state.child(Action.fold())
    with pytest.raises(IllegalActionError, match="the hand is over"):
        over.child(Action.call())
    for ask in (lambda: over.information_key(over.to_act), lambda: state.view_of(2)):
        with pytest.raises(InputError, match="no such seat"):
            ask()
    with pytest.raises(InputError, match="seats"):
        State.deal(seat=2)


def test_keys_tell_apart_just_what_a_seat_can():
    rng, known = random.Random(0), {}
    root = State.deal(seats=3, stack=12, seed=0)
    for trial in range(300):
        for state in random_line(root.redeal(trial % 50, 0), rng):
            view = state.view_of(0)
            seen = (frozenset(view.hole), frozenset(view.board[:3]), view.board[3:], view.history)
            assert known.setdefault(state.information_key(0), seen) == seen
    assert len(set(known.values())) == len(known) > 500
    state = State.deal(seed=0).child(Action.raise_to(4)).child(Action.call()).child(Action.call())
    assert state.information_key(1) == "1|200,200|9s6s|7d6h3s|r3c/c"


@pytest.mark.parametrize("table", TABLES)
def test_a_state_from_a_view_agrees_with_it_and_holds_no_card_twice(table):
    rng, sizes = random.Random(1), {k: table[k] for k in ("pot_fractions", "all_in") if k in table}
    for seed in range(10):
        for state in random_line(State.deal(seed=seed, **table), rng):
            seat = rng.randrange(table["seats"])
            guess = State.from_view(state.view_of(seat), seed, **sizes)
            assert guess.view_of(seat).to_dict() == state.view_of(seat).to_dict()
            assert guess.information_key(seat) == state.information_key(seat)
            assert guess.legal_actions() == state.legal_actions()
            assert guess == State.from_view(state.redeal(9, seat).view_of(seat), seed, **sizes)
            end = called_down(guess)
            cards = [*end.view_of(0).board, *(card for hole in holes(end) for card in hole)]
            assert len(set(cards)) == len(cards)
            assert end.returns.sum() == pytest.approx(called_down(state).returns.sum())


def test_hidden_cards_are_dealt_evenly():
    view = State.deal(seed=0).child(Action.call()).child(Action.call()).view_of(0)
    rng, rivals, rivers = np.random.default_rng(0), Counter(), Counter()
    for _ in range(2000):
        end = called_down(State.from_view(view, rng)).view_of(1)
        rivals.update(end.hole)
        rivers[end.board[4]] += 1
    for counts in (rivals, rivers):
        assert set(counts) == set(range(52)) - {*view.hole, *view.board}
        assert stats.chisquare(list(counts.values())).pvalue > 0.001


def steps_taken(state, seed):
    state, keys, strengths = state.redeal(seed), [], []
    while not state.is_over:
        keys.append(state.information_key(state.to_act))
        strengths.append(state.view_of(state.to_act).strength)
        actions = state.legal_actions()
        state = state.child(actions[(seed + len(keys)) % 2 + (len(actions) > 2)]).redeal(seed, 0)
    return state, keys, strengths, list(state.returns)


def test_compiled_code_takes_the_same_steps():
    compiled, root = njit(steps_taken), State.deal(seats=4, seed=0)
    for seed in range(20):
        assert compiled(root, seed) == steps_taken(root, seed)
    child = njit(lambda state, action: state.child(action))
    with pytest.raises(IllegalActionError):
        child(root, 3)
    with pytest.raises(Exception, match="whole chips"):
        child(root, 6.5)


@njit
def looks_ahead(table, pocket, params, memory, stream):
    total = 0.0
    for _ in range(30):
        state = state_from(table, pocket, stream)
        while not state.is_over:
            state = state.child(CALL_ACTION)
        total += state.returns[pocket.seat]
    folding = -table.committed[pocket.seat] / table.big_blind
    return CALL_ACTION if total / 30 >= folding else FOLD_ACTION


@pytest.mark.slow
def test_a_compiled_agent_looks_ahead():
    agents = {"mine": {"type": looks_ahead}, "always-raise": None}
    results = arena.run({"agents": agents}, hands=4000, workers=1).results
    assert results.query("player == 'mine'")["low"].item() > 0
