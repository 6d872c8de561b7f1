"""One pass of a seat over a subgame: the rival's reach goes down, and the seat's values come up.

A pass has three steps. In the middle one, threads can share the next card's runouts. Each of those
has its own row of `dealt`, and the rows are added in order, so the threads change no figure.
"""

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.codes import RIVER
from arena_envs.jit.kernels import fast_math_kernel, kernel
from arena_envs.solver.decisions import gather_values, spread_reach
from arena_envs.solver.runouts import ROOT
from arena_envs.solver.subgame import Subgame, Workspace, exits_of
from arena_envs.solver.terminals import value_terminals


@kernel
def new_dealt(game: Subgame) -> NDArray[np.float32]:
    """For each card after the first street, room for the values at that street's exits."""
    root = game.runouts[ROOT]
    size = len(exits_of(game.nodes, root.street)) * game.holdings.shape[1]
    return np.zeros((root.children, size), np.float32)


@kernel
def iterate_alone(
    game: Subgame, work: Workspace, dealt: NDArray[np.float32], iteration: int
) -> None:
    """Both seats' passes, on this thread."""
    for seat in range(2):
        begin_pass(game, work, seat, iteration)
        if len(dealt):
            deal_cards(game, work, work, dealt, seat, iteration, np.arange(len(dealt)))
        end_pass(game, work, dealt, seat, iteration)


@kernel
def begin_pass(game: Subgame, work: Workspace, seat: int, iteration: int) -> None:
    spread_reach(game, work, ROOT, 1 - seat, iteration)


@kernel
def deal_cards(
    game: Subgame,
    begun: Workspace,
    work: Workspace,
    dealt: NDArray[np.float32],
    seat: int,
    iteration: int,
    rows: NDArray[np.int64],
) -> None:
    """Fill some rows of `dealt`. `begun` is the workspace in which the pass began."""
    root, stride = game.runouts[ROOT], work.stride
    exits, turn_exits = exits_of(game.nodes, root.street), exits_of(game.nodes, RIVER - 1)
    if work.reach.ctypes.data != begun.reach.ctypes.data:
        for number in exits:
            at = game.reach_rows[1 - seat, number] * stride
            for column in range(at, at + stride):
                work.reach[column] = begun.reach[column]
    for row in rows:
        number = root.first_child + row
        runout = game.runouts[number]
        spread_reach(game, work, number, 1 - seat, iteration)
        if runout.street < RIVER:
            work.dealt[:] = 0.0
            for river in range(runout.first_child, runout.first_child + runout.children):
                spread_reach(game, work, river, 1 - seat, iteration)
                _finish_street(game, work, river, seat, iteration)
                _add_exits(work, turn_exits, game.runouts[river].chance, work.dealt)
            _set_exits(game, work, number, seat, turn_exits, work.dealt)
        _finish_street(game, work, number, seat, iteration)
        dealt[row] = 0.0
        _add_exits(work, exits, runout.chance, dealt[row])


@kernel
def end_pass(
    game: Subgame, work: Workspace, dealt: NDArray[np.float32], seat: int, iteration: int
) -> None:
    """The first row of `work.values` is then the seat's at the root."""
    if len(dealt):
        for row in range(1, len(dealt)):
            _add(dealt[row], np.float32(1), dealt[0])
        _set_exits(
            game, work, ROOT, seat, exits_of(game.nodes, game.runouts[ROOT].street), dealt[0]
        )
    _finish_street(game, work, ROOT, seat, iteration)


@kernel
def _finish_street(game: Subgame, work: Workspace, runout: int, seat: int, iteration: int) -> None:
    value_terminals(game, work, runout, seat)
    gather_values(game, work, runout, seat, iteration)


@fast_math_kernel
def _add(source: NDArray[np.float32], weight: np.float32, target: NDArray[np.float32]) -> None:
    for i in range(len(source)):
        target[i] += weight * source[i]


@kernel
def _add_exits(
    work: Workspace, exits: NDArray[np.int64], chance: float, dealt: NDArray[np.float32]
) -> None:
    stride = work.stride
    for i, number in enumerate(exits):
        values = work.values[number * stride : (number + 1) * stride]
        _add(values, np.float32(chance), dealt[i * stride :])


@kernel
def _set_exits(
    game: Subgame,
    work: Workspace,
    runout: int,
    seat: int,
    exits: NDArray[np.int64],
    dealt: NDArray[np.float32],
) -> None:
    """The mean over holdings that play alike is the sum over the cards that were left out."""
    stride, values = work.stride, work.values
    live = game.live[runout, seat, : game.live_counts[runout, seat]]
    twins, totals = np.zeros(stride, np.float32), np.empty(stride, np.float32)
    for entry in live:
        twins[entry.twin_column] += 1
    for i, number in enumerate(exits):
        totals[:] = 0.0
        for entry in live:
            totals[entry.twin_column] += dealt[i * stride + entry.column]
        values[number * stride : (number + 1) * stride] = 0.0
        for entry in live:
            twin = entry.twin_column
            values[number * stride + entry.column] = totals[twin] / twins[twin]
