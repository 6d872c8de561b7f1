"""The settings of a card room: the value of `matchups: {pool: ...}`."""

from datetime import date
from typing import Annotated, Any, ClassVar, Self

import pydantic
from pydantic import Field

from arena_envs.settings import ExistingPath, SettingError, Settings

MAX_PLAYERS = 100_000
_ROUNDING = 0.011  # lets three shares of 0.33 pass

Share = Annotated[float, Field(ge=0, le=1)]
Whole = Annotated[int, Field(ge=-(10**15), le=10**15, strict=True)]
Real = Annotated[float, Field(ge=-1e15, le=1e15)]
Range = tuple[Whole, Whole] | tuple[Real, Real]


# What a pool that is `like` a log takes from it, unless it is given.
_FITTED = ("min_hands", "regular_volume", "sitting", "rebuy", "top_up", "fast_fold")


class Plant(Settings):
    """`rate` is the share of the accounts that take part."""

    group: ClassVar[int] = 2  # accounts
    rate: Share
    strength: Share = 1.0

    def accounts(self, players: int) -> int:
        """Any rate above zero plants something."""
        groups = max(round(self.rate * players / self.group), self.rate > 0)
        return self.group * min(groups, players // self.group)


class Bots(Plant):
    group: ClassVar[int] = 1
    agent: str = "shark"


class Plants(Settings):
    soft_play: Plant | None = None
    chip_dumping: Plant | None = None
    multi_accounts: Plant | None = None
    bots: Bots | None = None

    def chosen(self) -> dict[str, Plant]:
        return {name: plant for name, plant in self if plant is not None}


class Pool(Settings):
    """Who plays, and how they come and go. Stakes, seats and rake are the table's settings."""

    players: int = Field(default=2000, ge=2, le=MAX_PLAYERS)
    shares: dict[str, Share] = Field(default_factory=dict)
    spread: float = Field(default=1.0, ge=0, le=5)
    vary: dict[str, dict[str, Range]] = Field(default_factory=dict)

    like: ExistingPath | None = None
    min_hands: int | None = Field(default=200, ge=1)
    hold_out: float = Field(default=0.0, ge=0, lt=1)

    regulars: Share = 0.1
    regular_volume: float | None = Field(default=12.0, ge=1, le=1000)
    sitting: int | None = Field(default=60, ge=1, le=100_000)
    rebuy: Share | None = 0.6
    top_up: bool | None = True
    fast_fold: bool | None = False
    timed: bool | None = None
    plants: Plants = Field(default_factory=Plants)

    start: date = Field(default=date(2024, 1, 1), ge=date(1971, 1, 1), le=date(2200, 1, 1))
    days: int = Field(default=28, ge=1, le=3660)

    def usual(self, key: str) -> Any:
        """A key's value or, if that is left to the log, what it is in a pool without one."""
        value = getattr(self, key)
        return type(self).model_fields[key].default if value is None else value

    @property
    def is_timed(self) -> bool:
        if self.timed is None:
            return self.like is not None or self.plants.bots is not None
        return self.timed

    @pydantic.model_validator(mode="before")
    @classmethod
    def _left_to_the_log(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and keys.get("like") is not None:
            return dict.fromkeys(_FITTED) | keys
        return keys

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
                if self.usual(key) != type(self).model_fields[key].default:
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

    @pydantic.model_validator(mode="after")
    def _plants_have_room(self) -> Self:
        accounts = sum(plant.accounts(self.players) for plant in self.plants.chosen().values())
        if accounts > self.players:
            cause = f"they need {accounts:,} accounts, and the pool has {self.players:,} players"
            raise SettingError(("plants",), cause)
        return self
