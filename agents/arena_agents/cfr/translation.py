"""Following a real hand through a stored strategy's tree, whatever the bets and stacks.

A bet between two of the tree's is taken for each with the pseudo-harmonic weights, and the agent
plays the mixture of the few likeliest nodes. So what it states is what it does, and no bet size
is on the soft side of a threshold.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.cfr.strategy import Strategy, layout_of
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.sizes import effective_all_in, pot_raise, raise_fraction, smaller_size_weight
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record
from arena_envs.solver.tree import child_by_action

LOST = -1  # in place of a node: the hand has gone where the tree does not
MOST_NODES = 4
_UNLIKELY = 0.01  # the weight left to a node at which the agent would not have done what it did
_LONGEST_SHOVE = 2.0  # times the tree's all-in, as shares of the pot; a deeper stack is not shoved

# The trees of all depths are in one array of these.
PLAYED_NODE = np.dtype(
    [
        ("action", "i8"),
        ("row", "i8"),  # of its first action's probability in bucket 0
        ("width", "i8"),  # from there to bucket 1
        ("fraction", "f4"),
        ("behind", "f4"),  # in pots, where a street opens; otherwise 0
        ("first_child", "i4"),
        ("children", "i1"),
        ("seat", "i1"),
        ("street", "i1"),
        ("all_in", "?"),
    ],
    align=True,
)
DEPTH = np.dtype([("big_blinds", "f8"), ("root", "i8"), ("stop", "i8")], align=True)

_ROOM = 2 * MOST_NODES
TRANSLATION = np.dtype(
    [
        ("depth", "i8"),
        ("street", "i8"),
        ("count", "i8"),
        ("nodes", "i4", (_ROOM,)),
        ("weights", "f8", (_ROOM,)),
        ("parents", "i4", (_ROOM,)),  # where the last action was taken, or LOST if in no tree
    ],
    align=True,
)


def played_form(strategies: Sequence[Strategy]) -> dict[str, NDArray[Any]]:
    """The arrays that the agent's parameters hold."""
    trees, depths = [], np.zeros(len(strategies), DEPTH)
    root = first_row = 0
    for number, (stack, big_blind, nodes, _) in enumerate(strategies):
        layout, tree = layout_of(nodes), np.zeros(len(nodes), PLAYED_NODE)
        for field in ("action", "fraction", "children", "seat", "street", "all_in"):
            tree[field] = nodes[field]
        tree["first_child"] = root + nodes["first_child"]
        tree["row"] = first_row + layout.starts[nodes["street"]] + layout.slots
        tree["width"] = layout.widths[nodes["street"]]
        opens = (nodes["street"] > nodes["street"][nodes["parent"]]) & (nodes["seat"] >= 0)
        tree["behind"] = np.where(opens, stack / nodes["pot"] - 0.5, 0)
        depths[number] = stack / big_blind, root, root + len(tree)
        trees.append(tree)
        root, first_row = root + len(tree), first_row + layout.rows
    probabilities = np.concatenate([each.probabilities for each in strategies])
    return {"depths": depths, "nodes": np.concatenate(trees), "probabilities": probabilities}


@inline_kernel
def start_translation(translation: Record, depths: NDArray[Any], table: Table) -> None:
    """Begin at the root of the tree whose stack is nearest."""
    big_blinds = min(table.starting_stacks[0], table.starting_stacks[1]) / table.big_blind
    nearest = 0
    for depth in range(1, len(depths)):
        if _ratio(depths[depth].big_blinds, big_blinds) < _ratio(
            depths[nearest].big_blinds, big_blinds
        ):
            nearest = depth
    translation.depth, translation.street, translation.count = nearest, 0, 1
    translation.nodes[0], translation.weights[0] = depths[nearest].root, 1.0


@inline_kernel
def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)


