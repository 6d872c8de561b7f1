"""Models each opponent, plays against the hand that the model infers, and pays to see more.

The active sensing agent of the lecture slides "Poker Agents".
"""

import math
from typing import Literal

from pydantic import Field

from arena_agents._parts.coarse import CALLS, LEVELS, MOVES, RAISES, level_of, move_of
from arena_agents._parts.mixture import Conventions, Share, offer_three
from arena_agents._parts.notebook import find_notes, new_notebook, open_notes
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.pocket import strength, strength_on
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on, is_in_hand
from arena_envs.engine.codes import ANTE
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, record_of

_MOST_MOVES = 12  # they settle any posterior, and many more could underflow


class Parameters(Conventions):
    epsilon: Share = Field(0.1, description="the chance to explore when it knows nothing")
    raise_margin: Share = Field(0.2, description="raise when this far above the opponent")
    fold_margin: Share = Field(0.2, description="fold when this far below the opponent")
    prior: float = Field(1.0, ge=1e-6, le=1e9, description="the count that each cell starts with")
    unseen: Literal["complement", "skip"] = Field(
        "complement", description="take cards that are not shown for 1 − s, or learn nothing"
    )


@inline_kernel
def _likelihood(params: Record, memory: Record, opponent: int, level: int, made: Record) -> float:
    """The chance of the moves `made` (folds, calls, raises) at one level of strength."""
    counts = memory.notes[opponent, level]
    scale = 1 / (counts[0] + counts[1] + counts[2] + 3 * params.prior)
    chance = 1.0
    for move in range(CALLS, RAISES + 1):  # whoever is still in the hand has not folded
        for _ in range(made[move]):
            chance *= (counts[move] + params.prior) * scale
    return chance


@inline_kernel
def _moves_made(table: Table, seat: int) -> tuple[int, int, int]:
    calls = raises = 0
    for i in range(table.history_size):
        entry = table.history[i]
        if entry.seat == seat and entry.kind < ANTE and calls + raises < _MOST_MOVES:
            raises += move_of(entry.kind) == RAISES
            calls += move_of(entry.kind) == CALLS
    return 0, calls, raises


@kernel
def posterior_mean(table: Table, params: Record, memory: Record, seat: int) -> float:
    """A seat's expected strength. Strength is a percentile, so the prior over it is flat."""
    opponent, made = find_notes(memory, table.player_ids[seat]), _moves_made(table, seat)
    if made[CALLS] + made[RAISES] == 0:
        return 0.5
    total = moment = 0.0
    for level in range(LEVELS):
        weight = _likelihood(params, memory, opponent, level, made)
        total += weight
        moment += weight * (level + 0.5)
    return moment / (total * LEVELS)


@kernel
def posterior_entropy(table: Table, params: Record, memory: Record, seat: int) -> float:
    """From 0, when the seat's strength is certain, to 1."""
    opponent, made = find_notes(memory, table.player_ids[seat]), _moves_made(table, seat)
    if made[CALLS] + made[RAISES] == 0:
        return 1.0
    total = surprise = 0.0
    for level in range(LEVELS):
        weight = _likelihood(params, memory, opponent, level, made)
        total += weight
        surprise -= weight * math.log(weight)
    return min(1.0, max(0.0, (surprise / total + math.log(total)) / math.log(LEVELS)))


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    rival, theirs = 0, -1.0
    for seat in range(table.seats):
        if seat != pocket.seat and is_in_hand(table, seat):
            mean = posterior_mean(table, params, memory, seat)
            if mean > theirs:
                rival, theirs = seat, mean
    lead = strength(table, pocket) - theirs
    folds, raises = lead < -params.fold_margin, lead > params.raise_margin
    exploit = 1.0
    if params.epsilon and (folds or raises):
        exploit -= params.epsilon * posterior_entropy(table, params, memory, rival)
    fold, bet = exploit * folds, exploit * raises
    offer_three(table, params, choices, fold, 1 - fold - bet, bet)


@kernel
def learn(table: Table, pocket: Pocket, params: Record, memory: Record) -> None:
    for i in range(table.history_size):
        entry = table.history[i]
        seat, street = entry.seat, entry.street
        if seat == pocket.seat or entry.kind >= ANTE:
            continue
        if table.shown[seat, 0] >= 0:
            cards = table.shown[seat]
            theirs = strength_of(cards[0], cards[1], table.board, board_size_on(street))
        elif params.guesses:
            theirs = 1 - strength_on(table, pocket, street)
        else:
            continue
        opponent = open_notes(memory, table.player_ids[seat])
        memory.notes[opponent, level_of(theirs), move_of(entry.kind)] += 1


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    params = record_of(
        guesses=parameters.unseen == "complement", **parameters.model_dump(exclude={"unseen"})
    )
    memory = new_notebook(LEVELS, len(MOVES))
    return CompiledBlueprint(probabilities=probabilities, learn=learn, params=params, memory=memory)
