"""Learns what folding, calling and raising are worth at each of ten levels of hand strength."""

import math

import numpy as np
from pydantic import Field

from arena_agents._coarse import LEVELS, MOVES, level_of, move_of
from arena_agents._mixture import Conventions, offer_three
from arena_envs.compiled import strength, strength_on
from arena_envs.contract import CompiledBlueprint, record_of
from arena_envs.engine.codes import ANTE
from arena_envs.engine.state import Choices, Pocket, Record, Table
from arena_envs.kernels import inline_kernel, kernel

_NEVER = 10**18


class Learning(Conventions):
    temperature: float = Field(20.0, ge=1e-9, le=1e9, description="T at first, in big blinds")
    final_temperature: float = Field(0.5, ge=1e-9, le=1e9, description="T once annealed")
    anneal_hands: int = Field(
        20_000, ge=0, le=_NEVER, description="hands over which T falls; 0 keeps it fixed"
    )
    rate_decay: float = Field(
        1.0, gt=0, le=1, description="the nth visit is learned at rate 1 / n^rate_decay"
    )


class Parameters(Learning):
    freeze_after: int | None = Field(
        None, ge=0, le=_NEVER, description="stop learning after this many hands"
    )


@inline_kernel
def _offer_softmax(
    table: Table, pocket: Pocket, params: Record, learned: Record, choices: Choices
) -> None:
    values = learned.values[level_of(strength(table, pocket))]
    best = max(values[0], values[1], values[2])  # taken off so that no exponent is positive
    fold = math.exp((values[0] - best) / learned.temperature)
    call = math.exp((values[1] - best) / learned.temperature)
    bet = math.exp((values[2] - best) / learned.temperature)
    total = fold + call + bet
    offer_three(table, params, choices, fold / total, call / total, bet / total)


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    _offer_softmax(table, pocket, params, memory, choices)


@kernel
def learn(table: Table, pocket: Pocket, params: Record, memory: Record) -> None:
    if memory.hands >= params.last_hand:
        return
    reward = table.net[pocket.seat] / table.big_blind
    for i in range(table.history_size):
        entry = table.history[i]
        if entry.seat == pocket.seat and entry.kind < ANTE:
            cell = level_of(strength_on(table, pocket, entry.street)), move_of(entry.kind)
            memory.visits[cell] += 1
            visits = float(memory.visits[cell])
            slowness = visits if params.rate_decay == 1 else visits**params.rate_decay
            memory.values[cell] += (reward - memory.values[cell]) / slowness
    memory.hands += 1
    if memory.hands <= params.anneal_hands:
        fall = params.final_temperature / params.temperature
        memory.temperature = params.temperature * fall ** (memory.hands / params.anneal_hands)


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    shape = (LEVELS, len(MOVES))
    memory = record_of(
        values=np.zeros(shape),
        visits=np.zeros(shape, np.int64),
        hands=0,
        temperature=parameters.temperature,
    )
    last_hand = _NEVER if parameters.freeze_after is None else parameters.freeze_after
    params = record_of(
        last_hand=last_hand, **{name: getattr(parameters, name) for name in Learning.model_fields}
    )
    return CompiledBlueprint(probabilities=probabilities, learn=learn, params=params, memory=memory)
