"""A betting tree with two ranges and their runouts, laid out in flat arrays for the solver.

A row holds one number for each holding of a seat's range, padded to whole lanes. Each runout has
a row of regrets for every action on its street, and a row of strategy sums in the same place.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.isomorphism import RENAMINGS
from arena_envs.engine.codes import RIVER
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.lanes import LANES
from arena_envs.jit.records import Record
from arena_envs.solver.runouts import Runouts, is_blocked, renamed_holding
from arena_envs.solver.tree import SHOWDOWN, Nodes

# A holding that a runout leaves possible.
LIVE = np.dtype(
    [
        ("weight", "f4"),  # as a share of the largest in its range
        ("value", "i2"),  # on the river
        ("column", "i2"),
        ("rival_column", "i2"),  # of the same cards in the other range; else the spare one
        # Its twin is the first holding that plays alike. Twins are valued by the same sums, so
        # that rounding never lets their strategies part.
        ("twin_column", "i2"),
        ("cards", "u1", (2,)),
        ("twin_cards", "u1", (2,)),
    ],
    align=True,
)
_ABOVE_ALL = 32_767
_FLOAT_BYTES = 4


class Subgame(NamedTuple):
    nodes: Nodes
    runouts: Runouts
    holdings: NDArray[np.int16]  # [seat, column]: a row of HOLDINGS, or -1 in the padding
    widths: NDArray[np.int64]  # [seat]: the length of a row
    live: NDArray[Any]  # [runout, seat]: weakest first, and then an entry above them all
    live_counts: NDArray[np.int64]  # [runout, seat]
    runout_starts: NDArray[np.int64]  # where each runout's rows begin
    node_starts: NDArray[np.int64]  # where a decision's rows begin among those of a runout
    reach_rows: NDArray[np.int64]  # [seat, node]: the node after the seat's last action
    regrets: NDArray[np.float32]
    sums: NDArray[np.float32]


class Workspace(NamedTuple):
    """What one thread writes to. Its rows are `stride` apart, whichever seat they are for."""

    stride: int
    reach: NDArray[np.float32]  # by node: the chance that the rival's holding plays to it
    values: NDArray[np.float32]  # by node: the counterfactual values of the seat's holdings
    dealt: NDArray[np.float32]  # by exit from the turn: values summed over the rivers


@inline_kernel
def is_exit(nodes: Nodes, number: int, street: int) -> bool:
    """Whether the card after a street is dealt on the way to this node."""
    node = nodes[number]
    if node.seat == SHOWDOWN:
        return bool(node.street <= street < RIVER)
    return bool(node.street == street + 1 and nodes[node.parent].street == street)


@kernel
def exits_of(nodes: Nodes, street: int) -> NDArray[np.int64]:
    exits = np.empty(len(nodes), np.int64)
    count = 0
    for number in range(1, len(nodes)):
        if is_exit(nodes, number, street):
            exits[count] = number
            count += 1
    return exits[:count]


@kernel
def new_subgame(
    nodes: Nodes, runouts: Runouts, weights: NDArray[np.float32], included: NDArray[np.bool_]
) -> Subgame:
    """`weights` and `included` are [seat, holding]. Included holdings get a strategy."""
    holdings, widths = _columns(runouts[0].cards, included)
    live = np.empty((len(runouts), 2, holdings.shape[1] + 1), LIVE)
    live_counts = np.empty((len(runouts), 2), np.int64)
    for seat in range(2):
        entries = _entries(holdings, seat, weights[seat])
        for number in range(len(runouts)):
            ranked = live[number, seat]
            live_counts[number, seat] = _rank(runouts[number], holdings[seat], entries, ranked)
    runout_starts, node_starts = _starts(nodes, runouts, widths)
    regrets = np.zeros(runout_starts[-1], np.float32)
    sums = np.zeros(runout_starts[-1], np.float32)
    return Subgame(
        nodes,
        runouts,
        holdings,
        widths,
        live,
        live_counts,
        runout_starts,
        node_starts,
        _reach_rows(nodes),
        regrets,
        sums,
    )


@kernel
def new_workspace(game: Subgame) -> Workspace:
    stride = game.holdings.shape[1]
    size = (len(game.nodes) + 1) * stride  # the last row is for lanes that are not in use
    reach = np.zeros(size, np.float32)
    reach[:stride] = 1.0
    dealt = np.zeros(len(exits_of(game.nodes, RIVER - 1)) * stride, np.float32)
    return Workspace(stride, reach, np.zeros(size, np.float32), dealt)


def bytes_needed(nodes: Nodes, runouts: Runouts, included: NDArray[np.bool_], threads: int) -> int:
    """The memory that solving takes, without taking it."""
    root = runouts[0]
    holdings, widths = _columns(root["cards"], included)
    stored = 2 * _starts(nodes, runouts, widths)[0][-1]
    workspace_rows = 2 * len(nodes) + len(exits_of(nodes, RIVER - 1))
    dealt_rows = int(root["children"]) * len(exits_of(nodes, int(root["street"])))
    working = (threads * workspace_rows + dealt_rows) * holdings.shape[1]
    return int(_FLOAT_BYTES * (stored + working) + len(runouts) * holdings.size * LIVE.itemsize)


@kernel
def _columns(
    board: int, included: NDArray[np.bool_]
) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
    listed = np.full((2, len(HOLDINGS) + LANES), -1, np.int16)
    widths = np.zeros(2, np.int64)
    for seat in range(2):
        count = 0
        for holding in range(len(HOLDINGS)):
            if included[seat, holding] and not is_blocked(holding, board):
                listed[seat, count] = holding
                count += 1
        widths[seat] = (count + LANES - 1) // LANES * LANES
    return listed[:, : max(widths[0], widths[1])].copy(), widths


@kernel
def _columns_by_holding(holdings: NDArray[np.int16]) -> NDArray[np.int64]:
    """A holding that is not listed gets the spare column, after the last."""
    columns = np.full(len(HOLDINGS), len(holdings), np.int64)
    for column, holding in enumerate(holdings):
        if holding >= 0:
            columns[holding] = column
    return columns


@kernel
def _entries(holdings: NDArray[np.int16], seat: int, weights: NDArray[np.float32]) -> NDArray[Any]:
    """A seat's range, by column, as far as it is the same on every runout."""
    rival_columns = _columns_by_holding(holdings[1 - seat])
    largest, count = 0.0, 0
    for holding in holdings[seat]:
        if holding >= 0:
            largest = max(largest, weights[holding])
            count += 1
    entries = np.zeros(count, LIVE)
    for column in range(count):
        entry, holding = entries[column], holdings[seat, column]
        entry.weight = weights[holding] / largest if largest > 0 else 0.0
        entry.column, entry.rival_column = column, rival_columns[holding]
        entry.cards[0], entry.cards[1] = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
    return entries


