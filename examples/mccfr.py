"""Tabular external-sampling MCCFR (Lanctot et al., 2009), heads-up at ten big blinds.

Run it with `python examples/mccfr.py`. A player may fold, check or call, or go all-in.
"""

import numpy as np

import arena
from arena_envs import Action, State, View

STACK, MENU = 20, {"pot_fractions": [], "all_in": True}
regrets: dict[str, np.ndarray] = {}
average: dict[str, np.ndarray] = {}  # the sums of the strategies played


def bucket(state: State) -> str:
    """The information key with coarser cards, since a table of exact ones would never fill."""
    _, _, hole, board, betting = state.information_key(state.to_act).split("|")
    if board:
        return f"{betting} {int(8 * state.view_of(state.to_act).strength)}"
    return f"{betting} {hole[0]}{hole[2]}{'s' if hole[1] == hole[3] else ''}"


def shares(weights: np.ndarray) -> np.ndarray:
    positive = np.maximum(weights, 0) + 1e-12
    return positive / positive.sum()


def traverse(state: State, seat: int, weight: int, rng: np.random.Generator) -> float:
    """The value of `state` to `seat`, who tries every action while the other samples one."""
    if state.is_over:
        return state.returns[seat]
    key, actions = bucket(state), state.legal_actions()
    strategy = shares(regrets.setdefault(key, np.zeros(len(actions))))
    if state.to_act != seat:
        average[key] = average.get(key, 0) + weight * strategy
        action = actions[rng.multinomial(1, strategy).argmax()]
        return traverse(state.child(action), seat, weight, rng)
    values = np.array([traverse(state.child(action), seat, weight, rng) for action in actions])
    regrets[key] += weight * (values - strategy @ values)
    return strategy @ values


def train(iterations: int = 60_000) -> None:
    """Later iterations count for more, as in Linear CFR (Brown and Sandholm, 2019)."""
    root, rng = State.deal(seats=2, stack=STACK, seed=0, **MENU), np.random.default_rng(0)
    for iteration in range(1, iterations + 1):
        traverse(root.redeal(iteration), iteration % 2, iteration, rng)


class Player:
    """Plays the average strategy. After a bet that is not on the menu, it goes by its cards."""

    remembers = False

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def act(self, view: View) -> Action:
        state = State.from_view(view, self.rng, **MENU)
        if (weights := average.get(bucket(state))) is None:
            return Action.fold() if view.to_call and view.strength < 0.6 else Action.call()
        return state.legal_actions()[self.rng.multinomial(1, shares(weights)).argmax()]


def judge(opponent: str, hands: int = 20_000):
    experiment = {"agents": {"mccfr": Player, opponent: opponent}, "table": {"stack": STACK}}
    return arena.run(experiment, hands=hands, workers=1).results.query("player == 'mccfr'")


if __name__ == "__main__":
    train()
    print(f"{len(average):,} information sets. Against shark:")
    print(judge("shark")[["bb_per_100", "low", "high"]].round(1).to_string(index=False))
