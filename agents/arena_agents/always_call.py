"""Checks or calls every bet."""

from arena_agents._parts.blind import blind_blueprint
from arena_agents._parts.mixture import Conventions
from arena_envs.agent.compiled_agent import CompiledBlueprint

Parameters = Conventions


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    return blind_blueprint(parameters, call=1.0)
