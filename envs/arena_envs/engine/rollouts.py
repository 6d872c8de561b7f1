"""Play that stops at every action, and forks: decisions to come back to and try another action."""

import numpy as np

from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.loop import FINISHED, ask_seat
from arena_envs.engine.state import TABLE, Game, copy_state
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

NO_ACTION = -2

FORK = np.dtype([("streams", "u8", (MAX_SEATS,)), ("table", TABLE)], align=True)


@inline_kernel
def next_action(game: Game) -> int:
    """The action of the seat to act, or NO_ACTION if the driver must answer for it or refuse it."""
    status, action = ask_seat(game)
    return action if status == FINISHED else NO_ACTION


@inline_kernel
def mark_fork(game: Game, fork: Record) -> None:
    copy_state(game.table, fork.table)
    for seat in range(game.table.seats):
        fork.streams[seat] = game.streams[seat].state


@inline_kernel
def return_to_fork(game: Game, fork: Record) -> None:
    """Take back all since the fork, dice too. That forfeits any later fork of the same hand."""
    copy_state(fork.table, game.table)
    for seat in range(game.table.seats):
        game.streams[seat].state = fork.streams[seat]
