"""Importing the user's own modules, and knowing which files are behind them."""

import ast
import importlib
import importlib.util
import inspect
import re
import site
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle

from arena_envs.agent.exits import catch_hard_exits
from arena_envs.agent.faults import AGENT_FAULTS, users_frames
from arena_envs.errors import suggest
from arena_envs.packages import is_ours
from arena_envs.settings import SettingError

_sources: dict[str, tuple[Path, bytes]] = {}  # of the users' modules, as they were imported here


def load_object(reference: str, folder: Path) -> Any:
    """The object that `module:name` names, looked for in `folder`, then here, then installed."""
    module_name, name = _module_in(reference), reference.partition(":")[2]
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", module_name):
        raise SettingError((), f"{reference!r} should be a module and a name, as in my_bots:Tight")
    places = _places(folder)
    _forget_namesakes(places)
    _forget_edited(places)
    before = set(sys.modules)
    sys.path[:0] = places
    catch_hard_exits()
    try:
        module = importlib.import_module(module_name)
    except AGENT_FAULTS as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            nearby = suggest(module_name, (file.stem for file in folder.glob("*.py")))
            raise SettingError((), f"no module {module_name!r} in {places[0]}; {nearby}") from None
        frame = (users_frames(error) or traceback.extract_tb(error.__traceback__))[-1]
        place = "" if isinstance(error, SyntaxError) else f" ({frame.filename}:{frame.lineno})"
        raise SettingError((), f"importing {module_name} failed: {error!r}{place}") from error
    finally:
        # The places stay, last, for what the user's code imports later.
        del sys.path[: len(places)]
        sys.path += [place for place in places if place not in sys.path]
    for loaded in (set(sys.modules) - before) | {module_name}:
        _send_by_value(loaded, places)
    for loaded in (set(sys.modules) - before) & cloudpickle.list_registry_pickle_by_value():
        if file := getattr(sys.modules[loaded], "__file__", None):
            _sources[loaded] = (Path(file), Path(file).read_bytes())
    if not hasattr(module, name):
        public = [each for each in vars(module) if not each.startswith("_")]
        raise SettingError((), f"{module_name} has no {name!r}; {suggest(name, public)}")
    return getattr(module, name)


def _module_in(reference: str) -> str:
    return reference.partition(":")[0].removesuffix(".py").replace("/", ".")


def _places(folder: Path) -> list[str]:
    return list(dict.fromkeys([str(folder.resolve()), str(Path.cwd())]))


def _forget_namesakes(places: list[str]) -> None:
    """Two folders may each have their own `my_bots.py`, and their own modules for it to import."""
    importlib.invalidate_caches()
    for name in cloudpickle.list_registry_pickle_by_value():
        found = None if "." in name else PathFinder.find_spec(name, places)
        loaded = sys.modules.get(name)
        if found and loaded and getattr(loaded, "__file__", None) != found.origin:
            for module in [each for each in sys.modules if each.partition(".")[0] == name]:
                del sys.modules[module]


def _forget_edited(places: list[str]) -> None:
    """A bot may be mended while Python runs. Its neighbours may hold its old code, and go too."""
    files = {name: file for name, (file, _) in _sources.items() if _is_under(file, places)}
    edited = [
        str(file.parent)
        for name, file in files.items()
        if file.is_file() and file.read_bytes() != _sources[name][1]
    ]
    for name, file in files.items():
        if _is_under(file, edited):
            del _sources[name]
            sys.modules.pop(name, None)


def _is_under(file: Path, places: list[str]) -> bool:
    return any(file.is_relative_to(place) for place in places)


def _is_users(name: str, file: Path, places: list[str]) -> bool:
    """A working folder may also hold an environment, or `pip install --user`'s packages."""
    installed = [sys.prefix, sys.base_prefix, site.getusersitepackages()]
    return _is_under(file, places) and not _is_under(file, installed) and not is_ours(name)


def _loaded_file(name: str) -> Path | None:
    file = getattr(sys.modules.get(name), "__file__", None)
    return Path(file) if file and Path(file).is_file() else None


def _send_by_value(name: str, places: list[str]) -> None:
    """Workers may lack the user's files, so their modules travel with the agents."""
    if (file := _loaded_file(name)) and _is_users(name, file, places):
        cloudpickle.register_pickle_by_value(sys.modules[name])


def files_behind(reference: str, folder: Path) -> list[Path]:
    """The file of a loaded `module:name`, and the user's own files that it draws on."""
    first, places = _module_in(reference), _places(folder)
    if not (first_file := _loaded_file(first)):
        return []
    files, unread = {first: first_file}, [first]
    while unread:
        importer = unread.pop()
        for name in {*_homes_of_globals(importer), *_imports_of(importer, files[importer])}:
            file = None if name in files else _loaded_file(name) or _file_among(places, name)
            if file and _is_users(name, file, places):
                files[name] = file
                unread.append(name)
    return [files[name] for name in sorted(files)]


def _homes_of_globals(module: str) -> Iterator[str]:
    """This finds what no statement names, as from `importlib.import_module`."""
    for value in list(getattr(sys.modules.get(module), "__dict__", {}).values()):
        home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
        if isinstance(home, str):
            yield home


def _imports_of(module: str, file: Path) -> Iterator[str]:
    """What may be a module in its import statements, those inside functions too."""
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    if package:
        yield package
    # It may be an extension, or a file that is imported only later, and then fails.
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level <= _depth_of(package):
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                yield source
                yield from (f"{source}.{alias.name}" for alias in node.names)


def _depth_of(package: str) -> int:
    return package.count(".") + 1 if package else 0


def _file_among(places: list[str], name: str) -> Path | None:
    path = name.replace(".", "/")
    files = (
        Path(place, each) for place in places for each in (f"{path}/__init__.py", f"{path}.py")
    )
    return next(filter(Path.is_file, files), None)
