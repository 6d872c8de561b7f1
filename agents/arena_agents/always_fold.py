"""Folds to every bet, and checks when that is free."""

from arena_agents._parts.blind import blind_blueprint
from arena_agents._parts.mixture import Conventions
from arena_envs.agent.compiled_agent import CompiledBlueprint

Parameters = Conventions


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    return blind_blueprint(parameters, fold=1.0)
