"""The `faults` of an experiment, and holding users' agents to them."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Literal

from pydantic import Field

from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.conduct import Conduct
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.memory_audit import AuditedAgent
from arena_envs.agent.outside.forked import ForkedBlueprint
from arena_envs.agent.outside.process import Terms
from arena_envs.agent.outside.program import OutsideBlueprint
from arena_envs.agent.outside.supervised import Bench, Supervised
from arena_envs.agent.player import Player
from arena_envs.agent.python_agent import PythonAgent, PythonBlueprint
from arena_envs.settings import Settings


class FaultRules(Settings):
    time_limit: float | None = Field(None, gt=0, description="seconds for a decision")
    start_limit: float = Field(10.0, gt=0, description="seconds to start")
    then: Literal["fold", "stop"] = "stop"


def as_seated(blueprint: Blueprint, rules: FaultRules | None) -> Blueprint:
    """Only in a process of its own can users' code be stopped, or fail and leave us unharmed."""
    if rules is None or (rules.time_limit is None and rules.then == "stop"):
        return blueprint
    compiled = isinstance(blueprint, CompiledBlueprint) and blueprint.is_users
    if compiled or isinstance(blueprint, PythonBlueprint):
        return ForkedBlueprint(blueprint, origin=blueprint.origin)
    return blueprint


class Referee:
    """For one session. `benches` may come from earlier ones. Agents of one name count as one."""

    def __init__(
        self, rules: FaultRules | None = None, benches: dict[str, Bench] | None = None
    ) -> None:
        self.rules = rules
        self.folds = rules is not None and rules.then == "fold"
        self.conduct: dict[str, Conduct] = defaultdict(Conduct)
        self._benches = {} if benches is None else benches

    def make_agent(self, player: Player, audits: bool) -> Agent:
        """With `audits`, a claim to have no memory is checked."""
        assert player.blueprint is not None
        name, keys = player.name, player.keys
        blueprint = as_seated(player.blueprint, self.rules)
        audits = audits and not blueprint.remembers
        if not isinstance(blueprint, OutsideBlueprint):
            agent = blueprint.fresh(*keys)
            return AuditedAgent(agent) if audits and isinstance(agent, PythonAgent) else agent
        if isinstance(blueprint, ForkedBlueprint):
            blueprint = replace(blueprint, audits=audits)
        terms = Terms(name)
        if self.rules:
            terms = Terms(name, self.rules.time_limit or math.inf, self.rules.start_limit)
        bench = self._benches.setdefault(name, Bench(terms.time_limit)) if self.folds else None
        return Supervised(replace(blueprint, terms=terms), keys, self.conduct[name], bench)
