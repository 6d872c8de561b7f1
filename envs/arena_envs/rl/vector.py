"""The vector environment: many tables stepped in one compiled call, with same-step autoreset."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.view import View
from arena_envs.engine.sizes import MASKED
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.rl.options import RENDER_MODES, HandWriter, Options
from arena_envs.rl.render import render
from arena_envs.rl.spaces import MenusSpace, observation_box, off_menu_code
from arena_envs.rl.tables import Opponents, Seeds, StepOutputs, Tables

Array = NDArray[Any]


class ManyEnvs(VectorEnv[Array, Any, Array]):
    """Make it with `gymnasium.make_vec("arena.gym:Holdem-v0")`. No opponents means self-play."""

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.SAME_STEP,
        "render_modes": RENDER_MODES,
        "render_fps": 2,
    }

    def __init__(
        self,
        num_envs: int,
        options: Options,
        opponents: Opponents,
        recorder: HandWriter | None = None,
        draws: bool = False,
        workers: int | None = 1,
    ) -> None:
        self.tables = Tables(
            num_envs, options, opponents, recorder, autoreset=True, draws=draws, workers=workers
        )
        self.num_envs, self.render_mode = int(num_envs), options.render_mode
        self.action_names, self.layout = options.action_names, options.layout
        self.single_observation_space = observation_box(options)
        self.single_action_space = Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = MenusSpace(self.tables.menus)
        self._everywhere = np.ones(num_envs, np.bool_)
        self._all_from_menu = np.full(num_envs, MASKED, np.int64)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """One seed for all the tables, or a list with a seed or None for each."""
        given: list[Any] = [] if seed is None else [seed]
        if isinstance(seed, list | tuple | range | np.ndarray):
            seed = list(seed)
            if len(seed) != self.num_envs:
                raise InputError(f"{len(seed)} seeds are listed for {self.num_envs} tables")
            given = [each for each in seed if each is not None]
        outcome = self.tables.reset(seed if given else None, options)
        super().reset(seed=int(given[0]) if given else None)
        return outcome.observations, self._info(outcome)

    def step(
        self, actions: Any, raise_to: ArrayLike | None = None
    ) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play an index or an `Action` at each table; or where `raise_to` is not 0, that raise."""
        indices, codes = self._parse(actions, raise_to)
        if (table := self.tables.take(indices, codes)) >= 0:
            self._refuse(table, indices[table] if codes[table] == MASKED else Action(codes[table]))
        outcome = self.tables.run()
        info = self._info(outcome, rewards=outcome.won, hands=outcome.hands)
        info["final_obs"], info["_final_obs"] = (
            np.empty(self.num_envs, object),
            outcome.ended.copy(),
        )
        last = self.tables.last_observations(outcome)
        info["final_obs"][outcome.ended] = np.fromiter(last, object, len(last))
        info["final_info"] = {"hands": outcome.hands.copy(), "_hands": outcome.ended.copy()}
        info["_final_info"] = outcome.ended.copy()
        truncated = np.zeros(self.num_envs, np.bool_)
        return outcome.observations, outcome.rewards, outcome.ended, truncated, info

    def _parse(self, actions: Any, raise_to: ArrayLike | None) -> tuple[Array, Array]:
        indices, codes = np.asarray(actions), self._all_from_menu
        if indices.dtype == object and indices.ndim == 1:
            codes = np.array(
                [each.code if isinstance(each, Action) else MASKED for each in indices]
            )
            indices = np.array([0 if isinstance(each, Action) else each for each in indices])
        indices = self._whole_numbers("actions", indices)
        if raise_to is not None:
            totals = self._whole_numbers("raise_to", np.asarray(raise_to))
            if (totals < 0).any():
                raise IllegalActionError("raise_to cannot be negative")
            codes = np.where(totals > 0, totals, codes)
        return indices, codes

    def _whole_numbers(self, name: str, values: Array) -> NDArray[np.int64]:
        if values.shape != (self.num_envs,) or values.dtype.kind not in "iu":
            raise InputError(
                f"{name} should be {self.num_envs} integers, one for each table, "
                f"not {values.dtype} of shape {values.shape}"
            )
        return np.array(values, np.int64)

    def _refuse(self, table: int, action: Any) -> None:
        try:
            off_menu_code(action, self.view(table), self.tables.menus[table], self.tables.options)
        except IllegalActionError as error:
            raise IllegalActionError(f"table {table}: {error}") from None

    def _info(self, outcome: StepOutputs, **more: Array) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": outcome.masks, "seat": self.tables.slots["seat"].copy(), **more}
        # Gymnasium pairs each key with one that says which tables have it.
        return info | {f"_{key}": self._everywhere.copy() for key in info}

    def action_masks(self) -> NDArray[np.bool_]:
        legal: NDArray[np.bool_] = self.tables.menus != MASKED
        return legal

    def view(self, table: int) -> View:
        """One table from the seat to act, as a Python agent would get it."""
        return self.tables.view(table)

    def render(self) -> tuple[Any, ...]:
        tables = self.tables
        return tuple(
            render(self.render_mode, tables.game(i), self.view(i).seat, tables.names(i))
            for i in range(self.num_envs)
        )

    def close_extras(self, **_: Any) -> None:
        self.tables.close()
