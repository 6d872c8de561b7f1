"""Random play as a user would write it. Workers import this, so it loads no peer."""

import random

import numpy as np

from arena_envs import Action, View

FOLD, CALL, POT = range(3)


def random_play(view: View, choice: int) -> Action:
    if choice == FOLD and view.to_call:
        return Action.fold()
    if choice != POT or not view.can_raise:
        return Action.call()
    pot_sized = max(view.bets) + view.pot + view.to_call
    return Action.raise_to(min(max(pot_sized, view.min_raise_to), view.max_raise_to))


class Ordinary:
    """Its dice cost about as little as the peer's, which are drawn beforehand."""

    def act(self, view: View) -> Action:
        return random_play(view, int(3 * random.random()))


class Forgetful(Ordinary):
    remembers = False


class Seeded:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def act(self, view: View) -> Action:
        return random_play(view, self.rng.integers(3))
