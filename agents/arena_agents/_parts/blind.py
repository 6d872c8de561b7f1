"""Agents that never look at their cards: fixed chances to fold, call and raise."""

import math

from arena_agents._parts.mixture import Conventions, fold_action, offer_three
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.engine.codes import CALL_ACTION
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.hints import select
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, record_of
from arena_envs.jit.streams import FACES, Stream, next_face


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    offer_three(table, params, choices, params.fold, params.call, params.bet)


@kernel
def act(table: Table, pocket: Pocket, params: Record, memory: Record, stream: Stream) -> int:
    """What the engine would roll from `probabilities`, without working out the other actions."""
    face = next_face(stream)
    if face >= params.bets_from:
        return pot_raise(table, params.raise_size)
    return int(select(face < params.calls_from, fold_action(table, params), CALL_ACTION))


def blind_blueprint(
    conventions: Conventions, fold: float = 0.0, call: float = 0.0, bet: float = 0.0
) -> CompiledBlueprint:
    faces = {"calls_from": math.ceil(fold * FACES), "bets_from": math.ceil((fold + call) * FACES)}
    params = record_of(fold=fold, call=call, bet=bet, **faces, **dict(conventions))
    return CompiledBlueprint(act=act, probabilities=probabilities, params=params)
