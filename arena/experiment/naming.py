"""From an AGENT, in any of the forms that docs/agents.md lists, to the entrant that it means."""

import ast
import os
import re
import shlex
import site
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from arena.experiment.entrants import (
    PROGRAM_TYPES,
    Entrant,
    enter_agents,
    parameters_of,
    sweeps_in,
    variant_name,
)
from arena.experiment.file import Lineup, as_reference, with_type
from arena.util.user_files import read_yaml, yaml_value
from arena_agents import blueprint, saved_type
from arena_envs.errors import InputError, suggest
from arena_envs.settings import SettingError

AnyAgent = str | Path | Mapping[str, Any] | Callable[..., Any]

_YAML = (".yaml", ".yml")
_RELATIVE = "."


def enter_agent(agent: AnyAgent, folder: Path = Path(), *, is_version: bool = False) -> Entrant:
    """Text goes by that text, and keys by their type and values, as `shark(agr=2)`.

    Files are looked for in `folder`, and then in the working folder. `is_version` says that the
    modules there may be another version's, so that those beside the agent's file come first.
    """
    if isinstance(agent, Mapping):
        return _from_keys(agent, folder, is_version)
    if not isinstance(agent, str | Path):
        if not isinstance(as_reference(agent), str):
            raise SettingError(
                (), f"should be a name, a class or keys with a `type`, not {agent!r}"
            )
        return _from_keys({"type": agent}, folder, is_version)
    text = str(agent)
    are_keys = text.startswith("{")
    try:
        if are_keys:
            return _from_keys(_keys_in(text), folder, is_version)
        return replace(_from_text(text, folder, is_version), name=text, listed_name=text)
    except SettingError as error:
        raise InputError(f"{text}: {error if are_keys else error.cause}") from error.__cause__


def short_name(entrant: Entrant) -> str:
    """What to call it at a table: `Tight` for my_bots:Tight, or `ppo` for ppo/agent.npz."""
    if (path := Path(entrant.listed_name)).suffix == ".npz":
        return path.resolve().parent.name if path.stem == "agent" else path.stem
    return entrant.listed_name.rpartition(":")[2] + entrant.name.removeprefix(entrant.listed_name)


def _keys_in(text: str) -> dict[str, Any]:
    keys = yaml_value(text)
    if not isinstance(keys, dict):
        raise SettingError((), "should be keys, as in {type: shark}")
    if sweeps_in(keys):
        raise SettingError((), "a sweep is several agents; give one value")
    return keys


def _from_keys(keys: Mapping[str, Any], folder: Path, is_version: bool) -> Entrant:
    if not keys.get("type"):
        raise SettingError((), "an agent's keys need a `type`, as in {type: shark}")
    try:
        written = with_type("", dict(keys))
    except SettingError as error:
        raise SettingError(error.place[1:], error.cause) from None
    return _entered(written["type"], parameters_of(written), folder, is_version)


def _from_text(text: str, folder: Path, is_version: bool) -> Entrant:
    prefix, colon, words = text.partition(":")
    if colon and prefix in PROGRAM_TYPES and not (folder / f"{prefix}.py").exists():
        return _entered(prefix, {"run": words}, folder)
    if text.endswith(_YAML):
        raise SettingError((), f"say which of its agents, as in {text}:NAME")
    file, _, name = text.rpartition(":")
    if file.endswith(_YAML):
        return _from_file(_folder_with(file, folder) / file, name)
    folder = _folder_with(text, folder)
    path = folder / text
    if not (path.is_file() or text.endswith(".npz")):
        return _entered(text, {}, folder, is_version)
    if "/" in text and os.access(path, os.X_OK) and path.suffix != ".npz" and not is_zipfile(path):
        return _entered("command", {"run": shlex.quote(text)}, folder)
    return _entered(saved_type(path), {"path": path.resolve()}, folder)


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


def _entered(
    agent_type: str, settings: dict[str, Any], folder: Path, is_version: bool = False
) -> Entrant:
    name = variant_name(agent_type, settings)
    reference, home = _to_import(agent_type, folder, is_version)
    return Entrant(name, agent_type, reference, settings, blueprint(reference, settings, home))


def _folder_with(file: str, folder: Path) -> Path:
    """A bare word is a type, whatever the working folder holds."""
    is_path = bool(set(file) & set("./"))
    return Path() if is_path and not (folder / file).is_file() and Path(file).is_file() else folder


def _to_import(agent_type: str, folder: Path, is_version: bool) -> tuple[str, Path]:
    """`old/bot.py:Bot` is the module `old.bot`, unless it has to be loaded from its own folder."""
    file, _, name = agent_type.rpartition(":")
    if not file.endswith(".py") or "/" not in file:
        return agent_type, folder
    is_module = re.fullmatch(r"[\w-]+([./][\w-]+)*", file) is not None
    path = (_folder_with(file, folder) / file).resolve()
    if not path.is_file():
        if is_module and not is_version:
            return agent_type, folder  # it may be installed
        raise SettingError(("type",), f"there is no file {file}")
    home = next(each for each in path.parents if not (each / "__init__.py").is_file())
    imported = _imported_by(path)
    # A relative import needs a package, which a folder without `__init__.py` is only from outside.
    prefers_home = is_version and not (_RELATIVE in imported and home == path.parent)
    if is_module and not prefers_home and not _needs_home(imported - {_RELATIVE}, home, folder):
        return agent_type, folder
    return f"{path.relative_to(home).as_posix()}:{name}", home


def _imported_by(path: Path) -> set[str]:
    """The top-level modules in a file's import statements."""
    imported = set()
    with suppress(SyntaxError, ValueError):  # importing it will say where
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(_RELATIVE if node.level else str(node.module).partition(".")[0])
    return imported


def _needs_home(modules: set[str], home: Path, folder: Path) -> bool:
    """Whether one of them is in `home`, and is not found without it."""
    usual = [str(folder.resolve()), str(Path.cwd()), *site.getsitepackages()]
    PathFinder.invalidate_caches()
    return any(
        PathFinder.find_spec(name, [str(home)]) and not PathFinder.find_spec(name, usual)
        for name in modules - sys.stdlib_module_names
    )