@kernel
def _rank(
    runout: Record, holdings: NDArray[np.int16], entries: NDArray[Any], ranked: NDArray[Any]
) -> int:
    """Fill `ranked` with the entries that the runout leaves, and return how many they are."""
    key, mask = sum_cards(runout.board, 5 if runout.street == RIVER else 0)
    columns = _columns_by_holding(holdings)
    values = np.full(len(entries), _ABOVE_ALL, np.int64)
    count = 0
    for column in range(len(entries)):
        if not is_blocked(holdings[column], runout.cards):
            first, second = entries[column].cards[0], entries[column].cards[1]
            values[column] = value_with(key, mask, first, second) if runout.street == RIVER else 0
            count += 1
    order = np.argsort(values, kind="mergesort")
    for i in range(count):
        column = order[i]
        twin = holdings[column]
        for renaming in range(1, len(RENAMINGS)):
            if runout.symmetries >> renaming & 1:
                twin = min(twin, renamed_holding(holdings[column], renaming))
        ranked[i] = entries[column]
        entry = ranked[i]
        entry.value, entry.twin_column = values[column], columns[twin]
        entry.twin_cards[0], entry.twin_cards[1] = HOLDINGS[twin, 0], HOLDINGS[twin, 1]
    ranked[count].value = _ABOVE_ALL
    return count


@kernel
def _starts(
    nodes: Nodes, runouts: Runouts, widths: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By runout, with the end of the last, and by node."""
    by_street = np.zeros(RIVER + 1, np.int64)
    node_starts = np.zeros(len(nodes), np.int64)
    for number in range(len(nodes)):
        node = nodes[number]
        if node.seat >= 0:
            node_starts[number] = by_street[node.street]
            by_street[node.street] += node.children * widths[node.seat]
    runout_starts = np.zeros(len(runouts) + 1, np.int64)
    for number in range(len(runouts)):
        runout_starts[number + 1] = runout_starts[number] + by_street[runouts[number].street]
    return runout_starts, node_starts


@kernel
def _reach_rows(nodes: Nodes) -> NDArray[np.int64]:
    rows = np.zeros((2, len(nodes)), np.int64)
    for number in range(1, len(nodes)):
        parent = nodes[number].parent
        for seat in range(2):
            rows[seat, number] = number if nodes[parent].seat == seat else rows[seat, parent]
    return rows
