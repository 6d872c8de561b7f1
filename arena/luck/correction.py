"""One hand's result with the luck taken out.

At each random event the value that came is taken off, and the value that was to be expected is
put back. The two have the same mean, so the result's mean does not move.
"""

import numpy as np
from numpy.typing import NDArray

from arena.luck.all_in import all_in_nets, is_all_in, last_betting_street, sampled_all_in_nets
from arena.luck.rewind import betting_goes_on, branch_off, copy_deal, next_action, rewind
from arena.luck.runouts import GRADES, OUTLOOK, look_ahead
from arena.luck.value import VALUER, add_value
from arena.luck.weights import (
    BOARD_CARDS,
    CORRECTIONS_SHAPE,
    DICE,
    HOLE_CARDS,
    TRUST,
    apply_corrections,
)
from arena_envs.agent.choices import settle_offers
from arena_envs.cards.evaluator import sum_cards
from arena_envs.engine.betting import apply_action, next_street
from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS, PREFLOP, STREETS
from arena_envs.engine.loop import state_choices
from arena_envs.engine.state import CHOICES, GAME, TABLE, Choices, Game, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record
from arena_envs.jit.streams import Stream, open_stream

# Where a player's action probabilities come from.
UNSTATED, COMPILED, NOTED = range(3)

STATE = np.dtype(
    [
        ("corrected", "f8", (MAX_SEATS,)),
        ("sources", "i8", (MAX_SEATS,)),
        ("least_scenes", "i8"),
        ("scenes_per_big_blind", "f8"),
        ("all_in_boards", "i8"),
        ("corrections", "f8", CORRECTIONS_SHAPE),
        ("shifted", "f8", CORRECTIONS_SHAPE[1:]),
        ("trust", TRUST),
        ("outlook", OUTLOOK),
        ("deal_luck", "f8", (2, GRADES, GRADES)),  # the button's, by its player and the grades
        ("branch", TABLE),
        ("replay", GAME),
        ("valuer", VALUER),
        ("noted", CHOICES, (MAX_ACTIONS,)),  # what Python agents stated, by place in the history
    ],
    align=True,
)


@inline_kernel
def _key_of(game: Game) -> int:
    """Samples are keyed by the deal, so that its rotations share them and their noise cancels."""
    return int(np.int64(game.dealer.state))


@inline_kernel
def _scenes_for(played: Table, street: int, state: Record) -> int:
    """Big pots hold most of the luck, so they get most of the samples."""
    pot = 0
    for i in range(played.history_size):
        if played.history[i].street <= street:
            pot += played.history[i].amount
    return int(state.least_scenes + state.scenes_per_big_blind * pot / played.big_blind)


@kernel
def _correct_hole_cards(played: Table, state: Record) -> None:
    """The same cards passed round the table were as likely a deal, so compare with those."""
    replay, seats, out = state.replay, played.seats, state.corrections[HOLE_CARDS]
    for shift in range(seats - 1, -1, -1):
        rewind(played, replay, shift)
        for seat in range(seats):
            state.valuer.players[(seat + shift) % seats] = played.player_ids[seat]
            state.shifted[0, seat] = state.shifted[1, seat] = 0.0
        weight = 1 / seats - (shift == 0)
        add_value(state.valuer, replay.table, replay.rules, state.outlook, weight, state.shifted)
        for seat in range(seats):
            for part in range(2):
                out[part, seat] += state.shifted[part, (seat + shift) % seats]
    if seats == 2:
        button, blind, grades = played.button, 1 - played.button, state.outlook.grades
        luck = state.deal_luck[played.player_ids[button], grades[button], grades[blind]]
        out[1, button] -= luck
        out[1, blind] += luck


@kernel
def _correct_dice(state: Record, choices: Choices, taken: int) -> None:
    """Swap the value of the action taken for the mean value of the actions on offer."""
    table, rules, out = state.replay.table, state.replay.rules, state.corrections[DICE]
    if choices.size and settle_offers(choices, taken) == 0:
        raise ValueError("it took an action to which it gave no probability")
    for i in range(choices.size):
        action, chance = choices.actions[i], choices.probabilities[i]
        weight = chance - (action == taken)
        if chance > 0 and abs(weight) > 1e-12:
            branch_off(table, action, state.branch)
            add_value(state.valuer, state.branch, rules, state.outlook, weight, out)


@kernel
def _correct_play(game: Game, state: Record, key: int) -> None:
    played, replay, outlook = game.table, state.replay, state.outlook
    table, out = replay.table, state.corrections[BOARD_CARDS]
    look_ahead(outlook, replay, _scenes_for(played, 0, state), key)
    _correct_hole_cards(played, state)
    while table.to_act >= 0:
        seat, action = table.to_act, next_action(played, table)
        game.asked_seat = seat  # so that a fault is laid on the right agent
        source = state.sources[played.player_ids[seat]]
        if source == COMPILED:
            state_choices(game.agents[seat], table, replay.pockets[seat], replay.choices)
            _correct_dice(state, replay.choices, action)
        elif source == NOTED:
            _correct_dice(state, state.noted[table.history_size], action)
        apply_action(table, action)
        if betting_goes_on(table):
            next_street(table)
            add_value(state.valuer, table, replay.rules, outlook, 1.0, out)
            for i in range(table.board_size):
                table.board[i] = replay.runout[i]
            look_ahead(outlook, replay, _scenes_for(played, table.street, state), key)
            add_value(state.valuer, table, replay.rules, outlook, -1.0, out)


@kernel
def pay_at_equity(game: Game, boards: int, stream: Stream, nets: NDArray[np.float64]) -> None:
    """Fill `nets` for a finished hand. Before the flop, an all-in is run on `boards` boards."""
    table, dealt = game.table, 0
    for seat in range(table.seats):
        nets[seat] = table.net[seat]
        dealt |= sum_cards(game.pockets[seat].cards, 2)[1]
    if is_all_in(table) and last_betting_street(table) == PREFLOP:
        open_stream(stream, _key_of(game), len(STREETS))
        sampled_all_in_nets(table, dealt, boards, stream, nets)
    elif is_all_in(table):
        all_in_nets(table, dealt, nets)


@kernel
def correct_hand(game: Game, state: Record) -> None:
    """Fill `state.corrected` for a finished hand, before any agent has learnt from it."""
    pay_at_equity(game, state.all_in_boards, state.outlook.stream, state.corrected)
    state.corrections.fill(0.0)
    copy_deal(game, state.replay)
    rewind(game.table, state.replay, 0)
    if not state.replay.table.finished:
        _correct_play(game, state, _key_of(game))
    apply_corrections(state.trust, game, state.corrections, state.corrected)
