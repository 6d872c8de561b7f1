"""What a trainer is handed.

The trainer for `train: {type: NAME}` is the module `arena.training.NAME`, with `_` for `-`. It has
`Parameters`, the `Settings` for the other keys under `train`, and `train(job, parameters)`, which
saves the agent at `job.agent_path`. It may have `check(job, parameters)`, which raises
`SettingError` for what it cannot do, before anything is written. With `DRAWS_OPPONENTS = True` it
reads `job.pool` and `job.self_play`, and may be given weights.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.util.tensorboard import CurveWriter
from arena_envs.agent.contract import Blueprint
from arena_envs.engine.config import TableConfig
from arena_envs.files import replacing
from arena_envs.rl.seating import Opponent


@dataclass(frozen=True)
class Job:
    """The training of one agent from one seed."""

    seed: int
    table: TableConfig
    opponents: dict[str, Blueprint]  # by name; empty for self-play
    folder: Path
    pool: Sequence[Opponent]  # the same opponents, with their weights
    self_play: float  # its weight beside theirs
    judge: Callable[[Path], list[dict[str, Any]]]  # a saved agent's winrate against each judge

    @property
    def agent_path(self) -> Path:
        return self.folder / "agent.npz"

    @property
    def curves_folder(self) -> Path:
        return self.folder / "tensorboard"

    def keep_checkpoint(self, steps: int, curves: CurveWriter) -> None:
        """Keep a copy of the agent as it is saved now, and draw how it does against the judges."""
        path = self.folder / "checkpoints" / f"step-{steps:010}.npz"
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(self.agent_path.read_bytes())
        for row in self.judge(path):
            curves.scalar(f"judges/{row['opponent']}", row["bb_per_100"], steps)
            if row["ci95"]:
                half_width = (row["ci95"][1] - row["ci95"][0]) / 2
                curves.scalar(f"judges_half_width/{row['opponent']}", half_width, steps)
