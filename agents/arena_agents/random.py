"""Folds, calls or raises with equal chances."""

from arena_agents._blind import blind_blueprint
from arena_agents._mixture import Conventions
from arena_envs.contract import CompiledBlueprint

Parameters = Conventions


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    return blind_blueprint(parameters, fold=1 / 3, call=1 / 3, bet=1 / 3)
