"""Putting a hand's history back on the table, one entry at a time.

    start_replay(replay, seats, button, big_blind)
    while reach_decision(replay):
        ...  # `replay.table` is what the player saw, and `next_entry(replay)` what they did
        play_entry(replay)

The history is trusted, since it was played by the engine or checked on import. Where a site bent
the rules, the table follows the site.
"""

from typing import Any, TypeAlias

import numpy as np

from arena_envs.engine.betting import (
    apply_action,
    clear_table,
    give_turn,
    next_street,
    open_round,
    post,
)
from arena_envs.engine.codes import (
    ANTE,
    BET,
    CALL,
    CALL_ACTION,
    FOLD,
    FOLD_ACTION,
    MAX_ACTIONS,
    MAX_SEATS,
    RAISE,
)
from arena_envs.engine.state import ENTRY, POCKET, TABLE, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record

Replay: TypeAlias = Any

# As in a GAME, the table holds nothing that is hidden or still to come.
REPLAY = np.dtype(
    [
        ("history_size", "i8"),
        ("played", "i8"),  # how many entries are on the table
        ("is_open", "?"),  # the forced bets are in, and the betting has begun
        ("runout", "i1", (5,)),  # -1 where unknown, as in the pockets
        ("pockets", POCKET, (MAX_SEATS,)),
        ("table", TABLE),
        ("history", ENTRY, (MAX_ACTIONS,)),
    ],
    align=True,
)


def new_replay() -> Replay:
    """A replay in which no card is known."""
    replay = new_record(REPLAY)
    replay["runout"] = -1
    replay["pockets"]["cards"] = -1
    return replay


@inline_kernel
def action_of(table: Table, entry: Record) -> int:
    """The action code of a decision in a history, given the table just before it."""
    if entry.kind == BET or entry.kind == RAISE:
        return int(table.bets[entry.seat] + entry.amount)
    return FOLD_ACTION if entry.kind == FOLD else CALL_ACTION


@inline_kernel
def start_replay(replay: Replay, seats: int, button: int, big_blind: int) -> None:
    """Go to before the first post. The caller has set the history and the starting stacks."""
    replay.played = 0
    replay.is_open = False
    clear_table(replay.table, seats, button, big_blind)


@inline_kernel
def start_replay_of(replay: Replay, table: Table) -> None:
    """The same for the hand so far at a table, without hole cards."""
    replay.history_size = table.history_size
    for i in range(table.history_size):
        replay.history[i] = table.history[i]
    for i in range(5):
        replay.runout[i] = table.board[i]
    for seat in range(table.seats):
        replay.table.starting_stacks[seat] = table.starting_stacks[seat]
    start_replay(replay, table.seats, table.button, table.big_blind)


@inline_kernel
def next_entry(replay: Replay) -> Record:
    return replay.history[replay.played]


@inline_kernel
def board_is_known(table: Table) -> bool:
    return bool(table.board_size == 0 or table.board[table.board_size - 1] >= 0)


@kernel
def deal_street(replay: Replay) -> None:
    table = replay.table
    next_street(table)
    for i in range(table.board_size):
        table.board[i] = replay.runout[i]


@inline_kernel
def reach_entry(replay: Replay) -> bool:
    """Deal up to the next entry and, if it is a decision, give it the turn. False at the end."""
    if replay.played == replay.history_size:
        return False
    table, entry = replay.table, next_entry(replay)
    if entry.kind >= ANTE:
        return True
    if not replay.is_open:
        replay.is_open = True
        open_round(table, table.button)
    while table.street < entry.street:
        deal_street(replay)
    # Only the history knows who is first after odd blinds, or who folds out of turn.
    if table.to_act != entry.seat:
        give_turn(table, entry.seat)
    return True


@inline_kernel
def ask_full_blind(table: Table, call: int) -> None:
    """Where the big blind is all-in for less, sites still make the others call a whole one."""
    table.top_bet = table.bets[table.to_act] + call
    table.to_call = call
    table.waiting = table.with_chips


@inline_kernel
def play_entry(replay: Replay) -> None:
    """Play the entry that has been reached. The table stays on its street."""
    table, entry = replay.table, next_entry(replay)
    replay.played += 1
    if entry.kind >= ANTE:
        post(table, entry.seat, entry.kind, entry.amount)
        return
    # Not before now, or the price on the table would give away that the player is going to call.
    if entry.kind == CALL and entry.amount > table.to_call:
        ask_full_blind(table, entry.amount)
    apply_action(table, action_of(table, entry))


@inline_kernel
def reach_decision(replay: Replay) -> bool:
    """As `reach_entry`, but forced bets are played on the way."""
    while reach_entry(replay):
        entry = next_entry(replay)
        if entry.kind < ANTE:
            return True
        replay.played += 1
        post(replay.table, entry.seat, entry.kind, entry.amount)
    return False


@kernel
def play_next(replay: Replay) -> bool:
    """Reach the next entry and play it. False at the end."""
    if not reach_entry(replay):
        return False
    play_entry(replay)
    return True
