"""Raises whenever it may, and otherwise calls."""

from arena_agents._blind import blind_blueprint
from arena_agents._mixture import Conventions
from arena_envs.contract import CompiledBlueprint

Parameters = Conventions


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    return blind_blueprint(parameters, bet=1.0)
