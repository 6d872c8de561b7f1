"""A blueprint from the user's own class or jitted function."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numba import extending
from numba.core.errors import NumbaError

from arena_agents._loading.user_modules import load_object
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.errors import suggest
from arena_envs.jit.records import record_of
from arena_envs.settings import SettingError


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
