"""Heads-up agents whose edges over each other are whatever a table says, up to 50 bb/100.

The button tells who it is by the size of its raise. The big blind folds with a chance that depends
on who that is. Otherwise the hand is checked down, which favours neither.
"""

from typing import Any

from numba import njit

from arena_envs.compiled import CALL_ACTION, FOLD_ACTION, uniform

_LEAST_RAISE = 4
_EDGE_OF_FOLDING = 50  # a big blind in every other hand, in bb/100


@njit
def signaller(table: Any, pocket: Any, params: Any, memory: Any, stream: Any) -> int:
    if not table.to_call:
        return CALL_ACTION
    if pocket.seat == table.button:
        return int(_LEAST_RAISE + params.number)
    folds = uniform(stream) < params.folds[table.top_bet - _LEAST_RAISE]
    return FOLD_ACTION if folds else CALL_ACTION


def league(gaps: list[list[int]]) -> dict[str, Any]:
    """An experiment's `agents`, of which the i-th wins `gaps[i][j]` bb/100 from the j-th."""
    return {
        f"agent{number}": {
            "type": "studies.signallers:signaller",
            "number": number,
            "folds": [max(-gap, 0) / _EDGE_OF_FOLDING for gap in row],
        }
        for number, row in enumerate(gaps)
    }
