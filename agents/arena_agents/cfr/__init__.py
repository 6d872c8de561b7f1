"""A heads-up strategy from counterfactual regret minimisation. It is the one to beat."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pydantic
from pydantic import Field

from arena_agents.cfr.buckets import load_tables
from arena_agents.cfr.search import new_workspace, offer_searched
from arena_agents.cfr.stored_play import KNOWN_LINES, offer_stored
from arena_agents.cfr.strategy import load_strategies
from arena_agents.cfr.translation import played_form
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.engine.codes import STREETS
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, new_record, record_of
from arena_envs.settings import ExistingPath, Settings, at_setting

DEFAULT_PATH = Path(__file__).with_name("cfr.npz")


class Parameters(Settings):
    path: ExistingPath | None = Field(None, description="a strategy saved by `arena train`")
    search: Literal["none", "river", "turn"] = Field(
        "none", description="solve from this street on as it plays"
    )

    @pydantic.field_validator("search", mode="before")
    @classmethod
    def _off_is_none(cls, search: Any) -> Any:
        return "none" if search is None or search is False else search


@dataclass(frozen=True, eq=False)
class _Blueprint(CompiledBlueprint):
    @property
    def remembers(self) -> bool:
        return False  # its `memory` only saves work

    @property
    def plays_side_by_side(self) -> bool:
        return self.probabilities is probabilities  # a search would have to be done again each turn

    def addresses(self) -> tuple[int, int, int]:
        load_tables()  # here, so that a worker process has them too
        return super().addresses()


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    # A slice has no size in its type, so the kernels behind this are compiled once for all files.
    depths, nodes = params.depths[:], params.nodes[:]
    offer_stored(table, pocket, depths, nodes, params.probabilities[:], memory, choices)


@kernel
def searched_probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    depths, nodes = params.depths[:], params.nodes[:]
    offer_searched(table, pocket, depths, nodes, params.probabilities[:], memory, choices)


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    with at_setting("path"):
        strategies = load_strategies(parameters.path or DEFAULT_PATH)
    params = record_of(**played_form(strategies))
    if parameters.search == "none":
        return _Blueprint(
            probabilities=probabilities, params=params, memory=new_record(KNOWN_LINES)
        )
    workspace = new_workspace(STREETS.index(parameters.search))
    return _Blueprint(probabilities=searched_probabilities, params=params, memory=workspace)
