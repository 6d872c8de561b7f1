"""A Monte Carlo search bot. Play it with `arena run examples/search_agents.yaml`.

At each turn it deals the hidden cards many times, tries every action on each deal, and plays the
hand out. `State` is stepped in the same words in Python and in `@njit` code.
"""

import numpy as np
from numba import njit

from arena_envs import Action, State, View
from arena_envs.compiled import CALL_ACTION, FOLD_ACTION


@njit
def play_out(state: State) -> np.ndarray:
    """Everyone checks, and calls a bet with a hand that is strong enough for its price."""
    while not state.is_over:
        view = state.view_of(state.to_act)
        price = view.to_call / (view.pot + view.to_call)
        state = state.child(FOLD_ACTION if view.strength < 1.2 * price else CALL_ACTION)
    return state.returns


@njit
def best_action(root: State, seeds: np.ndarray, least_strength: float) -> int:
    """The index of the legal action that wins most. All are tried on the same deals."""
    seat, actions = root.to_act, root.legal_actions()
    rival = (seat + 1) % len(root.returns)
    totals = np.zeros(len(actions))
    for seed in seeds:
        deal = root.redeal(seed, seat)
        weight = 1.0 if deal.view_of(rival).strength >= least_strength else 0.2
        for i, action in enumerate(actions):
            totals[i] += weight * play_out(deal.child(action))[seat]
    return int(totals.argmax())


class Searcher:
    remembers = False

    def __init__(self, rng: np.random.Generator, deals: int = 100) -> None:
        self.rng, self.deals = rng, deals

    def act(self, view: View) -> Action:
        # The deals are even, but an opponent who has raised is less likely to hold a weak hand.
        raises = sum(e.kind in ("bet", "raise") and e.seat != view.seat for e in view.history)
        root = State.from_view(view, self.rng, pot_fractions=[0.5, 1], all_in=False)
        seeds = self.rng.integers(2**62, size=self.deals)
        return root.legal_actions()[best_action(root, seeds, 1 - 0.5**raises)]
