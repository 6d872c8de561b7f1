"""An agent at the engine's full speed. Play it with `arena run examples/own_agents.yaml`."""

from numba import njit

from arena_envs.compiled import CALL_ACTION, check_or_fold, pot_raise, strength, uniform


@njit
def pot_odds(table, pocket, params, memory, stream):
    """Raises above `threshold` or as a bluff, and calls when the price is right.

    `params` holds the agent's keys from the YAML file.
    """
    mine = strength(table, pocket)
    if mine > params.threshold or uniform(stream) < params.bluffs:
        return pot_raise(table, 0.75)
    if mine >= table.to_call / (table.pot + table.to_call):
        return CALL_ACTION
    return check_or_fold(table)
