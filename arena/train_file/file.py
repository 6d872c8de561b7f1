"""The training file's keys, and the opponents that it names. docs/training.md describes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pydantic
from pydantic import Field

from arena.experiment.drawing import Weight
from arena.experiment.entrants import SELF_PLAY, Entrant, find_entrants
from arena.experiment.file import Lineup
from arena_envs.settings import at_setting


class TrainingFile(Lineup):
    train: dict[str, Any]
    opponents: tuple[str, ...] | dict[str, Weight] | None = None
    seeds: int = Field(1, ge=1, le=1000)
    judges: tuple[str, ...] | None = None
    judge_hands: int = Field(4000, ge=100, le=10**8)

    @pydantic.field_validator("train", mode="before")
    @classmethod
    def _type_alone(cls, train: Any) -> Any:
        return {"type": train} if isinstance(train, str) else train

    @pydantic.field_validator("opponents", "judges", mode="before")
    @classmethod
    def _one_alone(cls, agents: Any) -> Any:
        return [agents] if isinstance(agents, str) else agents


def weighted_opponents(
    file: TrainingFile, entrants: Mapping[str, Entrant], folder: Path
) -> tuple[dict[str, tuple[Entrant, float]], float]:
    """The opponents by name, with their weights; and the weight of self-play.

    Each is one of the file's agents, or any AGENT. Left out, they are all the file's agents.
    """
    listed = list(entrants) if file.opponents is None else file.opponents
    names, self_play = list(listed), 0.0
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
