"""`shark` with one change, in a share of its hands, for the study of `arena compare`."""

from typing import Any

from numba import njit

from arena_agents import blueprint
from arena_agents.style import probabilities
from arena_envs.compiled import (
    CALL_ACTION,
    FOLD_ACTION,
    CompiledBlueprint,
    pot_raise,
    record_of,
)
from arena_envs.engine.codes import PREFLOP, RIVER

NONE, LOOSER, LARGER_RAISES, CALLS_DOWN, RIVER_BLUFFS, SHOVES = range(6)

_GOLDEN = 0.6180339887  # its multiples pick hands evenly, in both positions, and use no dice


@njit
def _changed(table: Any, pocket: Any, params: Any, memory: Any, choices: Any) -> None:
    """`params.share` is that of the hands in which the change may apply."""
    probabilities(table, pocket, params, memory, choices)
    is_picked = (table.hand_number * _GOLDEN) % 1 < params.share
    if not is_picked:
        return
    before_flop = table.street == PREFLOP
    for i in range(choices.size):
        action = choices.actions[i]
        if params.change == LOOSER and before_flop and action == FOLD_ACTION:
            if table.to_call < table.big_blind:
                choices.actions[i] = CALL_ACTION
        elif params.change == LARGER_RAISES and action > CALL_ACTION:
            choices.actions[i] = min(action + table.big_blind, table.max_raise_to)
        elif params.change == CALLS_DOWN and not before_flop and action == FOLD_ACTION:
            choices.actions[i] = CALL_ACTION
        elif params.change == RIVER_BLUFFS and table.street == RIVER and action == CALL_ACTION:
            if table.can_raise and not table.to_call:
                choices.actions[i] = pot_raise(table, 0.75)
        elif params.change == SHOVES and before_flop and action > CALL_ACTION:
            choices.actions[i] = table.max_raise_to


_shark: Any = blueprint("shark", {})
_own = {name: _shark.params[name] for name in _shark.params.dtype.names}
shark = CompiledBlueprint(probabilities=_changed, params=record_of(change=NONE, share=1.0, **_own))
