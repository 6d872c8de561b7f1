"""From the agents that a file lists to blueprints that can play."""

import itertools
import math
import sys
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.experiment.patterns import is_pattern, saved_agents
from arena_agents import blueprint, built_in_module, with_person
from arena_envs.agent.contract import Blueprint
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError, printable
from arena_envs.settings import SettingError

MAX_ENTRANTS = 1000
PROGRAM_TYPES = ("command", "acpc")
SELF_PLAY = "self-play"  # stands where opponents are listed


@dataclass(frozen=True)
class Entrant:
    """One agent with one set of values. `listed_name` is its name in the file, before any sweep."""

    name: str
    listed_name: str
    agent_type: str
    settings: dict[str, Any]
    blueprint: Blueprint
    person_from_name: bool = False  # a `human` whose file did not say who

    @property
    def is_users(self) -> bool:
        return ":" in self.agent_type or self.agent_type in ("policy", *PROGRAM_TYPES)


def enter_agents(agents: Mapping[str, Mapping[str, Any]], folder: Path) -> dict[str, Entrant]:
    """The entrants by name. A swept agent gives one for each value, as `cat(epsilon=0.1)`."""
    entrants: dict[str, Entrant] = {}
    for listed_name, written in agents.items():
        agent_type = written["type"]
        # Not from the run's seed: an interval holds for one opponent, whom every run must meet.
        person = 0 if listed_name == agent_type else zlib.crc32(listed_name.encode())
        settings = with_person(agent_type, parameters_of(written), person)
        try:
            room = MAX_ENTRANTS - len(entrants)
            for name, values in _variants(listed_name, agent_type, settings, folder, room):
                if name in entrants:
                    raise SettingError((), f"there are two agents named {name}")
                built, from_name = blueprint(agent_type, values, folder), "person" not in written
                entrants[name] = Entrant(name, listed_name, agent_type, values, built, from_name)
        except SettingError as error:
            place = () if error.place == ("type",) and agent_type == listed_name else error.place
            raise SettingError(("agents", listed_name, *place), error.cause) from error.__cause__
    return entrants


def _variants(
    listed_name: str, agent_type: str, settings: dict[str, Any], folder: Path, room: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    # What a star means in the `path` of a user's class is up to that class.
    if ":" not in agent_type and is_pattern(pattern := settings.get("path")):
        for label, path in (found := saved_agents(str(pattern), folder)).items():
            name = label if listed_name == pattern else f"{listed_name}({label})"
            one = settings | {"path": path}
            yield from _variants(name, agent_type, one, folder, room // len(found))
        return
    sweeps = sweeps_in(settings)
    for key, values in sweeps.items():
        if not isinstance(values, list | tuple) or not values or len(settings[key]) > 1:
            raise SettingError((key,), "a sweep is a list of values, as in {sweep: [0, 0.1]}")
    if math.prod(map(len, sweeps.values())) > room:
        raise SettingError((), f"this makes more agents than the limit of {MAX_ENTRANTS:,}")
    for values in itertools.product(*sweeps.values()):
        chosen = dict(zip(sweeps, values, strict=True))
        yield variant_name(listed_name, chosen), settings | chosen


def sweeps_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value["sweep"]
        for key, value in settings.items()
        if isinstance(value, dict) and "sweep" in value
    }


def variant_name(listed_name: str, values: Mapping[str, Any]) -> str:
    label = ", ".join(f"{key}={value}" for key, value in values.items())
    return f"{listed_name}({label})" if values else listed_name


def all_settings(entrant: Entrant, folder: Path) -> dict[str, Any]:
    """An entrant as a file would give it, with a built-in type's defaults filled in."""
    if ":" in entrant.agent_type:
        return {"type": entrant.agent_type} | entrant.settings
    model = built_in_module(entrant.agent_type).Parameters
    filled = model.checked(entrant.settings, {"folder": folder})
    return {"type": entrant.agent_type} | dict(filled.model_dump(mode="json", by_alias=True))


def parameters_of(written: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in written.items() if key != "type"}


def check_table(agents: Mapping[str, Blueprint], table: TableConfig) -> None:
    """Refuse an agent that cannot play there, and say on standard error what one needs to."""
    advised: dict[str, list[str]] = {}
    for name, built in agents.items():
        try:
            if advice := built.check_table(table):
                advised.setdefault(advice, []).append(name)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    for advice, names in advised.items():
        print(printable(f"{', '.join(names)}: {advice}"), file=sys.stderr)
