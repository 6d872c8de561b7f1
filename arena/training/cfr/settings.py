"""The keys under `train` for cfr."""

import math
from typing import Annotated, Any

import pydantic
from pydantic import Field

from arena_agents.cfr.strategy import MAX_ACTIONS_A_NODE
from arena_envs.engine.codes import STREETS
from arena_envs.engine.sizes import BetSizes, Fractions
from arena_envs.jit.records import Record
from arena_envs.settings import Settings
from arena_envs.solver.tree import RAISE_LEVELS, bet_abstraction

_LEAST_BEHIND = 0.3  # in pots; a raise that leaves less commits the player anyway
_MOST_SIZES = MAX_ACTIONS_A_NODE - 2
_ALL_IN = math.inf


def _as_levels(levels: Any) -> Any:
    is_nested = isinstance(levels, list | tuple) and any(
        isinstance(each, list | tuple) for each in levels
    )
    return levels if is_nested else [levels]


Levels = Annotated[
    tuple[Annotated[Fractions, Field(max_length=_MOST_SIZES)], ...],
    Field(min_length=1, max_length=RAISE_LEVELS),
    pydantic.BeforeValidator(_as_levels),
]
_POSTFLOP = ((0.33, 0.75, 1.5, _ALL_IN), (0.8, _ALL_IN), (_ALL_IN,))


class Bets(Settings):
    """For each street: the sizes of its first bet, of a raise, and so on. The last repeat."""

    preflop: Levels = ((0.5, 1.0, 3.0, _ALL_IN), (1.25, _ALL_IN), (0.75, _ALL_IN), (_ALL_IN,))
    flop: Levels = _POSTFLOP
    turn: Levels = _POSTFLOP
    river: Levels = _POSTFLOP


class Parameters(Settings):
    iterations: int = Field(10_000_000, ge=1, le=10**12, description="deals, each for both seats")
    bets: Bets = Field(Bets(), description="the sizes in the tree, as fractions of the pot")
    limp: bool = Field(True, description="whether the small blind may open by calling")
    other_stacks: tuple[Annotated[float, Field(gt=1, le=10_000)], ...] = Field(
        (), max_length=16, description="more depths to train for, in big blinds"
    )
    checkpoint_every: int = Field(5_000_000, ge=1, description="in iterations")
    threads: int | None = Field(None, ge=1, le=1024, description="all cores if left out")

    @pydantic.field_validator("bets", mode="before")
    @classmethod
    def _one_list_for_all(cls, bets: Any) -> Any:
        return bets if isinstance(bets, dict | Bets) else dict.fromkeys(STREETS, bets)

    def abstraction(self) -> Record:
        by_street = [list(map(BetSizes.of, getattr(self.bets, street))) for street in STREETS]
        return bet_abstraction(by_street, self.limp, _LEAST_BEHIND)
