"""One hand's result with AIVAT's correction terms added.

At each random event the value that came is taken off, and the value that was to be expected is
put back. The two have the same mean, so their difference is a control variate. A chance correction
does this for the cards, and an action correction for an agent whose probabilities are known.
"""

import numpy as np

from arena.luck.audit import AUDIT_SHAPE, add_decision
from arena.luck.quick import QUICK
from arena.luck.rewind import betting_goes_on, branch_off, copy_deal, rewind
from arena.luck.runouts import RUNOUTS, sample_runouts
from arena.luck.value import CHECK_DOWN, RESIDUAL, VALUE_FUNCTION, VALUE_PARTS, add_value
from arena.luck.weights import (
    ACTIONS,
    BOARD_CARDS,
    CORRECTIONS_SHAPE,
    HOLE_CARDS,
    WEIGHTS,
    apply_corrections,
)
from arena_agents._parts.coarse import LEVELS
from arena_envs.agent.choices import settle_offers
from arena_envs.engine.all_in import (
    pay_at_equity,
)
from arena_envs.engine.betting import apply_action, next_street
from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS, NOBODY, PREFLOP, STREETS
from arena_envs.engine.loop import state_choices
from arena_envs.engine.replay import action_of
from arena_envs.engine.state import CHOICES, GAME, TABLE, Choices, Game, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record
from arena_envs.jit.streams import open_stream

# Where a player's action probabilities come from.
UNSTATED, COMPILED, NOTED = range(3)
_NEGLIGIBLE = 1e-12

STATE = np.dtype(
    [
        ("corrected", "f8", (MAX_SEATS,)),
        ("sources", "i8", (MAX_SEATS,)),
        ("audited", "i1", (MAX_SEATS,)),  # a user's agent that rolls its own dice
        ("least_boards", "i8"),
        ("boards_per_big_blind", "f8"),
        ("all_in_boards", "i8"),
        ("corrections", "f8", CORRECTIONS_SHAPE),
        ("shifted", "f8", CORRECTIONS_SHAPE[1:]),
        ("weights", WEIGHTS),
        ("runouts", RUNOUTS),
        ("deal_luck", "f8", (2, LEVELS, LEVELS)),  # the button's, by its player and the levels
        ("audit", "f8", (MAX_SEATS, *AUDIT_SHAPE)),  # by player
        ("quick", QUICK),
        ("branch", TABLE),
        ("rewound", GAME),
        ("value_function", VALUE_FUNCTION),
        ("noted", CHOICES, (MAX_ACTIONS,)),  # what Python agents stated, by place in the history
    ],
    align=True,
)


@inline_kernel
def _key_of(game: Game) -> int:
    """Samples are keyed by the deal, so that its rotations share them and their noise cancels."""
    return int(np.int64(game.dealer.state))


@inline_kernel
def _boards_for(played: Table, street: int, state: Record) -> int:
    """Big pots hold most of the luck, so they get most of the samples."""
    pot = 0
    for i in range(played.history_size):
        if played.history[i].street <= street:
            pot += played.history[i].amount
    return int(state.least_boards + state.boards_per_big_blind * pot / played.big_blind)


@kernel
def _add_hole_correction(played: Table, state: Record) -> None:
    """The same cards passed round the table were as likely a deal, so compare with those."""
    rewound, value_function = state.rewound, state.value_function
    seats, rules = played.seats, rewound.rules
    out = state.corrections[HOLE_CARDS]
    for shift in range(seats - 1, -1, -1):
        rewind(played, rewound, shift)
        for seat in range(seats):
            value_function.players[(seat + shift) % seats] = played.player_ids[seat]
            state.shifted[CHECK_DOWN, seat] = state.shifted[RESIDUAL, seat] = 0.0
        weight = 1 / seats - (shift == 0)
        add_value(value_function, rewound.table, rules, state.runouts, weight, state.shifted)
        for seat in range(seats):
            for part in range(VALUE_PARTS):
                out[part, seat] += state.shifted[part, (seat + shift) % seats]
    if seats == 2:
        button, blind = played.button, 1 - played.button
        levels = state.runouts.levels
        luck = state.deal_luck[played.player_ids[button], levels[button], levels[blind]]
        out[RESIDUAL, button] -= luck
        out[RESIDUAL, blind] += luck


@kernel
def _add_action_correction(state: Record, choices: Choices, taken: int) -> None:
    """Swap the value of the action taken for the mean value of the actions on offer."""
    table, rules = state.rewound.table, state.rewound.rules
    out = state.corrections[ACTIONS]
    if choices.size and settle_offers(choices, taken) == 0:
        raise ValueError("it took an action to which it gave no probability")
    for i in range(choices.size):
        action, probability = choices.actions[i], choices.probabilities[i]
        weight = probability - (action == taken)
        if probability > 0 and abs(weight) > _NEGLIGIBLE:
            branch_off(table, action, state.branch)
            add_value(state.value_function, state.branch, rules, state.runouts, weight, out)


@kernel
def _add_board_correction(played: Table, state: Record, key: int) -> None:
    """Deal the next street, and swap its value for the mean value of the sampled boards."""
    rewound, table = state.rewound, state.rewound.table
    out = state.corrections[BOARD_CARDS]
    next_street(table)
    add_value(state.value_function, table, rewound.rules, state.runouts, 1.0, out)
    for i in range(table.board_size):
        table.board[i] = rewound.runout[i]
    sample_runouts(state.runouts, rewound, _boards_for(played, table.street, state), key)
    add_value(state.value_function, table, rewound.rules, state.runouts, -1.0, out)


@kernel
def _add_corrections(game: Game, state: Record, key: int) -> None:
    played, rewound = game.table, state.rewound
    table = rewound.table
    sample_runouts(state.runouts, rewound, _boards_for(played, PREFLOP, state), key)
    _add_hole_correction(played, state)
    while table.to_act != NOBODY:
        seat = table.to_act
        action = action_of(table, played.history[table.history_size])
        game.asked_seat = seat  # so that a fault is laid on the right agent
        player, agent, pocket = played.player_ids[seat], game.agents[seat], rewound.pockets[seat]
        source = state.sources[player]
        if source != UNSTATED:
            choices = state.noted[table.history_size] if source == NOTED else rewound.choices
            if source == COMPILED:
                state_choices(agent, table, pocket, choices)
            _add_action_correction(state, choices, action)
            if state.audited[player] and choices.size:
                add_decision(state.audit[player], table, pocket, choices, action)
        apply_action(table, action)
        if betting_goes_on(table):
            _add_board_correction(played, state, key)


@kernel
def correct_all_in(game: Game, state: Record) -> None:
    """Fill `state.corrected`, with only an all-in's luck taken out. No other hand affects it."""
    open_stream(state.runouts.stream, _key_of(game), len(STREETS))
    pay_at_equity(game, state.all_in_boards, state.runouts.stream, state.corrected)


@kernel
def correct_hand(game: Game, state: Record) -> None:
    """Fill `state.corrected` for a finished hand, before any agent has learnt from it."""
    correct_all_in(game, state)
    state.corrections.fill(0.0)
    copy_deal(game, state.rewound)
    rewind(game.table, state.rewound, 0)
    if not state.rewound.table.finished:
        _add_corrections(game, state, _key_of(game))
    apply_corrections(state.weights, game, state.corrections, state.corrected)
