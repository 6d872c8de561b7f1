"""Train a linear policy by self-play, with NumPy and the vector environment, and then judge it.

python examples/self_play.py
"""

import gymnasium
import numpy as np

import arena

ENCODING = {"hand_strength": True, "history": 0, "pot_fractions": [0.5], "all_in": False}
TABLES, SEATS = 512, 2
CARDS = 106  # the entries that name cards, which a linear policy is better off without


def features(observations):
    """Hand strength is the last entry. Centring it lets weak and strong hands pull apart."""
    return np.concatenate([observations[..., CARDS:-1], 20 * observations[..., -1:] - 10], axis=-1)


def softmax_policy(weights, observations, masks):
    scores = np.where(masks, features(observations) @ weights, -np.inf)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def train(updates=100, steps=24, learning_rate=0.05):
    """REINFORCE: push each decision by what its seat went on to win in that hand."""
    envs = gymnasium.make_vec("arena.gym:Holdem-v0", TABLES, opponents="self-play", **ENCODING)
    observations, info = envs.reset(seed=0)
    rng, tables = np.random.default_rng(0), np.arange(TABLES)
    weights = np.zeros((observations.shape[1] - CARDS, envs.single_action_space.n), np.float32)
    for _ in range(updates):
        trail = []
        for _ in range(steps):
            chances = softmax_policy(weights, observations, info["action_mask"])
            actions = (chances / rng.exponential(size=chances.shape)).argmax(axis=1)
            direction = np.eye(chances.shape[1], dtype=np.float32)[actions] - chances
            seen, seats = features(observations), info["seat"]
            observations, _, ended, _, info = envs.step(actions)
            trail.append((seen, direction, seats, ended, info["rewards"]))
        # Going backwards, a table's decisions belong to the hand whose end was last seen there.
        won, gradient = np.zeros((TABLES, SEATS), np.float32), np.zeros_like(weights)
        for seen, direction, seats, ended, rewards in reversed(trail):
            won[ended] = rewards[ended]
            gradient += seen.T @ (direction * won[tables, seats, None])
        weights += learning_rate * gradient / np.abs(gradient).max()
    return weights


def judge(weights, hands=5000):
    def policy(observation, mask):
        return softmax_policy(weights, observation, mask)

    rivals = ["random", "always-call", "optimistic"]
    agents = {"mine": {"type": "policy", "function": policy, **ENCODING}} | dict.fromkeys(rivals)
    matchups = [["mine", rival] for rival in rivals]
    return arena.run({"seed": 1, "hands": hands, "agents": agents, "matchups": matchups}).results


if __name__ == "__main__":
    results = judge(train()).query("player == 'mine'")
    print(results[["matchup", "bb_per_100", "low", "high"]].round(1).to_string(index=False))
