"""Python classes that play as `aggressive` does, for the studies of luck."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs import Action
from arena_envs.agent.view import View

_TACTICS = np.array([(0.70, 0.25, 0.05), (0.30, 0.40, 0.30), (0.05, 0.25, 0.70)])
_THRESHOLDS = (0.2, 0.6)


def _menu(view: View) -> list[Action]:
    """What a fold, a call and a pot-sized raise come to here."""
    total = min(max(view.bets) + view.pot + view.to_call, view.max_raise_to)
    return [
        Action.fold() if view.to_call else Action.call(),
        Action.call(),
        Action.raise_to(total) if view.can_raise else Action.call(),
    ]


class BlackBox:
    remembers = False

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def act(self, view: View) -> Action:
        fold, call, _ = _TACTICS[sum(view.strength >= edge for edge in _THRESHOLDS)]
        dice = self.rng.random()
        return _menu(view)[int(dice >= fold) + int(dice >= fold + call)]


class OpenBook(BlackBox):
    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        tactics = _TACTICS[np.digitize(view.strengths(holdings), _THRESHOLDS)]
        stated: dict[Action, NDArray[np.float64]] = {}
        for action, chances in zip(_menu(view), tactics.T, strict=True):
            stated[action] = stated.get(action, 0) + chances
        return stated
