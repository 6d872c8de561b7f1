"""The actions that a compiled agent offers, with their probabilities."""

from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.state import MAX_CHOICES, Choices, Table
from arena_envs.jit.kernels import inline_kernel


@inline_kernel
def check_or_fold(table: Table) -> int:
    return FOLD_ACTION if table.to_call else CALL_ACTION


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
