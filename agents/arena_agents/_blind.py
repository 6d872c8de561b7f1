"""Agents that never look at their cards: fixed chances to fold, call and raise."""

from arena_agents._mixture import Conventions, offer_three
from arena_envs.contract import CompiledBlueprint, record_of
from arena_envs.engine.state import Choices, Pocket, Record, Table
from arena_envs.kernels import kernel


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
