"""Plays like a kind of person, given their VPIP, PFR and AGR."""

from typing import Annotated, Self

import pydantic
from pydantic import Field

from arena_agents.style.postflop import offer_postflop
from arena_agents.style.postflop_fit import postflop_params
from arena_agents.style.preflop import offer_preflop, preflop_params
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.engine.codes import PREFLOP
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, record_of
from arena_envs.settings import SettingError, Settings

LEAST_AGR, MOST_AGR = 0.1, 20.0
LARGEST_SIZE = 10.0

Vpip = Annotated[float, Field(ge=0, le=1, description="the share of hands it pays to play")]
Pfr = Annotated[
    float, Field(ge=0, le=1, description="the share it raises pre-flop; follows vpip if left out")
]
Agr = Annotated[
    float, Field(ge=LEAST_AGR, le=MOST_AGR, description="post-flop bets and raises for each call")
]


class Parameters(Settings):
    vpip: Vpip = 0.25
    pfr: Pfr = 0.17
    agr: Agr = 2.0
    raise_size: float = Field(
        default=0.75,
        gt=0,
        le=LARGEST_SIZE,
        description="its usual pre-flop raise, as a fraction of the pot",
    )
    bet_size: float = Field(
        default=0.55,
        gt=0,
        le=LARGEST_SIZE,
        description="its usual later bet, as a fraction of the pot",
    )

    @pydantic.model_validator(mode="after")
    def _raises_only_hands_it_plays(self) -> Self:
        if "pfr" not in self.model_fields_set:
            usual = type(self).model_fields
            self.__dict__["pfr"] = usual["pfr"].default * (self.vpip / usual["vpip"].default)
        if self.pfr > self.vpip:
            raise SettingError(("pfr",), f"{self.pfr} is above vpip {self.vpip}, which includes it")
        return self


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    if table.street == PREFLOP:
        offer_preflop(table, pocket, params, choices)
    else:
        offer_postflop(table, pocket, params, choices)


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    params = record_of(
        pfr=parameters.pfr,
        raise_size=parameters.raise_size,
        bet_size=parameters.bet_size,
        **preflop_params(parameters.vpip, parameters.pfr),
        **postflop_params(parameters.vpip, parameters.pfr, parameters.agr),
    )
    return CompiledBlueprint(probabilities=probabilities, params=params)
