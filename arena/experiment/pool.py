"""The settings of a card room: the value of `matchups: {pool: ...}`."""

from datetime import date
from typing import Annotated, Any, Self

import pydantic
from pydantic import Field

from arena_envs.settings import ExistingPath, SettingError, Settings

MAX_PLAYERS = 100_000
_ROUNDING = 0.011  # lets three shares of 0.33 pass

Share = Annotated[float, Field(ge=0, le=1)]
Whole = Annotated[int, Field(ge=-(10**15), le=10**15, strict=True)]
Real = Annotated[float, Field(ge=-1e15, le=1e15)]
Range = tuple[Whole, Whole] | tuple[Real, Real]


class Pool(Settings):
    """Who plays, and how they come and go. Stakes, seats and rake are the table's settings."""

    players: int = Field(default=2000, ge=2, le=MAX_PLAYERS)
    shares: dict[str, Share] = Field(default_factory=dict)
    spread: float = Field(default=1.0, ge=0, le=5)
    vary: dict[str, dict[str, Range]] = Field(default_factory=dict)

    like: ExistingPath | None = None
    min_hands: int = Field(default=200, ge=1)
    hold_out: float = Field(default=0.0, ge=0, lt=1)

    regulars: Share = 0.1
    regular_volume: float = Field(default=12.0, ge=1, le=1000)
    sitting: int = Field(default=60, ge=1, le=100_000)
    rebuy: Share = 0.6
    top_up: bool = True
    fast_fold: bool = False

    start: date = Field(default=date(2024, 1, 1), ge=date(1971, 1, 1), le=date(2200, 1, 1))
    days: int = Field(default=28, ge=1, le=3660)

    @pydantic.field_validator("start", mode="before")
    @classmethod
    def _year_first(cls, start: Any) -> Any:
        try:
            return start if isinstance(start, date) else date.fromisoformat(str(start))
        except ValueError:
            raise ValueError(f"{start!r} should be a date written as 2024-01-31") from None

    @pydantic.model_validator(mode="after")
    def _everyone_has_a_type(self) -> Self:
        total = sum(self.shares.values())
        if len(self.shares) + (self.like is not None) > self.players:
            raise SettingError(("players",), f"{self.players} are too few for all of the shares")
        if self.like is None:
            if not self.shares:
                raise ValueError("a pool needs `shares` of agent types, or a log to be `like`")
            if abs(total - 1) > _ROUNDING:
                raise SettingError(("shares",), f"they add up to {total:g}, not 1")
            for key in ("min_hands", "hold_out"):
                if getattr(self, key) != type(self).model_fields[key].default:
                    raise SettingError((key,), "it applies only to a pool that is `like` a log")
        elif total >= 1:
            raise SettingError(("shares",), "they leave no room for players `like` the log's")
        return self

    @pydantic.model_validator(mode="after")
    def _ranges_make_sense(self) -> Self:
        for name, ranges in self.vary.items():
            if name not in self.shares:
                raise SettingError(("vary", name), "it is not among the pool's `shares`")
            for key, (low, high) in ranges.items():
                if low > high:
                    raise SettingError(("vary", name, key), f"{low} is above {high}")
        return self
