"""Loading an agent from the user's own module."""

import importlib
import inspect
import re
import sys
import traceback
from collections.abc import Mapping
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle
from numba import extending
from numba.core.errors import NumbaError

from arena_envs.agent.contract import CompiledBlueprint, PythonBlueprint
from arena_envs.agent.exits import catch_hard_exits
from arena_envs.agent.faults import AGENT_FAULTS, users_frames
from arena_envs.errors import suggest
from arena_envs.jit.records import record_of
from arena_envs.packages import is_ours
from arena_envs.settings import SettingError

_sources: dict[str, tuple[Path, bytes]] = {}  # of the users' modules, as they were imported here


def load_object(reference: str, folder: Path) -> Any:
    """The object that `module:name` names, looked for in `folder`, then here, then installed."""
    module_name, _, name = reference.partition(":")
    module_name = module_name.removesuffix(".py").replace("/", ".")
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", module_name):
        raise SettingError((), f"{reference!r} should be a module and a name, as in my_bots:Tight")
    places = list(dict.fromkeys([str(folder.resolve()), str(Path.cwd())]))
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


def _send_by_value(name: str, places: list[str]) -> None:
    """Workers may lack the user's files, so their modules travel with the agents."""
    module = sys.modules.get(name)
    file = Path(getattr(module, "__file__", None) or "/")
    installed = file.is_relative_to(sys.prefix) or file.is_relative_to(sys.base_prefix)
    if _is_under(file, places) and not installed and not is_ours(name):
        cloudpickle.register_pickle_by_value(module)


def user_blueprint(
    reference: str, settings: Mapping[str, Any], folder: Path
) -> CompiledBlueprint | PythonBlueprint:
    try:
        target = load_object(reference, folder)
    except SettingError as error:
        raise error.under("type") from error.__cause__
    if extending.is_jitted(target):
        return _compiled(reference, CompiledBlueprint(act=target), settings)
    if isinstance(target, CompiledBlueprint):
        return _compiled(reference, target, settings)
    if inspect.isclass(target) and callable(getattr(target, "act", None)):
        return _python(target, settings)
    raise SettingError(
        ("type",), f"{reference} should be a class with an act(view) method, or an @njit function"
    )


def _python(player_class: type, settings: Mapping[str, Any]) -> PythonBlueprint:
    parameters = inspect.signature(player_class).parameters
    named = {
        name: each
        for name, each in parameters.items()
        if name != "rng" and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    }
    if not any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        _refuse_unknown(settings, list(named))
    for name, each in named.items():
        if each.default is each.empty and name not in settings:
            raise SettingError((), f"{player_class.__name__} needs a value for {name!r}")
    return PythonBlueprint(player_class, dict(settings), takes_rng="rng" in parameters)


def _compiled(
    reference: str, template: CompiledBlueprint, settings: Mapping[str, Any]
) -> CompiledBlueprint:
    """A bare function gets every key as a parameter; a blueprint's own parameters are defaults."""
    names = [name for name in template.params.dtype.names if name != "unused"]
    if names:
        _refuse_unknown(settings, names)
    values = {name: template.params[name] for name in names} | dict(settings)
    try:
        params = record_of(**values)
    except ValueError as error:
        raise SettingError((), f"a jitted agent takes numbers and lists of them: {error}") from None
    for name in settings:
        if params.dtype[name].base.kind not in "bif":
            raise SettingError((name,), "a jitted agent takes numbers and lists of them")
    built = CompiledBlueprint(
        template.act, template.probabilities, template.learn, params, template.memory
    )
    try:
        built.addresses()
    except KeyError as error:  # as Numba reports a field that a record lacks
        cause = f"{reference} reads a field that is neither the table's nor among its keys"
        raise SettingError((), f"{cause}: {error.args[0]}") from None
    except (NumbaError, TypeError) as error:
        raise SettingError(("type",), f"{reference} does not compile: {error}") from None
    return built


def _refuse_unknown(settings: Mapping[str, Any], valid: list[str]) -> None:
    for key in settings:
        if key not in valid:
            raise SettingError((key,), f"unknown key; {suggest(key, valid)}")
