"""Solving the turn or the river with exact cards, in play (Ganzfried and Sandholm, 2015).

Both ranges start as those of the stored strategy. After a bet that is not in the tree, the rest is
solved again with that bet in it (Brown and Sandholm, 2017). A solution depends only on the public
table, so the solutions kept are no memory: they save time when many holdings are asked about.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.cfr.buckets import bucket_of
from arena_agents.cfr.stored_play import (
    KNOWN_LINES,
    decision_key,
    follow_decision,
    offer_stored,
    share_of,
)
from arena_agents.cfr.translation import LOST, TRANSLATION, start_translation
from arena_envs.agent.choices import offer
from arena_envs.cards.evaluator import sum_cards
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDING_MASKS, HOLDINGS
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.codes import CALL_ACTION, RIVER, TURN
from arena_envs.engine.replay import (
    REPLAY,
    Replay,
    action_of,
    deal_street,
    next_entry,
    play_entry,
    reach_decision,
    start_replay_of,
)
from arena_envs.engine.sizes import BetSizes, effective_all_in
from arena_envs.engine.state import TABLE, Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record
from arena_envs.jit.streams import subkey
from arena_envs.solver.in_play import solve_street
from arena_envs.solver.tree import (
    BET_ABSTRACTION,
    NODE,
    bet_abstraction,
    child_by_action,
    grow_tree,
)

# The sizes of a bet, of a raise, and so on.
_RIVER_SIZES = ((0.5, 1.0, 2.0, math.inf), (1.0, math.inf), (math.inf,))
# A turn is solved with every river below it, so it has to do with fewer.
_TURN_SIZES = ((0.5, 1.0, 2.0, math.inf), (math.inf,))
_LATER_SIZES = ((1.0,), (math.inf,))
_LEAST_BEHIND = 0.3
_ITERATIONS = (40, 60)  # on the turn and on the river
# The opponent need not play as we would, so no holding of theirs is ruled out. Ours are all kept
# so that each has a strategy. Both are shares of the likeliest holding's weight.
_THEIR_FLOOR, _OWN_FLOOR = 0.05, 0.001
_MOST_NODES = 320
_UNSOLVED = -1
_KEPT = 3  # a street's first solution, and the last two after it

_SOLUTION = np.dtype(
    [
        ("key", "i8"),
        ("nodes", NODE, (_MOST_NODES,)),
        ("ranges", "f4", (2, len(HOLDINGS))),  # by seat, at the root
        ("strategy", "f4", (_MOST_NODES, len(HOLDINGS))),
    ],
    align=True,
)
_WORKSPACE = np.dtype(
    [
        ("first_street", "i8"),
        ("abstractions", BET_ABSTRACTION, (2,)),  # for a search from the turn, and from the river
        ("key", "i8"),  # of the decision that was last asked about
        ("solution", "i8"),  # and where that is
        ("node", "i8"),
        ("stored", KNOWN_LINES),  # for the streets before the search
        ("translation", TRANSLATION),
        ("replay", REPLAY),
        ("table", TABLE),
        ("solutions", _SOLUTION, (2 * _KEPT,)),
    ],
    align=True,
)


def new_workspace(first_street: int) -> Record:
    workspace = new_record(_WORKSPACE)
    workspace["first_street"] = first_street
    for i, streets in enumerate([(_TURN_SIZES, _LATER_SIZES), (_RIVER_SIZES, _RIVER_SIZES)]):
        turn, river = ([BetSizes.of(sizes) for sizes in levels] for levels in streets)
        workspace["abstractions"][i] = bet_abstraction(
            [turn, turn, turn, river], True, _LEAST_BEHIND
        )
    return workspace


@kernel
def offer_searched(
    table: Table,
    pocket: Pocket,
    depths: NDArray[Any],
    nodes: NDArray[Any],
    probabilities: NDArray[np.uint8],
    workspace: Record,
    choices: Choices,
) -> None:
    if table.street < workspace.first_street or table.seats != 2:
        offer_stored(table, pocket, depths, nodes, probabilities, workspace.stored, choices)
        return
    key = decision_key(table, pocket.seat)
    if key != workspace.key:
        _search(table, pocket.seat, depths, nodes, probabilities, workspace)
        workspace.key = key
    solution = workspace.solutions[workspace.solution]
    node, holding = solution.nodes[workspace.node], HOLDING_INDEX[pocket.cards[0], pocket.cards[1]]
    children, total = range(node.first_child, node.first_child + node.children), 0.0
    for child in children:
        total += solution.strategy[child, holding]
    for child in children:
        offer(choices, solution.nodes[child].action, solution.strategy[child, holding] / total)


@kernel
def _search(
    table: Table,
    seat: int,
    depths: NDArray[Any],
    nodes: NDArray[Any],
    probabilities: NDArray[np.uint8],
    workspace: Record,
) -> None:
    """Find the solution and the node of the decision at hand."""
    replay, ranges = workspace.replay, np.empty((2, len(HOLDINGS)), np.float32)
    _follow_stored(table, seat, depths, nodes, probabilities, workspace, ranges)
    slot, number = _UNSOLVED, 0
    while True:
        is_past = reach_decision(replay)
        if replay.table.street < table.street and not is_past:
            deal_street(replay)
        line = np.full(int(is_past), _next_action(replay) if is_past else CALL_ACTION)
        first_slot = (replay.table.street - TURN) * _KEPT
        is_new_street = slot < first_slot
        if is_new_street or (is_past and _child(workspace, slot, number, line[0]) < 0):
            if slot != _UNSOLVED:
                _ranges_at(workspace.solutions[slot], number, ranges)
            slot = (
                first_slot if is_new_street else first_slot + 1 + (slot - first_slot) % (_KEPT - 1)
            )
            _solve(replay.table, seat, line, ranges, workspace, slot)
            number = 0
        if not is_past:
            break
        number = _child(workspace, slot, number, line[0])
        play_entry(replay)
    workspace.solution, workspace.node = slot, number


@inline_kernel
def _child(workspace: Record, slot: int, number: int, action: int) -> int:
    return child_by_action(workspace.solutions[slot].nodes[:], number, action)


@inline_kernel
def _next_action(replay: Replay) -> int:
    action = action_of(replay.table, next_entry(replay))
    return min(action, effective_all_in(replay.table)) if action > CALL_ACTION else action


@kernel
def _follow_stored(
    table: Table,
    seat: int,
    depths: NDArray[Any],
    nodes: NDArray[Any],
    probabilities: NDArray[np.uint8],
    workspace: Record,
    ranges: NDArray[np.float32],
) -> None:
    """Replay the streets before the search, and weigh each holding by Bayes' rule."""
    replay, translation = workspace.replay, workspace.translation
    streets = workspace.first_street
    board = sum_cards(table.board, board_size_on(streets))[1]
    buckets = np.zeros((RIVER, len(HOLDINGS)), np.int64)
    for holding in range(len(HOLDINGS)):
        first, second = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
        is_live = not board & HOLDING_MASKS[holding]
        ranges[0, holding] = ranges[1, holding] = is_live
        for street in range(streets if is_live else 0):
            buckets[street, holding] = bucket_of(street, first, second, table.board, 0.0)
    start_replay_of(replay, table)
    start_translation(translation, depths, table)
    while reach_decision(replay) and replay.table.street < streets:
        actor, street = replay.table.to_act, replay.table.street
        follow_decision(replay, translation, depths, nodes, seat)
        for holding in range(len(HOLDINGS)):
            likelihood = 0.0
            for i in range(translation.count):
                parent, child, share = translation.parents[i], translation.nodes[i], 1.0
                if parent != LOST and child != LOST:
                    share = share_of(probabilities, nodes[parent], buckets[street, holding], child)
                likelihood += translation.weights[i] * share
            ranges[actor, holding] *= likelihood


