"""From the agents that a file or a command names to blueprints that can play."""

import itertools
import math
import os
import shlex
import sys
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import is_zipfile

from arena.experiment.file import Lineup
from arena.experiment.patterns import is_pattern, saved_agents
from arena.util.user_files import read_yaml
from arena_agents import blueprint, built_in_module, built_in_types, saved_type, with_person
from arena_envs.agent.contract import Blueprint
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError, printable, suggest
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
        settings = with_person(agent_type, _parameters_of(written), person)
        try:
            for name, values in _variants(
                listed_name, settings, folder, MAX_ENTRANTS - len(entrants)
            ):
                if name in entrants:
                    raise SettingError((), f"there are two agents named {name}")
                built, from_name = blueprint(agent_type, values, folder), "person" not in written
                entrants[name] = Entrant(name, listed_name, agent_type, values, built, from_name)
        except SettingError as error:
            place = () if error.place == ("type",) and agent_type == listed_name else error.place
            raise SettingError(("agents", listed_name, *place), error.cause) from error.__cause__
    return entrants


def _variants(
    listed_name: str, settings: dict[str, Any], folder: Path, room: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    if is_pattern(pattern := settings.get("path")):
        for label, path in (found := saved_agents(str(pattern), folder)).items():
            name = label if listed_name == pattern else f"{listed_name}({label})"
            yield from _variants(name, settings | {"path": path}, folder, room // len(found))
        return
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
        yield (f"{listed_name}({label})" if chosen else listed_name), settings | chosen


def all_settings(entrant: Entrant, folder: Path) -> dict[str, Any]:
    """An entrant as a file would give it, with a built-in type's defaults filled in."""
    if ":" in entrant.agent_type:
        return {"type": entrant.agent_type} | entrant.settings
    model = built_in_module(entrant.agent_type).Parameters
    filled = model.checked(entrant.settings, {"folder": folder})
    return {"type": entrant.agent_type} | dict(filled.model_dump(mode="json", by_alias=True))


def resolve_agent(agent: str | Path, folder: Path = Path()) -> Blueprint:
    return resolve_entrant(agent, folder).blueprint


def resolve_entrant(agent: str | Path, folder: Path = Path()) -> Entrant:
    """A built-in type, `module:Class`, a saved agent's path, `FILE.yaml:NAME`, or a program."""
    text = str(agent)
    file, _, name = text.rpartition(":")
    program = _as_program(text, folder)
    if text.endswith((".yaml", ".yml")) and not program:
        raise InputError(f"{text}: say which of its agents, as in {text}:NAME")
    if file.endswith((".yaml", ".yml")) and not program:
        return replace(_from_file(folder / file, name), name=text)
    agent_type = text
    settings: dict[str, Any] = {}
    try:
        if program:
            agent_type = program.agent_type
            settings = {"run": program.run}
        elif (path := folder / text).is_file() or text.endswith(".npz"):
            agent_type = saved_type(path)
            settings = {"path": path.resolve()}
        return Entrant(text, text, agent_type, settings, blueprint(agent_type, settings, folder))
    except SettingError as error:
        raise InputError(f"{text}: {error.cause}") from error.__cause__


class _Program(NamedTuple):
    agent_type: str
    run: str


def _as_program(text: str, folder: Path) -> _Program | None:
    """`command:python3 bot.py`, `acpc:./player.sh`, or the path of an executable, as `./bot`."""
    prefix, colon, words = text.partition(":")
    if colon and prefix in PROGRAM_TYPES and not (folder / f"{prefix}.py").exists():
        return _Program(prefix, words)
    path = folder / text
    is_executable = "/" in text and os.access(path, os.X_OK) and path.is_file()
    if is_executable and path.suffix not in (".npz", ".yaml", ".yml") and not is_zipfile(path):
        return _Program("command", shlex.quote(text))
    return None


def named_entrant(agent: Any) -> Entrant:
    """What `resolve_agent` takes, or keys with a `type`, which it then goes by."""
    if isinstance(agent, str | Path):
        return resolve_entrant(agent)
    if not (isinstance(agent, Mapping) and isinstance(agent.get("type"), str)):
        raise SettingError((), f"should be a name or keys with a `type`, not {agent!r}")
    name, settings = agent["type"], _parameters_of(agent)
    return Entrant(name, name, name, settings, blueprint(name, settings, Path()))


def _parameters_of(written: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in written.items() if key != "type"}


def find_entrants(name: str, entrants: Mapping[str, Entrant], folder: Path) -> dict[str, Entrant]:
    """The entrants that a name stands for, or else the agent that `resolve_agent` finds."""
    own = {key: each for key, each in entrants.items() if name in (key, each.listed_name)}
    if not own and is_pattern(name):
        try:
            return enter_agents({name: {"type": "trained", "path": name}}, folder)
        except SettingError as error:
            raise InputError(error.cause) from error.__cause__
    if not own and name not in built_in_types() and not set(name) & set(":./"):
        known = [*(each.listed_name for each in entrants.values()), *built_in_types(), SELF_PLAY]
        raise InputError(f"unknown agent {name!r}; {suggest(name, dict.fromkeys(known))}")
    return own or {name: resolve_entrant(name, folder)}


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


def short_name(agent: str) -> str:
    """What to call an agent that `resolve_agent` takes: `Tight`, or `ppo` for ppo/agent.npz."""
    if (path := Path(agent)).suffix == ".npz":
        return path.resolve().parent.name if path.stem == "agent" else path.stem
    return agent.rpartition(":")[2]


def _from_file(path: Path, name: str) -> Entrant:
    def enter(values: dict[str, Any]) -> Entrant:
        agents = Lineup.checked({"agents": values.get("agents", {})}).agents
        listed_name = name if name in agents else name.partition("(")[0]
        chosen = {listed_name: agents[listed_name]} if listed_name in agents else {}
        entrants = enter_agents(chosen, path.parent)
        if name not in entrants:
            raise SettingError(
                ("agents",), f"no agent {name!r}; {suggest(name, entrants or agents)}"
            )
        return entrants[name]

    return read_yaml(path, enter)
