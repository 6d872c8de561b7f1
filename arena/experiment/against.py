"""The agents of a command that takes `AGENT --against A,B --seats N`, and where they sit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.experiment.entrants import Entrant, enter_agents, resolve_entrant, short_name
from arena.experiment.file import Lineup
from arena.util.user_files import yaml_value
from arena_envs.errors import InputError
from arena_envs.settings import SettingError

_NAME = "agent"  # under which an agent's keys are checked


def enter_agent(agent: Any) -> Entrant:
    """From what `resolve_entrant` takes, a class, or keys with a `type`, which may be YAML text."""
    if isinstance(agent, Path):
        agent = str(agent)
    if not isinstance(agent, str):
        return _from_keys(agent)
    if agent.startswith("{"):
        return _from_keys(yaml_value(agent))
    file, _, name = agent.rpartition(":")
    if not file.endswith(".py") or Path(file).parent == Path():
        return resolve_entrant(agent)
    if not Path(file).is_file():
        raise InputError(f"{file}: no such file")
    # Two versions of a bot must each import the modules that lie beside it.
    path = Path(file).resolve()
    home = next(each for each in path.parents if not (each / "__init__.py").is_file())
    try:
        entrant = resolve_entrant(f"{path.relative_to(home).as_posix()}:{name}", home)
    except InputError as error:
        raise InputError(f"{Path(file).parent}: {error}") from error.__cause__
    return replace(entrant, name=agent)


def enter_opponents(against: Any) -> list[Entrant]:
    """From a list of what `enter_agent` takes, or a text with commas. Their names differ."""
    if isinstance(against, str):
        against = _split_at_commas(against)
    listed = list(against) if isinstance(against, Sequence) else [against]
    if not listed or "" in listed:
        raise InputError("--against: name the opponents, as in shark,fish")
    opponents = [enter_agent(each) for each in listed]
    names = [each.name for each in opponents]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"--against: {name} is listed twice")
    short_names = [name if "(" in name else short_name(name) for name in names]
    if len(set(short_names)) < len(names):
        return opponents
    return [replace(each, name=name) for each, name in zip(opponents, short_names, strict=True)]


def tables_against(agent: Entrant, opponents: Sequence[Entrant], seats: int) -> list[list[Entrant]]:
    """A table for each opponent: the agent, and then copies of that opponent in all other seats."""
    return [[agent] + [opponent] * (seats - 1) for opponent in opponents]


def _from_keys(agent: Any) -> Entrant:
    if isinstance(agent, dict) and "type" not in agent:
        raise InputError(f"{agent}: an agent's keys need a `type`, as in {{type: shark}}")
    try:
        entrants = enter_agents(Lineup.checked({"agents": {_NAME: agent}}).agents, Path())
    except SettingError as error:
        within = SettingError(error.place[2:], error.cause)
        raise InputError(f"{agent}: {within}") from error.__cause__
    if _NAME not in entrants:
        raise InputError(f"{agent}: a sweep is several agents; give one value")
    entrant = entrants[_NAME]
    values = ", ".join(f"{key}={value}" for key, value in entrant.settings.items())
    name = short_name(entrant.agent_type)
    return replace(entrant, name=f"{name}({values})" if values else name)


def _split_at_commas(text: str) -> list[str]:
    """Not at those inside brackets, as in `{type: shark, vpip: 0.2}`."""
    words = [""]
    depth = 0
    for letter in text:
        if letter in "({[":
            depth += 1
        elif letter in ")}]":
            depth -= 1
        if letter == "," and not depth:
            words.append("")
        else:
            words[-1] += letter
    return [word.strip() for word in words]
