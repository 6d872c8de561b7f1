"""The settings of a table, checked once for experiment files and environments alike."""

from typing import Annotated, Any, Self

import pydantic
from pydantic import Field

from arena_envs.engine.codes import MAX_CHIPS, MAX_SEATS
from arena_envs.engine.state import GAME, Game
from arena_envs.jit.records import new_record
from arena_envs.settings import Settings

Chips = Annotated[int, Field(ge=0, le=MAX_CHIPS)]
Stack = Annotated[int, Field(ge=1, le=MAX_CHIPS)]


class Rake(Settings):
    """A share of each pot, up to a cap in chips."""

    rate: float = Field(default=0.0, ge=0, lt=1)
    cap: Chips | None = None
    no_flop_no_drop: bool = True


class StackRange(Settings):
    """Each stack is drawn anew for each hand, evenly between two sizes."""

    min: Stack
    max: Stack

    @pydantic.model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"the stack's min {self.min} is above its max {self.max}")
        return self


class TableConfig(Settings):
    """Seats, forced bets, stacks and rake. All amounts are whole chips."""

    seats: int = Field(2, ge=2, le=MAX_SEATS)
    blinds: tuple[Chips, Stack] = (1, 2)
    stack: Stack | tuple[Stack, ...] | StackRange = 200
    ante: Chips = 0
    straddle: Chips = 0
    rake: Rake = Rake()
    carry_over: bool = False

    @pydantic.field_validator("rake", mode="before")
    @classmethod
    def _rate_alone(cls, rake: Any) -> Any:
        return {"rate": rake} if isinstance(rake, int | float) else rake

    @pydantic.model_validator(mode="after")
    def _playable(self) -> Self:
        small, big = self.blinds
        if small > big:
            raise ValueError(f"the small blind {small} is above the big blind {big}")
        if isinstance(self.stack, tuple) and len(self.stack) != self.seats:
            raise ValueError(f"{len(self.stack)} stacks are listed for {self.seats} seats")
        if self.straddle and (self.seats == 2 or self.straddle <= big):
            raise ValueError("a straddle needs three seats and must be above the big blind")
        if max(self.stack_bounds[1]) <= self.ante:
            raise ValueError(f"the ante {self.ante} takes every stack, so nobody could act")
        return self

    @property
    def big_blind(self) -> int:
        return self.blinds[1]

    @property
    def stack_bounds(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The least and the most chips that each seat can start a hand with."""
        if isinstance(self.stack, StackRange):
            return (self.stack.min,) * self.seats, (self.stack.max,) * self.seats
        stacks = self.stack if isinstance(self.stack, tuple) else (self.stack,) * self.seats
        return stacks, stacks

    @property
    def usual_stack(self) -> int:
        """The shortest seat's, midway through its range: heads-up, the usual effective stack."""
        return min((least + most) // 2 for least, most in zip(*self.stack_bounds, strict=True))

    def new_game(self) -> Game:
        """An empty game under these rules, with player ids equal to seats."""
        game = new_record(GAME)
        rules = game["rules"]
        rules["seats"], rules["ante"], rules["straddle"] = self.seats, self.ante, self.straddle
        rules["small_blind"], rules["big_blind"] = self.blinds
        rules["rake_per_million"] = round(self.rake.rate * 1_000_000)
        rules["rake_cap"] = MAX_CHIPS if self.rake.cap is None else self.rake.cap
        rules["rake_without_flop"] = not self.rake.no_flop_no_drop
        rules["carry_over"] = self.carry_over
        least, most = self.stack_bounds
        rules["least_stacks"][: self.seats], rules["most_stacks"][: self.seats] = least, most
        game["table"]["player_ids"][:] = range(MAX_SEATS)
        return game
