"""Plays as conservative and as aggressive by turns, so that a model of it goes out of date.

The deceptive agent of the lecture slides "Poker Agents".
"""

from typing import Literal

from pydantic import Field

from arena_agents import aggressive, conservative
from arena_agents._parts.mixture import Tactics, offer_tactic
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, record_of


class Parameters(Tactics):
    period: int = Field(50, ge=1, le=10**18, description="hands between switches")
    first: Literal["conservative", "aggressive"] = Field(
        "conservative", description="the strategy that it starts with"
    )


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    phase = table.hand_number // params.period % 2
    offer_tactic(
        table, pocket, params, choices, params.weak_below[phase], params.strong_from[phase]
    )


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    phases = [conservative.Parameters.checked({}), aggressive.Parameters.checked({})]
    if parameters.first == "aggressive":
        phases.reverse()
    params = record_of(
        period=parameters.period,
        weak_below=[phase.weak_below for phase in phases],
        strong_from=[phase.strong_from for phase in phases],
        tactics=[parameters.weak, parameters.medium, parameters.strong],
        raise_size=parameters.raise_size,
        free_fold=parameters.free_fold,
    )
    return CompiledBlueprint(probabilities=probabilities, params=params)
