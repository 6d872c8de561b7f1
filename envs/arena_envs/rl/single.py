"""The Gymnasium environment: one learner in seat 0, with the button moving round."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.view import View
from arena_envs.engine.sizes import MASKED
from arena_envs.errors import InputError
from arena_envs.jit.streams import checked_seed
from arena_envs.rl.options import RENDER_MODES, HandWriter, Options
from arena_envs.rl.render import render
from arena_envs.rl.spaces import MenuSpace, menu_code, nearest_code, observation_box, off_menu_code
from arena_envs.rl.tables import Opponents, Tables

Observation = NDArray[np.float32]


class SingleEnv(gymnasium.Env[Observation, Any]):
    """Make it with `gymnasium.make("arena.gym:Holdem-v0")`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        options: Options,
        opponents: Opponents,
        recorder: HandWriter | None = None,
        draws: bool = False,
    ) -> None:
        self._tables = Tables(1, options, opponents, recorder, autoreset=False, draws=draws)
        if self._tables.is_self_play:
            raise InputError("self-play needs gymnasium.make_vec, or the PettingZoo environment")
        self._menu = self._tables.menus[0]
        self.render_mode = options.render_mode
        self.action_names, self.layout = options.action_names, options.layout
        self.observation_space = observation_box(options)
        self.action_space: MenuSpace = MenuSpace(self._menu)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._menu = self.action_space.menu = self._tables.menus[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        outcome = self._tables.reset(None if seed is None else checked_seed(seed), options)
        super().reset(seed=None if seed is None else int(seed))
        if self.render_mode == "human":
            self.render()
        return outcome.observations[0], {"action_mask": outcome.masks[0]}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play an index into the menu, or an `Action` for any legal amount."""
        tables, code = self._tables, menu_code(action, self._menu)
        if code == MASKED and tables.under_way and tables.options.illegal == "nearest":
            code = nearest_code(action, tables.game(0), tables.options)
        if code == MASKED and tables.under_way:
            code = off_menu_code(action, self.view(), self._menu, tables.options)
        codes = np.array([code], np.int64)
        tables.take(codes, codes)
        outcome = tables.run()
        ended = bool(outcome.ended[0])
        observation = (tables.last_observations(outcome) if ended else outcome.observations)[0]
        info = {"action_mask": outcome.masks[0], "hands": int(outcome.hands[0])}
        if self.render_mode == "human":
            self.render()
        return observation, float(outcome.rewards[0]), ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        legal: NDArray[np.bool_] = (self._menu != MASKED) & self._tables.under_way
        return legal

    def view(self) -> View:
        """The table from the learner's seat, as a Python agent would get it."""
        return self._tables.view(0)

    def render(self) -> Any:
        tables = self._tables
        return render(self.render_mode, tables.game(0), self.view().seat, tables.names(0))

    def close(self) -> None:
        self._tables.close()
