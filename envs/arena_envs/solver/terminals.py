"""What each holding wins at folds and showdowns, against all the rival's holdings at once.

One sweep over the holdings in order of value keeps the rival's reach in all, and that of each
card, to take off the holdings that share one (Johanson et al., 2011). The sweep cannot be
vectorised, so it serves eight terminals at a time, one in each lane.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.codes import RIVER
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.lanes import LANES, broadcast, load, store, transpose
from arena_envs.jit.records import Record
from arena_envs.solver.subgame import Subgame, Workspace
from arena_envs.solver.tree import FOLDED, SHOWDOWN, Nodes

_SQUARE_ROWS = np.arange(LANES, dtype=np.int64) * LANES


@kernel
def value_terminals(game: Subgame, work: Workspace, runout: int, seat: int) -> None:
    """Fill the seat's values at the terminals of a runout's street, from the rival's reach."""
    nodes, stride, rival = game.nodes, work.stride, 1 - seat
    street = game.runouts[runout].street
    own = game.live[runout, seat, : game.live_counts[runout, seat]]
    rivals = game.live[runout, rival, : game.live_counts[runout, rival] + 1]
    # These three hold lanes: for each column and a spare one, or for each card.
    reach = np.zeros((stride + 1) * LANES, np.float32)
    values = np.zeros(stride * LANES, np.float32)
    by_card = np.empty(52 * LANES, np.float32)
    reach_rows, value_rows = np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    stakes = np.zeros(LANES, np.float32)
    for kind in (FOLDED, SHOWDOWN):
        number = _next_terminal(nodes, 0, kind, street)
        while number < len(nodes):
            reach_rows[:] = value_rows[:] = len(nodes) * stride
            for lane in range(LANES):
                if number < len(nodes):
                    reach_rows[lane] = game.reach_rows[rival, number] * stride
                    value_rows[lane] = number * stride
                    stakes[lane] = _stake(nodes, number, seat)
                    number = _next_terminal(nodes, number + 1, kind, street)
            for column in range(0, game.widths[rival], LANES):
                transpose(work.reach, reach_rows, column, reach, _SQUARE_ROWS, column * LANES)
            by_card[:] = 0.0
            if kind == FOLDED:
                _folds(own, rivals, reach, by_card, stakes, values)
            else:
                _showdowns(own, rivals, reach, by_card, stakes, values)
            for column in range(0, game.widths[seat], LANES):
                transpose(values, _SQUARE_ROWS, column * LANES, work.values, value_rows, column)


@inline_kernel
def _next_terminal(nodes: Nodes, start: int, kind: int, street: int) -> int:
    for number in range(start, len(nodes)):
        # An all-in on any street is shown down on the river.
        ends_on = RIVER if kind == SHOWDOWN else nodes[number].street
        if nodes[number].seat == kind and ends_on == street:
            return number
    return len(nodes)


@inline_kernel
def _stake(nodes: Nodes, number: int, seat: int) -> float:
    """Half the pot without an uncalled bet, in pots at the root; negative if the seat folded."""
    node = nodes[number]
    stake = (node.pot - abs(node.committed[0] - node.committed[1])) / (2 * nodes[0].pot)
    has_folded = node.seat == FOLDED and nodes[node.parent].seat == seat
    return float(-stake if has_folded else stake)


@inline_kernel
def _count(entry: Record, reach: NDArray[np.float32], by_card: NDArray[np.float32]) -> Any:
    """Weigh a rival holding's reach, in place, and add it to both its cards'."""
    weighted = load(reach, entry.column * LANES) * broadcast(entry.weight)
    first, second = entry.cards[0] * LANES, entry.cards[1] * LANES
    store(reach, entry.column * LANES, weighted)
    store(by_card, first, load(by_card, first) + weighted)
    store(by_card, second, load(by_card, second) + weighted)
    return weighted


@inline_kernel
def _unblocked(entry: Record, total: Any, by_card: NDArray[np.float32]) -> Any:
    """The reach counted so far that shares no card. The very same holding is taken off twice."""
    first, second = entry.twin_cards[0] * LANES, entry.twin_cards[1] * LANES
    return total - (load(by_card, first) + load(by_card, second))


@kernel
def _folds(
    own: NDArray[Any],
    rivals: NDArray[Any],
    reach: NDArray[np.float32],
    by_card: NDArray[np.float32],
    stakes: NDArray[np.float32],
    values: NDArray[np.float32],
) -> None:
    total, stake = broadcast(0.0), load(stakes, 0)
    for i in range(len(rivals) - 1):
        total += _count(rivals[i], reach, by_card)
    for entry in own:
        met = _unblocked(entry, total, by_card) + load(reach, entry.rival_column * LANES)
        store(values, entry.column * LANES, stake * met)


@kernel
def _showdowns(
    own: NDArray[Any],
    rivals: NDArray[Any],
    reach: NDArray[np.float32],
    by_card: NDArray[np.float32],
    stakes: NDArray[np.float32],
    values: NDArray[np.float32],
) -> None:
    """Wins less losses are the weaker, plus the weaker or equal, less all."""
    total, stake = broadcast(0.0), load(stakes, 0)
    # Unsigned, so that indexing need not allow for counting from the end.
    one, end = np.uint64(1), np.uint64(len(own))
    start = counted = np.uint64(0)
    while start < end:
        value = own[start].value
        while rivals[counted].value < value:
            total += _count(rivals[counted], reach, by_card)
            counted += one
        stop = start
        while stop < end and own[stop].value == value:
            store(values, own[stop].column * LANES, _unblocked(own[stop], total, by_card))
            stop += one
        while rivals[counted].value == value:
            total += _count(rivals[counted], reach, by_card)
            counted += one
        while start < stop:
            at = own[start].column * LANES
            store(values, at, load(values, at) + _unblocked(own[start], total, by_card))
            start += one
    for i in range(np.int64(counted), len(rivals) - 1):
        total += _count(rivals[i], reach, by_card)
    for entry in own:
        at = entry.column * LANES
        store(values, at, stake * (load(values, at) - _unblocked(entry, total, by_card)))
