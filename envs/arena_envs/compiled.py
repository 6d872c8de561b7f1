"""What a compiled agent is made from. docs/agents.md gives the contract."""

from arena_envs.agent.choices import check_or_fold, offer
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.pocket import (
    draws,
    equity,
    made_hand,
    position,
    strength,
    strength_on,
    weight_in,
)
from arena_envs.cards.made_hands import Draw, MadeHand
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.positions import Position
from arena_envs.engine.sizes import pot_raise
from arena_envs.jit.records import record_of
from arena_envs.jit.streams import uniform
from arena_envs.search import state_from

__all__ = [
    "CALL_ACTION",
    "FOLD_ACTION",
    "CompiledBlueprint",
    "Draw",
    "MadeHand",
    "Position",
    "check_or_fold",
    "draws",
    "equity",
    "is_in_hand",
    "made_hand",
    "offer",
    "position",
    "pot_raise",
    "record_of",
    "state_from",
    "strength",
    "strength_on",
    "uniform",
    "weight_in",
]
