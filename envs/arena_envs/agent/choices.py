"""The actions that a compiled agent offers, with their probabilities."""

from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.state import MAX_CHOICES, Choices, Table
from arena_envs.jit.kernels import inline_kernel, kernel


@inline_kernel
def check_or_fold(table: Table) -> int:
    return FOLD_ACTION if table.to_call else CALL_ACTION


@inline_kernel
def offer(choices: Choices, action: int, probability: float) -> None:
    """State that an action has this probability. Offers of the same action add up."""
    if not probability > 0:
        return
    size = choices.size
    if not 0 <= size < MAX_CHOICES:
        raise ValueError("it offered more than 32 actions")
    choices.actions[size], choices.probabilities[size] = action, probability
    choices.size = size + 1


@kernel
def settle_offers(choices: Choices, taken: int) -> float:
    """Put the whole chance of each action on its first offer. Returns the chance of `taken`."""
    left, chance_taken = 1.0, 0.0
    for i in range(choices.size):
        # As the engine rolls them: the last offer gets whatever the others leave.
        chance = left if i == choices.size - 1 else min(left, choices.probabilities[i])
        left -= chance
        chance_taken += chance * (choices.actions[i] == taken)
        first = 0
        while choices.actions[first] != choices.actions[i]:
            first += 1
        choices.probabilities[i] = 0.0
        choices.probabilities[first] += chance
    return chance_taken
