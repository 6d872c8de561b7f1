"""The keys under `train` for PPO."""

from typing import Annotated, Any, Literal

import pydantic
from pydantic import Field

from arena.experiment.entrants import Entrant
from arena.experiment.naming import enter_agent
from arena_agents.trained import Layers, load_network
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.encoding import Encoding
from arena_envs.errors import InputError
from arena_envs.rl.tables import MAX_TABLES
from arena_envs.settings import SettingError, folder_of

Start = Annotated[Any, pydantic.PlainSerializer(lambda entrant: entrant and entrant.name)]


class Parameters(Encoding):
    hand_strength: bool = True
    steps: int = Field(2_000_000, ge=1, description="the learner's decisions")
    hidden: tuple[Annotated[int, Field(ge=1, le=2048)], ...] = Field((64, 64), max_length=8)
    tables: int = Field(512, ge=2, le=MAX_TABLES)
    rollout: int = Field(32, ge=1, description="steps at each table between updates")
    batch_size: int = Field(1024, ge=2)
    epochs: int = Field(3, ge=1, le=100)
    learning_rate: float = Field(1e-3, gt=0, le=1, description="it falls evenly to zero")
    entropy_bonus: float = Field(0.01, ge=0, le=100)
    final_entropy_bonus: float | None = Field(None, ge=0, le=100, description="it moves to this")
    magnet: float = Field(0.0, ge=0, le=10, description="the pull towards a slow copy of itself")
    clip_range: float = Field(0.2, gt=0, le=1)
    gae_lambda: float = Field(0.95, ge=0, le=1)
    checkpoint_every: int = Field(250_000, ge=1, description="in steps")
    pool: int = Field(8, ge=1, le=256, description="the earlier versions that self-play keeps")
    latest: float = Field(0.0, ge=0, le=1, description="the share of self-play against itself")
    all_in_equity: bool = False
    critic_sees_cards: bool = False
    start_from: Start = Field(None, description="an AGENT; it is an Entrant once checked")
    clone_steps: int = Field(2_000_000, ge=1, description="the decisions of it that are imitated")
    device: Literal["auto", "cpu", "cuda"] = "auto"

    @pydantic.model_validator(mode="before")
    @classmethod
    def _shaped_like_its_start(cls, keys: Any, info: pydantic.ValidationInfo) -> Any:
        if not isinstance(keys, dict) or keys.get("start_from") is None:
            return keys
        try:
            entrant = _entered(keys["start_from"], info)
        except InputError as error:
            raise SettingError(("start_from",), str(error)) from error.__cause__
        return network_of(entrant)[0] | keys | {"start_from": entrant}


def _entered(agent: Any, info: pydantic.ValidationInfo) -> Entrant:
    entrant = enter_agent(agent, folder_of(info))
    blueprint = entrant.blueprint
    if not (isinstance(blueprint, CompiledBlueprint) and blueprint.states_probabilities):
        raise InputError(f"{entrant.name} should be a compiled agent that states its probabilities")
    return entrant


def network_of(entrant: Entrant) -> tuple[dict[str, Any], Layers]:
    """A saved network's keys and layers. Any other agent has none."""
    if entrant.agent_type != "trained":
        return {}, []
    encoding, layers = load_network(entrant.settings["path"])
    hidden = tuple(len(biases) for _, biases in layers[:-1])
    return encoding.model_dump() | {"hidden": hidden}, layers
