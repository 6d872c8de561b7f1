"""Raises whenever it may, and otherwise calls."""

from arena_agents._parts.blind import blind_blueprint
from arena_agents._parts.mixture import Conventions
from arena_envs.agent.compiled_agent import CompiledBlueprint

Parameters = Conventions


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    return blind_blueprint(parameters, bet=1.0)
