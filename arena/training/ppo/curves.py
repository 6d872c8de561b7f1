"""What TensorBoard shows of a PPO training."""

from collections.abc import Callable
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter

from arena.util.tensorboard import CurveWriter
from arena_envs.rl.vector import ManyEnvs


class LossCurves(KVWriter):
    """Takes what Stable-Baselines3 logs about each update."""

    def __init__(self, curves: CurveWriter) -> None:
        self._curves = curves

    def write(self, key_values: dict[str, Any], key_excluded: Any, step: int = 0) -> None:
        for tag, value in key_values.items():
            if tag == "train/entropy_loss":
                self._curves.scalar("train/entropy", -value, step)
            elif tag not in ("train/n_updates", "train/clip_range"):
                self._curves.scalar(tag, value, step)


class PlayCurves(BaseCallback):
    """For each rollout: each action's share, and the winrate at each opponent's tables."""

    def __init__(
        self, envs: ManyEnvs, curves: CurveWriter, advance: Callable[[float], None]
    ) -> None:
        super().__init__()
        self._curves, self._advance, self._action_names = curves, advance, envs.action_names
        seated = np.array([name for name, _ in envs.tables.opponents])[envs.tables.seating[:, 1:]]
        self._tables_with = {name: (seated == name).any(axis=1) for name in np.unique(seated)}
        self._won, self._hands = np.zeros(envs.num_envs), np.zeros(envs.num_envs)
        self._taken = np.zeros(len(self._action_names))

    def _on_rollout_start(self) -> None:
        self.logger.dump(self.model.num_timesteps)
        self._won[:] = self._hands[:] = self._taken[:] = 0

    def _on_step(self) -> bool:
        info = self.locals["env"].info
        self._won += info["rewards"][:, 0]
        self._hands += info["hands"]
        self._taken += np.bincount(self.locals["actions"], minlength=len(self._taken))
        self._advance(len(self._won))
        return True

    def _on_rollout_end(self) -> None:
        for name, count in zip(self._action_names, self._taken, strict=True):
            self._curves.scalar(f"actions/{name}", count / self._taken.sum(), self.num_timesteps)
        for name, tables in self._tables_with.items():
            if hands := self._hands[tables].sum():
                winrate = 100 * self._won[tables].sum() / hands
                self._curves.scalar(f"bb_per_100/{name}", winrate, self.num_timesteps)
