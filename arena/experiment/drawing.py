"""Opponents to be drawn for each episode."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.experiment.entrants import Entrant
from arena_agents import blueprint
from arena_envs.rl.seating import Opponent

Weight = Annotated[float, Field(gt=0, le=1e9)]

_PEOPLE = 256
_TUNED_PEOPLE = 8  # each takes a moment to tune, and they play much alike


def pooled(name: str, entrant: Entrant, weight: float, folder: Path = Path()) -> list[Opponent]:
    """A `human` who is nobody in particular stands for many people, who share its weight."""
    settings = entrant.settings
    if entrant.agent_type != "human" or ("person" in settings and not entrant.person_from_name):
        return [Opponent(name, entrant.blueprint, weight)]
    count = _TUNED_PEOPLE if settings.keys() & {"vpip", "pfr", "agr"} else _PEOPLE
    people = (blueprint("human", settings | {"person": n + 1}, folder) for n in range(count))
    return [Opponent(name, person, weight / count) for person in people]
