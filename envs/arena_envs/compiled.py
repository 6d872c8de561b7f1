"""What a compiled agent is made from. docs/agents.md gives the contract."""

from arena_envs.cards.strength import strength_of
from arena_envs.contract import CompiledBlueprint, record_of
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.state import MAX_CHOICES, Choices, Pocket, Table
from arena_envs.kernels import inline_kernel
from arena_envs.streams import uniform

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


@inline_kernel
def strength_on(table: Table, pocket: Pocket, street: int) -> float:
    """The hand's strength on a street that has been dealt. It is worked out once."""
    street = max(0, min(street, table.street))
    if pocket.strengths[street] < 0:
        pocket.strengths[street] = strength_of(
            pocket.cards[0], pocket.cards[1], table.board, street + 2 if street else 0
        )
    return float(pocket.strengths[street])


@inline_kernel
def strength(table: Table, pocket: Pocket) -> float:
    """The hand's strength now, from 0 to 1."""
    return strength_on(table, pocket, table.street)


@inline_kernel
def check_or_fold(table: Table) -> int:
    return FOLD_ACTION if table.to_call else CALL_ACTION


@inline_kernel
def pot_raise(table: Table, fraction: float) -> int:
    """Raise by a fraction of the pot after calling, kept within the limits; else call."""
    if not table.can_raise:
        return CALL_ACTION
    size = min(fraction * (table.pot + table.to_call) + 0.5, float(table.max_raise_to))
    return int(max(table.min_raise_to, min(table.top_bet + int(size), table.max_raise_to)))


@inline_kernel
def offer(choices: Choices, action: int, probability: float) -> None:
    """State that an action has this probability. Offers of the same action add up."""
    if not probability > 0:
        return
    if choices.size == MAX_CHOICES:
        raise ValueError("it offered more than 32 actions")
    choices.actions[choices.size] = action
    choices.probabilities[choices.size] = probability
    choices.size += 1
