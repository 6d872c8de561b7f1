import numpy as np
import pytest

import arena_agents
from arena_envs import Action, IllegalActionError, nlhe_v0

ENCODING = {"pot_fractions": [0.3, 1], "history": 3, "hand_strength": True}


def test_it_sees_exactly_what_the_environment_shows():
    seen = []

    def spy(observation, mask):
        seen.append({"observation": observation, "action_mask": mask})
        return [1, 8, 2, 1, 0.2]

    agent = arena_agents.make("policy", function=spy, **ENCODING)
    env = nlhe_v0.env(seats=4, hands=20, **ENCODING)
    env.reset(seed=0)
    while not env.terminations["player_0"]:
        action = agent.act(env.view())
        np.testing.assert_equal(seen[-1], env.last()[0])
        env.step(action)


def test_it_acts_with_the_probabilities_that_it_states():
    agent = arena_agents.make("policy", function=lambda seen, _: [5, 1, seen[-1], 0, 0], **ENCODING)
    env = nlhe_v0.env()
    env.reset(seed=0, options={"actions": ["call"], "hole": {1: "9h9d"}})
    view, holdings = env.view(), [env.view().hole, (0, 21)]
    strengths = view.strengths(holdings)
    stated = agent.probabilities(view, holdings)
    assert list(stated) == [Action.call(), Action.raise_to(4)]
    np.testing.assert_allclose(stated[Action.call()], 1 / (1 + strengths), rtol=1e-6)
    calls = np.mean([agent.act(view) == Action.call() for _ in range(2000)])
    assert calls == pytest.approx(stated[Action.call()][0], abs=0.04)


@pytest.mark.parametrize("answer", [2, [0.5, 0.5], [0] * 6, [-1, 2, 0, 0, 0, 0], [np.nan] * 6, "a"])
def test_an_answer_that_is_not_probabilities_is_refused(answer):
    env = nlhe_v0.env()
    env.reset(seed=0)
    with pytest.raises(IllegalActionError, match="probabilities"):
        arena_agents.make("policy", function=lambda *_: answer).act(env.view())


def test_it_plays_from_a_file(arena, tmp_path):
    (tmp_path / "caller_net.py").write_text(
        "def call(seen, mask):\n    return [0, 1, 0, 0, 0, 0]\n"
    )
    winrates = []
    for number, agent in enumerate(["{type: policy, function: 'caller_net:call'}", "always-call"]):
        (tmp_path / "run.yaml").write_text(f"hands: 100\nagents: {{mine: {agent}, rival: random}}")
        out = tmp_path / str(number)
        results = arena("run", tmp_path / "run.yaml", "--out", out, "--workers", 1, "--json").json
        winrates.append([row["bb_per_100"] for row in results["results"]])
    assert winrates[0] == winrates[1]
