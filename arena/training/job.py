"""What a trainer is handed.

The trainer for `train: {type: NAME}` is the module `arena.training.NAME`, with `_` for `-`. It has
`Parameters`, the `Settings` for the other keys under `train`, and `train(job, parameters)`, which
saves the agent at `job.agent_path`. It may have `check(job, parameters)`, which raises
`SettingError` for what it cannot do, before anything is written.
"""

from dataclasses import dataclass
from pathlib import Path

from arena_envs.agent.contract import Blueprint
from arena_envs.engine.config import TableConfig


@dataclass(frozen=True)
class Job:
    """The training of one agent from one seed."""

    seed: int
    table: TableConfig
    opponents: dict[str, Blueprint]  # by name; empty for self-play
    folder: Path

    @property
    def agent_path(self) -> Path:
        return self.folder / "agent.npz"

    @property
    def curves_folder(self) -> Path:
        return self.folder / "tensorboard"
