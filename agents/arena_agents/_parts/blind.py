"""Agents that never look at their cards: fixed chances to fold, call and raise."""

from arena_agents._parts.mixture import Conventions, offer_three
from arena_envs.agent.contract import CompiledBlueprint
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, record_of


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    offer_three(table, params, choices, params.fold, params.call, params.bet)


def blind_blueprint(
    conventions: Conventions, fold: float = 0.0, call: float = 0.0, bet: float = 0.0
) -> CompiledBlueprint:
    params = record_of(fold=fold, call=call, bet=bet, **dict(conventions))
    return CompiledBlueprint(probabilities=probabilities, params=params)
