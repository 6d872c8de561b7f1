"""The vector environment as Stable-Baselines3 wants it. Needs the extra `rl`."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from arena_envs.rl.vector import ManyEnvs

__all__ = ["SB3VecEnv"]


class SB3VecEnv(VecEnv):
    """Wraps the result of `gymnasium.make_vec`. Rewards are multiplied by `reward_scale`."""

    def __init__(self, envs: VectorEnv[Any, Any, Any], reward_scale: float = 1.0) -> None:
        if isinstance(envs.unwrapped, ManyEnvs) and envs.unwrapped.tables.is_self_play:
            warnings.warn(
                "Stable-Baselines3 takes a table's steps to be one player's, so in self-play it "
                "credits one seat's winnings to the others; `arena train` has a self-play pool",
                stacklevel=2,
            )
        self.envs, self._reward_scale = envs, reward_scale
        self.info: dict[str, Any] = {}  # of the last step, as the vector environment gave it
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Any:
        seed, options = self._seeds[0], self._options[0] or None
        observations, self.info = self.envs.reset(seed=seed, options=options)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        observations, rewards, ended, _, self.info = self.envs.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for table in np.flatnonzero(ended).tolist():
            infos[table]["terminal_observation"] = self.info["final_obs"][table]
        return observations, (rewards * self._reward_scale).astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[Any]:
        return self.envs.render() or ()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs.unwrapped, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.envs.unwrapped, attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any
    ) -> list[Any]:
        """The tables share one environment, so a method runs once, whatever the `indices`.

        Each table gets its row of the result if that has rows, and otherwise all of it.
        """
        method, tables = getattr(self.envs.unwrapped, method_name), self._get_indices(indices)
        if method_name == "view" and not (arguments or keywords):
            return [method(table) for table in tables]
        result = method(*arguments, **keywords)
        has_rows = isinstance(result, np.ndarray) and result.shape[:1] == (self.num_envs,)
        return [
            result[table] if has_rows or method_name == "render" else result for table in tables
        ]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
