"""The PPO trainer's settings. The work, which needs torch, is in ppo_run.py."""

from importlib.util import find_spec
from typing import Annotated

from pydantic import Field

from arena.training.job import Job
from arena_envs.adapters.encoding import Encoding
from arena_envs.adapters.tables import MAX_TABLES
from arena_envs.settings import SettingError

MAX_ROLLOUT = 1 << 20


class Parameters(Encoding):
    hand_strength: bool = True
    steps: int = Field(2_000_000, ge=1, description="the learner's decisions")
    hidden: tuple[Annotated[int, Field(ge=1, le=2048)], ...] = Field((64, 64), max_length=8)
    tables: int = Field(512, ge=2, le=MAX_TABLES)
    rollout: int = Field(32, ge=1, description="steps at each table between updates")
    batch_size: int = Field(1024, ge=2)
    epochs: int = Field(3, ge=1, le=100)
    learning_rate: float = Field(1e-3, gt=0, le=1, description="it falls evenly to zero")
    entropy_bonus: float = Field(0.01, ge=0, le=100)
    clip_range: float = Field(0.2, gt=0, le=1)
    gae_lambda: float = Field(0.95, ge=0, le=1)
    checkpoint_every: int = Field(250_000, ge=1, description="in steps")
    pool: int = Field(8, ge=1, le=256, description="the earlier versions that self-play keeps")


def check(job: Job, parameters: Parameters) -> None:
    if not all(map(find_spec, ("torch", "stable_baselines3", "sb3_contrib"))):
        raise SettingError(
            ("type",), "ppo needs the extra `rl`: pip install '.[rl]' in the checkout"
        )
    steps = parameters.tables * parameters.rollout
    if steps > MAX_ROLLOUT:
        raise SettingError(("rollout",), f"tables × rollout is above the limit of {MAX_ROLLOUT:,}")
    if steps % parameters.batch_size == 1:  # one sample has no spread to be normalised by
        raise SettingError(("batch_size",), f"leaves a batch of one from the {steps:,} steps")
    rivals = len(job.opponents) or parameters.pool
    if rivals > parameters.tables * (job.table.seats - 1):
        raise SettingError(("tables",), f"too few to seat {rivals} opponents")


def train(job: Job, parameters: Parameters) -> None:
    from arena.training.ppo_run import run_ppo

    run_ppo(job, parameters)