@kernel
def _ranges_at(solution: Record, number: int, ranges: NDArray[np.float32]) -> None:
    for holding in range(len(HOLDINGS)):
        ranges[0, holding] = solution.ranges[0, holding]
        ranges[1, holding] = solution.ranges[1, holding]
    while number > 0:
        parent = solution.nodes[number].parent
        for holding in range(len(HOLDINGS)):
            ranges[solution.nodes[parent].seat, holding] *= solution.strategy[number, holding]
        number = parent


@kernel
def _solve(
    root: Table,
    seat: int,
    line: NDArray[np.int64],
    ranges: NDArray[np.float32],
    workspace: Record,
    slot: int,
) -> None:
    """Fill a slot with the solution from `root`, unless it holds that already."""
    solution, tree = workspace.solutions[slot], np.empty(_MOST_NODES, NODE)
    abstraction = workspace.abstractions[root.street - TURN]
    count = grow_tree(root, abstraction, line[:0], workspace.table, tree)
    key = decision_key(root, seat)
    if len(line) and child_by_action(tree, 0, line[0]) < 0:
        count = grow_tree(root, abstraction, line, workspace.table, tree)
        key = subkey(key, line[0])
    if key == solution.key:
        return
    board = sum_cards(root.board, root.board_size)[1]
    for player in range(2):
        floor, most = _OWN_FLOOR if player == seat else _THEIR_FLOOR, 1e-30
        for holding in range(len(HOLDINGS)):
            most = max(most, ranges[player, holding])
        for holding in range(len(HOLDINGS)):
            is_live = not board & HOLDING_MASKS[holding]
            solution.ranges[player, holding] = max(ranges[player, holding] / most, floor) * is_live
    for number in range(count):
        solution.nodes[number] = tree[number]
    cards, iterations = root.board[: root.board_size], _ITERATIONS[root.street - TURN]
    solve_street(tree[:count], cards, solution.ranges[:], iterations, solution.strategy[:count])
    solution.key = key
