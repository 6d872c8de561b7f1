"""Checks or calls every bet."""

from arena_agents._blind import blind_blueprint
from arena_agents._mixture import Conventions
from arena_envs.contract import CompiledBlueprint

Parameters = Conventions


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    return blind_blueprint(parameters, call=1.0)
