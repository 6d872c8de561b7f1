"""Boundary of Use: finds the region that a decision lies in, and plays the best strategy there.

The BoU agent of the lecture slides "Poker Agents".
"""

from pathlib import Path

import numpy as np
from pydantic import Field

from arena_agents._parts.mixture import Conventions, offer_three
from arena_agents._parts.notebook import find_notes, new_notebook, open_notes
from arena_agents.bou.regions import REGIONS, cell_of, load_regions
from arena_agents.bou.situation import (
    COORDINATES,
    NOTES_SHAPE,
    TACTICS,
    describe,
    is_contested,
    main_rival,
    tactic_of,
    take_notes,
)
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.pocket import strength
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, new_record
from arena_envs.settings import ExistingPath, at_setting

DEFAULT_PATH = Path(__file__).with_name("bou.npz")

_PARAMS = np.dtype([("raise_size", "f8"), ("free_fold", "?"), ("regions", REGIONS)], align=True)


class Parameters(Conventions):
    path: ExistingPath | None = Field(None, description="a map saved by `arena train`")


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    strategy = 0
    if is_contested(table, pocket):
        rival = table.player_ids[main_rival(table, pocket.seat)]
        point = np.empty(COORDINATES, np.float32)
        describe(table, pocket, memory.notes[find_notes(memory, rival)], point)
        strategy = params.regions.strategies[cell_of(params.regions, point)]
    row = tactic_of(strategy, strength(table, pocket))
    offer_three(table, params, choices, TACTICS[row, 0], TACTICS[row, 1], TACTICS[row, 2])


@kernel
def learn(table: Table, pocket: Pocket, params: Record, memory: Record) -> None:
    for seat in range(table.seats):
        if seat != pocket.seat:
            take_notes(table, seat, memory.notes[open_notes(memory, table.player_ids[seat])])


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    params = new_record(_PARAMS)
    params["raise_size"], params["free_fold"] = parameters.raise_size, parameters.free_fold
    with at_setting("path"):
        params["regions"] = load_regions(parameters.path or DEFAULT_PATH)
    return CompiledBlueprint(
        probabilities=probabilities,
        learn=learn,
        params=params,
        memory=new_notebook(*NOTES_SHAPE),
    )
