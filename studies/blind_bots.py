"""Compiled bots that never look at their cards, and that a sound agent must beat."""

from numba import njit

from arena_envs.compiled import CALL_ACTION, FOLD_ACTION, pot_raise


@njit
def bets_or_folds(table, pocket, params, memory, stream):
    """Bets `size` pots whenever nobody else has, and folds to any bet or raise."""
    blinds_only = table.street == 0 and table.top_bet == table.big_blind
    if table.to_call and not blinds_only:
        return FOLD_ACTION
    return pot_raise(table, params.size) if table.can_raise else CALL_ACTION


BLIND_BOTS = {
    "always min-raises": {"type": "always-raise", "raise_size": 0.01},
    "always raises 3 pots": {"type": "always-raise", "raise_size": 3},
    "always shoves": {"type": "always-raise", "raise_size": 1000},
    "min-bets, folds to any bet": {"type": f"{__name__}:bets_or_folds", "size": 0.01},
    "bets 3 pots, folds to any bet": {"type": f"{__name__}:bets_or_folds", "size": 3.0},
}
