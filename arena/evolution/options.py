"""What a user can choose about an analysis."""

from typing import Literal

from pydantic import Field

from arena.evolution.schemes import Window
from arena.stats.basics import Vpip
from arena_envs.settings import Settings


class Options(Settings):
    scheme: str | None = None
    labels: Literal["same-window", "previous-window"] = "same-window"
    window: Window | None = None
    unknown: Literal["drop", "shrink"] = "drop"
    vpip: Vpip = Vpip.DEALT
    strategies: tuple[str, ...] | None = Field(None, min_length=2)
    populations: Literal[1, 2] = 1
    rake: Literal["spread", "keep"] = "spread"
    payoffs: Literal["corrected", "raw"] = "corrected"
    min_hands: int = Field(50, ge=1)
    fitness: Literal["exact", "paper"] = "exact"
    tau: float = Field(0.1, ge=1e-6, le=1e12)
    bootstrap: int = Field(200, ge=0, le=5000)
    seed: int = Field(0, ge=0)
