"""The keys under `train` for PPO."""

from typing import Annotated

from pydantic import Field

from arena_envs.agent.encoding import Encoding
from arena_envs.rl.tables import MAX_TABLES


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
