"""The mixture model: hand strength picks a tactic, and the tactic is a roll of the dice.

From the lecture slides "Poker Agents", which take their three types of player from Smith, Levere
and Kurtzman, "Poker Player Behavior After Big Wins and Big Losses" (2009).
"""

import math
from typing import Annotated, Self

import pydantic
from pydantic import Field

from arena_envs.agent.choices import check_or_fold, offer
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, record_of
from arena_envs.settings import Settings

Share = Annotated[float, Field(ge=0, le=1)]


def _adds_up(tactic: tuple[float, float, float]) -> tuple[float, float, float]:
    if not math.isclose(sum(tactic), 1, abs_tol=1e-9):
        raise ValueError(f"fold, call and raise add up to {sum(tactic):g}, not 1")
    return tactic


Tactic = Annotated[tuple[Share, Share, Share], pydantic.AfterValidator(_adds_up)]


class Conventions(Settings):
    """How "fold, call or raise" becomes an action in no-limit play."""

    raise_size: float = Field(1.0, gt=0, description="a raise, as a fraction of the pot")
    free_fold: bool = Field(False, description="really fold when there is nothing to call")


class Tactics(Conventions):
    weak: Tactic = Field((0.70, 0.25, 0.05), description="fold, call and raise when weak")
    medium: Tactic = Field((0.30, 0.40, 0.30), description="the same with a medium hand")
    strong: Tactic = Field((0.05, 0.25, 0.70), description="the same with a strong hand")


WeakBelow = Annotated[Share, Field(description="a hand of less strength is weak")]
StrongFrom = Annotated[Share, Field(description="a hand of this strength or more is strong")]


class Mixture(Tactics):
    weak_below: WeakBelow
    strong_from: StrongFrom

    @pydantic.model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.weak_below > self.strong_from:
            raise ValueError(f"weak_below {self.weak_below} is above strong_from")
        return self


def mixture_params(mixture: Mixture) -> Record:
    return record_of(
        weak_below=mixture.weak_below,
        strong_from=mixture.strong_from,
        tactics=[mixture.weak, mixture.medium, mixture.strong],
        raise_size=mixture.raise_size,
        free_fold=mixture.free_fold,
    )


@inline_kernel
def fold_action(table: Table, params: Record) -> int:
    return FOLD_ACTION if params.free_fold else check_or_fold(table)


@inline_kernel
def offer_three(
    table: Table, params: Record, choices: Choices, fold: float, call: float, bet: float
) -> None:
    """Offer a fold, a call and a raise, under the `Conventions` in `params`."""
    offer(choices, fold_action(table, params), fold)
    offer(choices, CALL_ACTION, call)
    offer(choices, pot_raise(table, params.raise_size), bet)


@inline_kernel
def offer_tactic(
    table: Table,
    pocket: Pocket,
    params: Record,
    choices: Choices,
    weak_below: float,
    strong_from: float,
) -> None:
    """Offer the row of `params.tactics` that the hand's strength picks."""
    now = strength(table, pocket)
    tactics, row = params.tactics, int(now >= weak_below) + int(now >= strong_from)
    offer_three(table, params, choices, tactics[row, 0], tactics[row, 1], tactics[row, 2])


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    offer_tactic(table, pocket, params, choices, params.weak_below, params.strong_from)


def mixture_blueprint(parameters: Mixture) -> CompiledBlueprint:
    return CompiledBlueprint(probabilities=probabilities, params=mixture_params(parameters))
