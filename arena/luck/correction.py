"""One hand's result with the luck taken out.

At each random event the value that came is taken off, and the value that was to be expected is
put back. The two have the same mean, so the result's mean does not move.
"""

import numpy as np

from arena.luck.all_in import all_in_nets, is_all_in
from arena.luck.outlook import OUTLOOK, look_ahead
from arena.luck.replay import betting_goes_on, branch_off, copy_deal, next_action, rewind
from arena.luck.value import VALUER, add_value
from arena_envs.cards.evaluator import sum_cards
from arena_envs.engine.betting import apply_action, is_legal, next_street
from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS
from arena_envs.engine.dealer import run_to_decision
from arena_envs.engine.loop import state_choices
from arena_envs.engine.state import CHOICES, GAME, TABLE, Choices, Game, Record, Table
from arena_envs.kernels import inline_kernel, kernel
from arena_envs.streams import subkey

# Where a seat's action probabilities come from.
UNSTATED, COMPILED, NOTED = range(3)

STATE = np.dtype(
    [
        ("corrected", "f8", (MAX_SEATS,)),
        ("sources", "i8", (MAX_SEATS,)),
        ("effort", "f8", (4,)),
        ("nets", "f8", (MAX_SEATS,)),
        ("outlook", OUTLOOK),
        ("branch", TABLE),
        ("replay", GAME),
        ("valuer", VALUER),
        ("noted", CHOICES, (MAX_ACTIONS,)),  # what Python agents stated, by place in the history
    ],
    align=True,
)


@inline_kernel
def _scenes_for(played: Table, street: int, state: Record) -> int:
    """Big pots hold most of the luck, so they get most of the samples."""
    pot = 0
    for i in range(played.history_size):
        if played.history[i].street <= street:
            pot += played.history[i].amount
    return int(state.effort[0] + state.effort[1] * min(pot / played.big_blind, 1000.0))


@kernel
def _correct_hole_cards(played: Table, state: Record) -> None:
    """The same cards passed round the table were as likely a deal, so compare with those."""
    replay, seats = state.replay, played.seats
    for shift in range(seats - 1, -1, -1):
        rewind(played, replay, shift)
        for seat in range(seats):
            state.nets[seat] = 0.0
        weight = 1 / seats - (shift == 0)
        add_value(state.valuer, replay.table, replay.rules, state.outlook, weight, state.nets)
        for seat in range(seats):
            state.corrected[seat] += state.nets[(seat + shift) % seats]


@kernel
def _correct_dice(state: Record, choices: Choices, taken: int) -> None:
    """Swap the value of the action taken for the mean value of the actions on offer."""
    table, left = state.replay.table, 1.0
    for i in range(choices.size):
        if not is_legal(table, choices.actions[i]):
            return
        # As the engine rolls them: the last action gets whatever the others leave.
        chance = left if i == choices.size - 1 else min(left, choices.probabilities[i])
        choices.probabilities[i], left = chance, left - chance
    possible = choices.size == 0
    for i in range(choices.size):
        action, weight = choices.actions[i], choices.probabilities[i]
        if weight == 0:
            continue
        for later in range(i + 1, choices.size):
            if choices.actions[later] == action:
                weight += choices.probabilities[later]
                choices.probabilities[later] = 0.0
        if action == taken:
            possible, weight = True, weight - 1
        if abs(weight) > 1e-12:
            branch_off(table, action, state.branch)
            rules = state.replay.rules
            add_value(state.valuer, state.branch, rules, state.outlook, weight, state.corrected)
    if not possible:
        raise ValueError("an agent took an action to which it gave no probability")


@kernel
def _correct_play(game: Game, state: Record, key: int) -> None:
    played, replay, outlook = game.table, state.replay, state.outlook
    table = replay.table
    look_ahead(outlook, replay, _scenes_for(played, 0, state), key)
    _correct_hole_cards(played, state)
    while table.to_act >= 0:
        seat, action = table.to_act, next_action(played, table)
        if state.sources[seat] == COMPILED:
            state_choices(game.agents[seat], table, replay.pockets[seat], replay.choices)
            _correct_dice(state, replay.choices, action)
        elif state.sources[seat] == NOTED:
            _correct_dice(state, state.noted[table.history_size], action)
        apply_action(table, action)
        if betting_goes_on(table):
            next_street(table)
            add_value(state.valuer, table, replay.rules, outlook, 1.0, state.corrected)
            for i in range(table.board_size):
                table.board[i] = replay.runout[i]
            look_ahead(outlook, replay, _scenes_for(played, table.street, state), key)
            add_value(state.valuer, table, replay.rules, outlook, -1.0, state.corrected)
    run_to_decision(replay)


@kernel
def correct_hand(game: Game, state: Record) -> None:
    """Fill `state.corrected` for a finished hand, before any agent has learnt from it."""
    replay = state.replay
    table, dealt = replay.table, 0
    copy_deal(game, replay)
    rewind(game.table, replay, 0)
    for seat in range(table.seats):
        state.corrected[seat] = 0.0
        dealt |= sum_cards(replay.pockets[seat].cards, 2)[1]
    if not table.finished:
        # Keyed by the deal, so that a deal's rotations share their samples and the noise cancels.
        _correct_play(game, state, subkey(np.int64(game.dealer.state), 0))
    for seat in range(table.seats):
        state.nets[seat] = table.net[seat]
    if is_all_in(table):
        all_in_nets(table, dealt, state.nets)
    for seat in range(table.seats):
        state.corrected[seat] += state.nets[seat]
