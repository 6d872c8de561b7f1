"""From the agents that a file or a command names to blueprints that can play."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.experiment.file import Lineup
from arena.util.user_files import read_yaml
from arena_agents import blueprint, built_in_module, saved_type
from arena_envs.agent.contract import Blueprint
from arena_envs.errors import InputError, suggest
from arena_envs.settings import SettingError

MAX_ENTRANTS = 1000


@dataclass(frozen=True)
class Entrant:
    """One agent with one set of values. `family` is its name in the file, before any sweep."""

    name: str
    family: str
    kind: str
    settings: dict[str, Any]
    blueprint: Blueprint

    @property
    def is_users(self) -> bool:
        return ":" in self.kind or self.kind == "policy"


def enter_agents(agents: Mapping[str, Mapping[str, Any]], folder: Path) -> dict[str, Entrant]:
    """The entrants by name. A swept agent gives one for each value, as `cat(epsilon=0.1)`."""
    entrants: dict[str, Entrant] = {}
    for family, written in agents.items():
        kind, settings = written["type"], {key: written[key] for key in written if key != "type"}
        try:
            for name, values in _variants(family, settings, MAX_ENTRANTS - len(entrants)):
                if name in entrants:
                    raise SettingError((), f"there are two agents named {name}")
                entrants[name] = Entrant(
                    name, family, kind, values, blueprint(kind, values, folder)
                )
        except SettingError as error:
            place = () if error.place == ("type",) and kind == family else error.place
            raise SettingError(("agents", family, *place), error.cause) from error.__cause__
    return entrants


def _variants(
    family: str, settings: dict[str, Any], room: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    sweeps = {
        key: value["sweep"]
        for key, value in settings.items()
        if isinstance(value, dict) and "sweep" in value
    }
    for key, values in sweeps.items():
        if not isinstance(values, list | tuple) or not values or len(settings[key]) > 1:
            raise SettingError((key,), "a sweep is a list of values, as in {sweep: [0, 0.1]}")
    if math.prod(map(len, sweeps.values())) > room:
        raise SettingError((), f"this makes more agents than the limit of {MAX_ENTRANTS:,}")
    for values in itertools.product(*sweeps.values()):
        chosen = dict(zip(sweeps, values, strict=True))
        label = ", ".join(f"{key}={value}" for key, value in chosen.items())
        yield (f"{family}({label})" if chosen else family), settings | chosen


def all_settings(entrant: Entrant, folder: Path) -> dict[str, Any]:
    """An entrant as a file would give it, with a built-in type's defaults filled in."""
    if ":" in entrant.kind:
        return {"type": entrant.kind} | entrant.settings
    model = built_in_module(entrant.kind).Parameters
    filled = model.checked(entrant.settings, {"folder": folder})
    return {"type": entrant.kind} | dict(filled.model_dump(mode="json", by_alias=True))


def resolve_agent(agent: str | Path, folder: Path = Path()) -> Blueprint:
    """A built-in type, `module:Class`, a saved agent's path, or `FILE.yaml:NAME`."""
    text = str(agent)
    file, _, name = text.rpartition(":")
    if text.endswith((".yaml", ".yml")):
        raise InputError(f"{text}: say which of its agents, as in {text}:NAME")
    if file.endswith((".yaml", ".yml")):
        return _from_file(folder / file, name)
    try:
        if (path := folder / text).is_file() or text.endswith(".npz"):
            return blueprint(saved_type(path), {"path": path.resolve()}, folder)
        return blueprint(text, {}, folder)
    except SettingError as error:
        raise InputError(f"{text}: {error.cause}") from error.__cause__


def short_name(agent: str) -> str:
    """What to call an agent that `resolve_agent` takes: `Tight`, or `ppo` for ppo/agent.npz."""
    if (path := Path(agent)).suffix == ".npz":
        return path.resolve().parent.name if path.stem == "agent" else path.stem
    return agent.rpartition(":")[2]


def _from_file(path: Path, name: str) -> Blueprint:
    def enter(values: dict[str, Any]) -> Blueprint:
        agents = Lineup.checked({"agents": values.get("agents", {})}).agents
        family = name if name in agents else name.partition("(")[0]
        chosen = {family: agents[family]} if family in agents else {}
        entrants = enter_agents(chosen, path.parent)
        if name not in entrants:
            raise SettingError(
                ("agents",), f"no agent {name!r}; {suggest(name, entrants or agents)}"
            )
        return entrants[name].blueprint

    return read_yaml(path, enter)
