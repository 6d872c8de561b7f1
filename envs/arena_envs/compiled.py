"""What a compiled agent is made from. docs/agents.md gives the contract."""

from arena_envs.agent.choices import check_or_fold, offer
from arena_envs.agent.contract import CompiledBlueprint
from arena_envs.agent.pocket import strength, strength_on
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.sizes import pot_raise
from arena_envs.jit.records import record_of
from arena_envs.jit.streams import uniform

__all__ = [
    "CALL_ACTION",
    "FOLD_ACTION",
    "CompiledBlueprint",
    "check_or_fold",
    "is_in_hand",
    "offer",
    "pot_raise",
    "record_of",
    "strength",
    "strength_on",
    "uniform",
]
