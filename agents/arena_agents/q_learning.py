"""Learns what folding, calling and raising are worth at each of ten levels of hand strength.

The explore/exploit agent of the lecture slides "Poker Agents". It explores by softmax, as in
Sutton and Barto, "Reinforcement Learning: An Introduction".
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from arena_agents._loading.saved import load_agent, save_agent
from arena_agents._parts.coarse import LEVELS, MOVES, level_of, move_of
from arena_agents._parts.mixture import Conventions, offer_three
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.pocket import strength, strength_on
from arena_envs.engine.codes import ANTE
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.errors import InputError
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, record_of
from arena_envs.settings import ExistingPath, SettingError, at_setting

_NEVER = 10**18
_SCHEDULE = {"temperature", "final_temperature", "anneal_hands"}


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
    path: ExistingPath | None = Field(None, description="a table saved by `arena train`")
    frozen: bool | None = Field(None, description="learn nothing; the default with a path")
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
def frozen_probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    _offer_softmax(table, pocket, params, params, choices)


@kernel
def temperature_after(params: Record, hands: int) -> float:
    """T falls by the same factor with each hand, until `anneal_hands`."""
    done = min(1.0, hands / params.anneal_hands) if params.anneal_hands else 0.0
    return float(params.temperature * (params.final_temperature / params.temperature) ** done)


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
        memory.temperature = temperature_after(params, memory.hands)


def _blank_memory(temperature: float) -> Record:
    shape = (LEVELS, len(MOVES))
    visits = np.zeros(shape, np.int64)
    return record_of(values=np.zeros(shape), visits=visits, hands=0, temperature=temperature)


def save(path: Path, learning: Learning, memory: Record) -> None:
    """Save an agent's `memory`, and the settings that it learned under."""
    settings = learning.model_dump(include=set(Learning.model_fields))
    save_agent(path, "q-learning", settings, {name: memory[name] for name in memory.dtype.names})


def _load(path: Path, changes: dict[str, Any]) -> tuple[Learning, Record]:
    settings, arrays = load_agent(path, "q-learning")
    memory = _blank_memory(1.0)
    for name in memory.dtype.names:
        saved, expected = arrays.get(name, np.empty(0)), memory.dtype[name]
        sound = saved.shape == expected.shape and saved.dtype.kind == expected.base.kind
        if not sound or (name != "values" and (saved < 0).any()):
            raise InputError(f"{path} is damaged: its {name!r} is missing or malformed")
        memory[name] = saved
    try:
        learning = Learning.checked(settings | changes)
    except SettingError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    # A temperature given beside `path` holds from now on, unless a schedule is given too.
    if changes.keys() & _SCHEDULE == {"temperature"}:
        learning = learning.model_copy(update={"anneal_hands": 0})
    memory["temperature"] = temperature_after(_params(learning), int(memory["hands"]))
    return learning, memory


def _params(learning: Learning, last_hand: int = _NEVER) -> Record:
    return record_of(last_hand=last_hand, **learning.model_dump(include=set(Learning.model_fields)))


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    learning: Learning = parameters
    memory = _blank_memory(parameters.temperature)
    if parameters.path:
        given = parameters.model_dump(include=set(Learning.model_fields), exclude_unset=True)
        with at_setting("path"):
            learning, memory = _load(parameters.path, given)
    hands_left = parameters.freeze_after
    if parameters.frozen or (parameters.frozen is None and parameters.path and hands_left is None):
        params = record_of(
            values=memory["values"],
            temperature=memory["temperature"],
            raise_size=learning.raise_size,
            free_fold=learning.free_fold,
        )
        return CompiledBlueprint(probabilities=frozen_probabilities, params=params)
    params = _params(learning, _NEVER if hands_left is None else int(memory["hands"]) + hands_left)
    return CompiledBlueprint(probabilities=probabilities, learn=learn, params=params, memory=memory)
