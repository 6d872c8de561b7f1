"""deceptive, q-learning and active-sensing, against plain Python accounts of their rules."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import entropy

import arena
from arena_agents import make, q_learning
from arena_agents._parts.notebook import MAX_OPPONENTS, find_notes, new_notebook, open_notes
from arena_envs import Action
from arena_envs.agent.view import HandResult, View
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.errors import InputError
from studies.adaptive.opponent_model import TRUE_TABLE, distance, learned_table

MOVES = ["fold", "call", "raise"]


def view_after(*actions, hand=0, seats=2):
    game = TableConfig(seats=seats).new_game()
    start_hand(game, 0, 0, hand)
    for action in actions:
        play_action(game, action.code)
    return View(game, int(game["table"]["to_act"]))


def chances(agent, view):
    stated = {action.kind: p[0] for action, p in agent.probabilities(view, [view.hole]).items()}
    return [stated.get(move, 0) for move in MOVES]


def level(strength):
    return min(int(strength * 10), 9)


@pytest.mark.parametrize("first", ["conservative", "aggressive"])
def test_deceptive_changes_strategy_every_period(first):
    order = [first, ({"conservative", "aggressive"} - {first}).pop()]
    agent, basics = make("deceptive", period=7, first=first), [make(name) for name in order]
    for hand in range(60):
        view = view_after(hand=hand)
        assert chances(agent, view) == chances(basics[hand // 7 % 2], view)


def learn_beside_plain_python(agent, hands):
    """Returns the rewards that each state and action met, in order."""
    game, rival, rewards = TableConfig().new_game(), make("aggressive"), {}
    for hand in range(hands):
        start_hand(game, 1, 0, hand)
        visited = []
        while not game["table"]["finished"]:
            view = View(game, int(game["table"]["to_act"]))
            action = (rival if view.seat else agent).act(view)
            if view.seat == 0:
                visited.append((level(view.strength), MOVES.index(action.kind)))
            play_action(game, action.code)
        agent.hand_ended(result := HandResult(game, 0))
        for cell in visited:
            rewards.setdefault(cell, []).append(result.net / 2)
    return rewards


def test_q_values_are_mean_rewards_and_the_temperature_falls():
    agent = make("q-learning", anneal_hands=600)
    rewards = learn_beside_plain_python(agent, 300)
    assert len(rewards) > 25
    for cell, met in rewards.items():
        assert agent.memory["values"][cell] == pytest.approx(np.mean(met))
        assert agent.memory["visits"][cell] == len(met)
    assert agent.memory["temperature"] == pytest.approx(np.sqrt(20 * 0.5))


def test_a_slower_decay_weighs_recent_rewards_more():
    agent = make("q-learning", rate_decay=0.5)
    for cell, met in learn_beside_plain_python(agent, 50).items():
        value = 0
        for visit, reward in enumerate(met, 1):
            value += (reward - value) / visit**0.5
        assert agent.memory["values"][cell] == pytest.approx(value)


@pytest.mark.parametrize(("values", "temperature"), [([-1, 2, 3], 2), ([-1e9, 1e9, 5e8], 1e-9)])
def test_softmax_does_not_overflow(values, temperature):
    agent = make("q-learning", temperature=temperature)
    agent.memory["values"][:] = values
    assert chances(agent, view_after()) == pytest.approx(softmax(np.array(values) / temperature))


def test_learning_stops_on_time():
    agent = make("q-learning", freeze_after=10)
    learn_beside_plain_python(agent, 30)
    other = make("q-learning")
    learn_beside_plain_python(other, 10)
    assert (agent.memory["values"] == other.memory["values"]).all()


def test_a_saved_table_is_frozen_unless_asked_to_go_on(tmp_path):
    path, agent = tmp_path / "table.npz", make("q-learning", anneal_hands=200, raise_size=0.5)
    learn_beside_plain_python(agent, 100)
    q_learning.save(path, q_learning.Learning(anneal_hands=200, raise_size=0.5), agent.memory)
    view, frozen = view_after(), make("q-learning", path=path)
    assert not frozen.blueprint.remembers
    assert frozen.probabilities(view, [view.hole]) == agent.probabilities(view, [view.hole])
    going_on = make("q-learning", path=path, frozen=False)
    for each in (agent, going_on):
        learn_beside_plain_python(each, 20)
    assert (going_on.memory["values"] == agent.memory["values"]).all()
    assert max(chances(make("q-learning", path=path, temperature=1e6), view)) < 0.334


def test_a_malformed_table_is_refused(tmp_path):
    q_learning.save_agent(tmp_path / "bad.npz", "q-learning", {}, {"values": np.zeros((3, 3))})
    with pytest.raises(InputError, match="'values' is missing or malformed"):
        make("q-learning", path=tmp_path / "bad.npz")


def test_q_learning_comes_to_beat_each_mixture_agent():
    names = ["aggressive", "optimistic", "conservative"]
    experiment = {"agents": ["q-learning", *names], "repeats": 6, "hands": 30_000}
    experiment["matchups"] = [["q-learning", name] for name in names]
    curves = arena.run(experiment, workers=1, log=False).curves
    learner = curves[(curves["player"] == "q-learning") & (curves["hand"] >= 20_000)]
    assert (learner.groupby("matchup")["bankroll"].agg(lambda b: b.iloc[-1] - b.iloc[0]) > 0).all()


def test_the_model_reaches_the_true_table_when_all_cards_are_revealed():
    revealed = learned_table(100_000, seed=0, reveal=True, unseen="complement")
    assert np.abs(revealed - TRUE_TABLE).max() < 0.02
    assert distance(learned_table(100_000, seed=0, reveal=False, unseen="complement")) > 0.1


def test_active_sensing_follows_bayes_rule():
    agent, rng, seen = make("active-sensing", epsilon=0.5), np.random.default_rng(0), set()
    for hand in range(0, 80, 2):
        view = view_after(Action.call(), Action.raise_to(6), Action.raise_to(18), hand=hand)
        counts = rng.integers(0, 50, (10, 3))
        agent.memory["notes"][open_notes(agent.memory, 0)] = counts
        table = (counts + 1) / (counts + 1).sum(axis=1, keepdims=True)
        posterior = table[:, 1] * table[:, 2] / (table[:, 1] @ table[:, 2])
        lead = view.strength - posterior @ (np.arange(10) + 0.5) / 10
        move, explores = 1 + int(lead > 0.2) - int(lead < -0.2), 0.5 * entropy(posterior, base=10)
        expected = (1 - explores) * np.eye(3)[move] + explores * np.eye(3)[1]
        assert chances(agent, view) == pytest.approx(expected)
        seen.add(move)
    assert seen == {0, 1, 2}


def test_a_full_notebook_forgets_the_longest_unseen():
    notebook = new_notebook(10, 3)
    for player in range(20 * MAX_OPPONENTS):
        for each in (player, 7):
            notebook["notes"][open_notes(notebook, each)] += 1
    assert notebook["notes"][find_notes(notebook, 7)].min() == 20 * MAX_OPPONENTS + 1
    assert notebook["notes"][find_notes(notebook, 20 * MAX_OPPONENTS - 1)].max() == 1
    assert notebook["notes"][find_notes(notebook, 3)].max() == 0
