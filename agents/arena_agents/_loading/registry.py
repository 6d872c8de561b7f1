"""Finding agents. Each module of `arena_agents` that is not private is one built-in type."""

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from arena_agents._loading.user_code import user_blueprint
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Agent, Blueprint, Origin
from arena_envs.errors import suggest
from arena_envs.settings import SettingError


def built_in_types() -> list[str]:
    modules = pkgutil.iter_modules([str(Path(__file__).parents[1])])
    return [each.name.replace("_", "-") for each in modules if not each.name.startswith("_")]


def built_in_module(agent_type: str) -> ModuleType:
    """A built-in type's module. It has a docstring, `Parameters` and `blueprint(parameters)`."""
    if agent_type not in built_in_types():
        raise SettingError(
            ("type",), f"unknown agent {agent_type!r}; {suggest(agent_type, built_in_types())}"
        )
    return importlib.import_module(f"arena_agents.{agent_type.replace('-', '_')}")


def describe(agent_type: str) -> dict[str, Any]:
    """A built-in type's summary and parameters."""
    module = built_in_module(agent_type)
    schema = module.Parameters.model_json_schema()
    parameters = [
        {
            "name": name,
            "required": "default" not in field,
            "default": field.get("default"),
            "meaning": field.get("description", ""),
        }
        for name, field in schema["properties"].items()
    ]
    summary = (module.__doc__ or "").partition("\n")[0]
    return {"type": agent_type, "summary": summary, "parameters": parameters}


def blueprint(agent_type: str, settings: Mapping[str, Any], folder: Path = Path()) -> Blueprint:
    """The blueprint for a built-in type or `module:name`. Files are sought in `folder` first."""
    origin = Origin(agent_type, settings, folder.absolute())
    if ":" in agent_type:
        return replace(user_blueprint(agent_type, settings, folder), origin=origin)
    module = built_in_module(agent_type)
    parameters = module.Parameters.checked(dict(settings), context={"folder": folder})
    built: Blueprint = module.blueprint(parameters)
    return built if isinstance(built, CompiledBlueprint) else replace(built, origin=origin)


def with_person(agent_type: str, settings: Mapping[str, Any], person: int) -> dict[str, Any]:
    """The settings, with this `person` for a type that is drawn from people and is given none."""
    is_built_in = agent_type in built_in_types()
    if is_built_in and "person" in built_in_module(agent_type).Parameters.model_fields:
        return {"person": person, **settings}
    return dict(settings)


def make(agent_type: str, /, seed: int = 0, **settings: Any) -> Agent:
    """A fresh agent with `act(view)`, `hand_ended(result)` and `probabilities(view, holdings)`.

    `agent_type` is a built-in type or `module:name`. The keywords are the agent's parameters.
    """
    return blueprint(agent_type, with_person(agent_type, settings, seed)).fresh(seed)
