"""The training file's keys, and the opponents that it names. docs/training.md describes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pydantic
from pydantic import Field

from arena.experiment.drawing import Weight
from arena.experiment.entrants import SELF_PLAY, Entrant, enter_agents
from arena.experiment.file import Lineup, as_reference
from arena.experiment.naming import enter_agent
from arena.experiment.patterns import is_pattern
from arena_agents import built_in_types
from arena_envs.errors import InputError, suggest
from arena_envs.settings import SettingError, at_setting

_Listed = str | dict[str, Any]


class TrainingFile(Lineup):
    train: dict[str, Any]
    opponents: tuple[_Listed, ...] | dict[str, Weight] | None = None
    seeds: int = Field(1, ge=1, le=1000)
    judges: tuple[_Listed, ...] | None = None
    judge_hands: int = Field(4000, ge=100, le=10**8)

    @pydantic.field_validator("train", mode="before")
    @classmethod
    def _type_alone(cls, train: Any) -> Any:
        return {"type": train} if isinstance(train, str) else train

    @pydantic.field_validator("opponents", "judges", mode="before")
    @classmethod
    def _as_a_list(cls, agents: Any) -> Any:
        if isinstance(agents, str | Path) or callable(agents):
            agents = [agents]
        return (
            [_as_written(each) for each in agents] if isinstance(agents, list | tuple) else agents
        )


def _as_written(agent: Any) -> Any:
    """As a file would have it, since these keys are stored with the training."""
    if isinstance(agent, Mapping) and "type" in agent:
        return {**agent, "type": as_reference(agent["type"])}
    return str(agent) if isinstance(agent, Path) else as_reference(agent)


def find_entrants(
    agent: _Listed, entrants: Mapping[str, Entrant], folder: Path
) -> dict[str, Entrant]:
    """The file's entrants that a name stands for, those that match a pattern, or else an AGENT."""
    if own := {key: each for key, each in entrants.items() if agent in (key, each.listed_name)}:
        return own
    if isinstance(agent, str) and is_pattern(agent):
        try:
            return enter_agents({agent: {"type": "trained", "path": agent}}, folder)
        except SettingError as error:
            raise InputError(error.cause) from error.__cause__
    if isinstance(agent, str) and agent not in built_in_types() and not set(agent) & set(":./"):
        known = [*(each.listed_name for each in entrants.values()), *built_in_types(), SELF_PLAY]
        raise InputError(f"unknown agent {agent!r}; {suggest(agent, dict.fromkeys(known))}")
    entrant = enter_agent(agent, folder)
    return {entrant.name: entrant}


def weighted_opponents(
    file: TrainingFile, entrants: Mapping[str, Entrant], folder: Path
) -> tuple[dict[str, tuple[Entrant, float]], float]:
    """The opponents by name, with their weights; and the weight of self-play.

    Each is one of the file's agents, or any AGENT. Left out, they are all the file's agents.
    """
    listed = list(entrants) if file.opponents is None else file.opponents
    names: list[Any] = list(listed)
    self_play = 0.0
    opponents: dict[str, tuple[Entrant, float]] = {}
    for index, name in enumerate(names):
        place, weight = (name, listed[name]) if isinstance(listed, dict) else (index, 1.0)
        if name == SELF_PLAY:
            self_play += weight
            continue
        with at_setting("opponents", place):
            found = find_entrants(name, entrants, folder)
        if isinstance(listed, dict):
            weight /= len(found)
        # An opponent that is listed twice gets twice the seats.
        copies = names[: index + 1].count(name)
        for key, entrant in found.items():
            opponents[f"{key}#{copies}" if copies > 1 else key] = entrant, weight
    return opponents, self_play
