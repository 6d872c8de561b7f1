"""The Gymnasium spaces, and turning a caller's action into the engine's."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.encoding import Encoding
from arena_envs.agent.view import View, checked_action
from arena_envs.engine.sizes import MASKED, nearest_legal, nearest_on_menu
from arena_envs.engine.state import Game
from arena_envs.errors import IllegalActionError


class MenuSpace(spaces.Discrete[np.int64]):
    """`Discrete`, whose plain `sample()` draws from the live menu, since other actions raise."""

    def __init__(self, menu: NDArray[np.int64]) -> None:
        super().__init__(len(menu))
        self.menu = menu

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is None and probability is None:
            mask = self.menu != MASKED
        if mask is not None:  # Gymnasium refuses the booleans of action_masks()
            mask = np.asarray(mask, np.int8)
        return super().sample(mask, probability)


class MenusSpace(spaces.MultiDiscrete):
    """The same for one menu at each of many tables. A mask may be an array, a row a table."""

    def __init__(self, menus: NDArray[np.int64]) -> None:
        super().__init__(np.full(len(menus), menus.shape[1]))
        self.menus = menus

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[Any]:
        if isinstance(mask, tuple) or probability is not None:
            return super().sample(mask, probability)
        allowed = self.menus != MASKED if mask is None else mask
        draws = np.where(allowed, self.np_random.random(self.menus.shape), -1)
        chosen: NDArray[np.int64] = draws.argmax(axis=1)
        return chosen


def observation_box(encoding: Encoding) -> spaces.Space[Any]:
    return spaces.Box(np.zeros(encoding.size, np.float32), encoding.upper_bounds())


def menu_code(action: Any, menu: NDArray[np.int64]) -> int:
    """The engine's code for an index into the menu; MASKED for anything else."""
    try:
        index = operator.index(action)
    except TypeError:
        return MASKED
    return menu.item(index) if 0 <= index < len(menu) else MASKED


def nearest_code(action: Any, game: Game, encoding: Encoding) -> int:
    """The legal action nearest to a masked index or an `Action`; MASKED for anything else."""
    if isinstance(action, Action):
        return nearest_legal(game["table"], action.code)
    if (index := menu_code(action, np.arange(len(encoding.action_names)))) == MASKED:
        return MASKED
    return nearest_on_menu(game["table"], encoding.sizes_record(), index)


def off_menu_code(action: Any, view: View, menu: NDArray[np.int64], encoding: Encoding) -> int:
    """The code of a legal `Action`. Anything else raises an error that lists what is legal."""
    if isinstance(action, Action):
        return checked_action(view, action)
    legal = [
        f"{index} ({name}, to {code})" if code > 0 else f"{index} ({name})"
        for index, (name, code) in enumerate(zip(encoding.action_names, menu, strict=True))
        if code != MASKED
    ]
    if view.can_raise:
        legal.append(f"Action.raise_to({view.min_raise_to} to {view.max_raise_to})")
    given = action.item() if isinstance(action, np.generic) else action
    raise IllegalActionError(
        f"action {given!r} is illegal for seat {view.seat}; the legal actions are "
        + ", ".join(legal)
    )
