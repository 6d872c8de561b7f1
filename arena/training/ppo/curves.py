"""What TensorBoard shows of a PPO training."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.logger import KVWriter

from arena.util.tensorboard import CurveWriter
from arena_envs.rl.tables import Tables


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


def draw_actions(curves: CurveWriter, tables: Tables, actions: NDArray[Any], step: int) -> None:
    names = tables.options.action_names
    for name, count in zip(names, np.bincount(actions, minlength=len(names)), strict=True):
        curves.scalar(f"actions/{name}", count / len(actions), step)


def draw_winrates(curves: CurveWriter, tables: Tables, results: NDArray[Any], step: int) -> None:
    """`results` has a row for each opponent: the big blinds won at its tables, and the hands."""
    names = np.array([each.name if each.blueprint else "" for each in tables.opponents])
    for name in set(names) - {""}:
        won, hands = results[names == name].sum(axis=0)
        if hands:
            curves.scalar(f"bb_per_100/{name}", 100 * won / hands, step)
