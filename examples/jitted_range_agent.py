"""range_agent.py, compiled. Play it with `arena run examples/range_agents.yaml`."""

import range_agent
from numba import njit

from arena_envs.compiled import (
    CALL_ACTION,
    FOLD_ACTION,
    Draw,
    MadeHand,
    Position,
    draws,
    equity,
    made_hand,
    position,
    pot_raise,
    weight_in,
)

OPENS = range_agent.OPENS.weights
READS = tuple(read.weights for read in range_agent.READS)
BET, RAISE = 3, 4  # the log's kinds


@njit
def range_player(table, pocket, params, memory, stream):
    bets = raises = later_bets = 0
    for entry in table.history[: table.history_size]:
        if entry.kind in (BET, RAISE):
            bets += 1
            raises += entry.seat != pocket.seat and entry.street == 0
            later_bets += entry.seat != pocket.seat and entry.street > 0
    if table.street == 0 and not bets and position(table, pocket.seat) == Position.SMALL_BLIND:
        return pot_raise(table, 0.75) if weight_in(pocket, OPENS) else FOLD_ACTION
    share = equity(table, pocket, READS[min(raises, 2)]) ** (1 + later_bets)
    has_outs = draws(table, pocket) >= Draw.OPEN_ENDED
    if not table.to_call:
        bets_out = share > 0.6 or has_outs or made_hand(table, pocket) >= MadeHand.TOP_PAIR
        return pot_raise(table, 0.75) if bets_out else CALL_ACTION
    if share > (0.75 if table.street else 0.6):
        return pot_raise(table, 1.0)
    price = table.to_call / (table.pot + table.to_call)
    return CALL_ACTION if share > price or (has_outs and price < 0.3) else FOLD_ACTION