@kernel
def reach_street(
    translation: Record, depths: NDArray[Any], nodes: NDArray[Any], table: Table
) -> None:
    """Call before each decision. A lost hand is taken up again where as much is behind."""
    if table.street == translation.street:
        return
    translation.street, depth = table.street, depths[translation.depth]
    for i in range(translation.count):
        if translation.nodes[i] != LOST and is_at(nodes[translation.nodes[i]], table):
            continue
        behind = min(table.stacks[0], table.stacks[1]) / table.pot
        translation.nodes[i], least = LOST, math.inf
        for number in range(depth.root, depth.stop):
            node = nodes[number]
            opens_street = node.behind > 0 and node.street == table.street
            if opens_street and _ratio(node.behind, behind) < least:
                translation.nodes[i] = number
                least = _ratio(node.behind, behind)


@inline_kernel
def is_at(node: Record, table: Table) -> bool:
    """Whether a node is the decision at hand. It is ahead if a small raise passed for a call."""
    return bool(node.street == table.street and node.seat == (table.to_act != table.button))


@inline_kernel
def real_action(table: Table, child: Record) -> int:
    """What the action that leads to a node comes to at the real table."""
    if child.action == FOLD_ACTION and table.to_call:
        return FOLD_ACTION
    if child.action <= CALL_ACTION or not table.can_raise:
        return CALL_ACTION
    all_in = effective_all_in(table)
    if child.all_in and raise_fraction(table, all_in) <= _LONGEST_SHOVE * child.fraction:
        return all_in
    return min(pot_raise(table, child.fraction), all_in)


@kernel
def translate(
    translation: Record, nodes: NDArray[Any], table: Table, action: int, is_own: bool
) -> None:
    """Go on by a call or a raise, given the table just before it."""
    if action > CALL_ACTION:
        action = min(action, effective_all_in(table))
    for i in range(translation.count):
        number, was_offered = translation.nodes[i], action == CALL_ACTION
        translation.parents[i] = LOST
        if number == LOST:
            pass
        elif not is_at(nodes[number], table):
            translation.nodes[i] = number if action == CALL_ACTION else LOST
        elif action == CALL_ACTION:
            translation.parents[i] = number
            translation.nodes[i] = child_by_action(nodes, number, CALL_ACTION)
        else:
            was_offered = _translate_raise(translation, i, nodes, table, action, is_own)
        if is_own and not was_offered:
            translation.weights[i] *= _UNLIKELY
    _keep_likeliest(translation)


@inline_kernel
def _translate_raise(
    translation: Record, i: int, nodes: NDArray[Any], table: Table, action: int, is_own: bool
) -> bool:
    """Returns whether one of the node's raises comes to just this."""
    number, size = translation.nodes[i], raise_fraction(table, action)
    node = nodes[number]
    same = smaller = larger = LOST
    for child in range(node.first_child, node.first_child + node.children):
        fraction = nodes[child].fraction
        if nodes[child].action == FOLD_ACTION:
            continue
        if real_action(table, nodes[child]) == action and (
            same == LOST or abs(fraction - size) < abs(nodes[same].fraction - size)
        ):
            same = child
        if fraction <= size:
            smaller = child
        elif larger == LOST:
            larger = child
    translation.parents[i] = number
    if same != LOST:
        translation.nodes[i] = same
    elif larger == LOST:
        can_raise = smaller != LOST and nodes[smaller].action > CALL_ACTION
        translation.nodes[i] = smaller if can_raise else LOST
    elif smaller == LOST or is_own:
        translation.nodes[i] = larger
    else:
        share = smaller_size_weight(nodes[smaller].fraction, nodes[larger].fraction, size)
        added = translation.count
        translation.nodes[i], translation.nodes[added] = smaller, larger
        translation.parents[added] = number
        translation.weights[added] = translation.weights[i] * (1 - share)
        translation.weights[i] *= share
        translation.count += 1
    return same != LOST


@inline_kernel
def _keep_likeliest(translation: Record) -> None:
    weights = translation.weights
    while translation.count > MOST_NODES:
        least = last = translation.count - 1
        for i in range(last):
            least = i if weights[i] < weights[least] else least
        weights[least] = weights[last]
        translation.nodes[least] = translation.nodes[last]
        translation.parents[least] = translation.parents[last]
        translation.count = last
    total = 0.0
    for i in range(translation.count):
        total += weights[i]
    for i in range(translation.count):
        weights[i] /= total
