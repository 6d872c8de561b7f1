"""A heads-up betting tree, built once by the engine's rules and kept as one flat array.

It holds no cards: where a node's street is later than its parent's, cards were dealt in between.
A node's children are neighbours and come after it, in the order fold, call, raises by size.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.betting import apply_action, clear_table, next_street
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, NOBODY, PREFLOP, RIVER
from arena_envs.engine.sizes import (
    BET_SIZES,
    MASKED,
    MAX_FRACTIONS,
    BetSizes,
    effective_all_in,
    raise_fraction,
    write_menu,
)
from arena_envs.engine.state import TABLE, Table, copy_state
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record

Nodes: TypeAlias = NDArray[Any]

# In place of a seat to act. A showdown before the river is an all-in, with cards to come.
FOLDED, SHOWDOWN = -1, -2

NODE = np.dtype(
    [
        ("action", "i8"),  # the code of the action that led here
        ("committed", "i8", (2,)),  # by seat, in the whole hand
        ("pot", "i8"),
        ("fraction", "f4"),  # that action's raise, as a share of the pot after calling; else 0
        ("parent", "i4"),
        ("first_child", "i4"),
        ("children", "i1"),
        ("seat", "i1"),
        ("street", "i1"),
        ("raises", "i1"),  # bets and raises on this street so far
        ("all_in", "?"),  # whether that action put a player all-in
    ],
    align=True,
)

RAISE_LEVELS = 4
BET_ABSTRACTION = np.dtype(
    [
        ("sizes", BET_SIZES, (4, RAISE_LEVELS)),  # by street and raises so far; the last repeats
        ("limps", "?"),  # whether the small blind may open by calling
        ("least_behind", "f8"),  # in pots; a raise that would leave less is dropped for all-in
    ],
    align=True,
)
_MOST_ACTIONS = MAX_FRACTIONS + 4
_LONGEST_LINE = 512


def bet_abstraction(
    by_street: Sequence[Sequence[BetSizes]], limps: bool = True, least_behind: float = 0.0
) -> Record:
    """Each street lists the sizes of its first bet, of a raise, and so on. The last repeat."""
    abstraction = new_record(BET_ABSTRACTION)
    for street, levels in enumerate(by_street):
        for level in range(RAISE_LEVELS):
            abstraction["sizes"][street, level] = levels[min(level, len(levels) - 1)].sizes_record()
    abstraction["limps"] = limps
    abstraction["least_behind"] = least_behind
    return abstraction


def betting_tree(root: Table, abstraction: Record, most_nodes: int) -> Nodes | None:
    """The tree below a heads-up table at which someone is to act; None if it is larger."""
    nodes = np.zeros(most_nodes, NODE)
    count = grow_tree(root, abstraction, np.empty(0, np.int64), new_record(TABLE), nodes)
    return nodes[:count].copy() if count else None


@kernel
def grow_tree(
    root: Table, abstraction: Record, line: NDArray[np.int64], table: Table, nodes: Nodes
) -> int:
    """Fill `nodes`, and return how many there are, or 0 if they do not fit.

    The actions of `line` are in the tree, one after another from the root, whatever their sizes.
    `table` is worked on.
    """
    path, actions = np.empty(_LONGEST_LINE, np.int64), np.empty(_MOST_ACTIONS, np.int64)
    _describe(nodes[0], root)
    nodes[0].parent, nodes[0].action, nodes[0].raises = -1, CALL_ACTION, 0
    nodes[0].fraction, nodes[0].all_in = 0.0, False
    count, number, on_line, line_step = 1, 0, 0, 0
    while number < count:
        node = nodes[number]
        node.first_child, node.children = count, 0
        if node.seat >= 0:
            if not _go_to(nodes, number, root, table, path):
                return 0
            follows_line = number == on_line and line_step < len(line)
            wanted = line[line_step] if follows_line else MASKED
            node.children = _list_actions(table, abstraction, node.raises, wanted, actions)
            if count + node.children > len(nodes):
                return 0
            for action in actions[: node.children]:
                _go_to(nodes, number, root, table, path)
                _add_child(nodes[count], number, node, table, action)
                if action == wanted:
                    on_line, line_step = count, line_step + 1
                count += 1
        number += 1
    return count


@inline_kernel
def child_by_action(nodes: Nodes, number: int, action: int) -> int:
    """The child that an action leads to, or -1."""
    node = nodes[number]
    for child in range(node.first_child, node.first_child + node.children):
        if nodes[child].action == action:
            return child
    return -1


@kernel
def _step(table: Table, action: int) -> None:
    apply_action(table, action)
    both_can_bet = table.with_chips == 0b11
    if table.to_act == NOBODY and table.street < RIVER and both_can_bet:
        next_street(table)


@kernel
def _go_to(nodes: Nodes, number: int, root: Table, table: Table, path: NDArray[np.int64]) -> bool:
    """Bring `table` to a node. False if the way there is too long."""
    depth = 0
    while number > 0:
        if depth == len(path):
            return False
        path[depth] = nodes[number].action
        number, depth = nodes[number].parent, depth + 1
    copy_state(root, table)
    table.history_size = 0
    for i in range(depth - 1, -1, -1):
        _step(table, path[i])
    return True


@kernel
def _list_actions(
    table: Table, abstraction: Record, raises: int, wanted: int, actions: NDArray[np.int64]
) -> int:
    sizes = abstraction.sizes[table.street, min(raises, RAISE_LEVELS - 1)]
    write_menu(table, sizes, actions)
    is_limp = table.street == PREFLOP and raises == 0 and table.to_call > 0 and table.can_raise
    all_in = effective_all_in(table)
    count = 0
    for i in range(2 + sizes.count + sizes.all_in):
        action = actions[i]
        if action > CALL_ACTION:
            called_pot = table.pot + table.to_call + 2 * (action - table.top_bet)
            if all_in - action <= abstraction.least_behind * called_pot:
                action = all_in
        is_barred = action == CALL_ACTION and is_limp and not abstraction.limps
        if action != MASKED and not is_barred:
            count = _insert(actions, count, action)
    return count if wanted == MASKED else _insert(actions, count, wanted)


@inline_kernel
def _insert(actions: NDArray[np.int64], count: int, action: int) -> int:
    """Add an action to the first `count`, which are in order, unless it is among them."""
    at = 0
    while at < count and actions[at] < action:
        at += 1
    if at < count and actions[at] == action:
        return count
    for i in range(count, at, -1):
        actions[i] = actions[i - 1]
    actions[at] = action
    return count + 1


@kernel
def _add_child(child: Record, number: int, parent: Record, table: Table, action: int) -> None:
    is_raise = action > CALL_ACTION
    child.parent, child.action = number, action
    child.fraction = raise_fraction(table, action) if is_raise else 0.0
    child.all_in = is_raise and action >= effective_all_in(table)
    _step(table, action)
    _describe(child, table)
    child.raises = min(parent.raises + is_raise, 100) if child.street == parent.street else 0
    if action == FOLD_ACTION:
        child.seat = FOLDED


@inline_kernel
def _describe(node: Record, table: Table) -> None:
    node.committed[0], node.committed[1] = table.committed[0], table.committed[1]
    node.pot, node.street = table.pot, table.street
    node.seat = SHOWDOWN if table.to_act == NOBODY else table.to_act


@kernel
def set_spot(table: Table, street: int, pot: int, stack: int) -> None:
    """Begin the flop, turn or river: the pot is nobody's, and seat 0 is first to act."""
    table.starting_stacks[0] = table.starting_stacks[1] = stack
    clear_table(table, 2, 1, 1)
    table.pot = table.dead_money = pot
    table.street = street - 1
    next_street(table)
