"""Playing by the stored strategy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.cfr.buckets import bucket_of
from arena_agents.cfr.translation import (
    LOST,
    TRANSLATION,
    is_at,
    reach_street,
    real_action,
    start_translation,
    translate,
)
from arena_envs.agent.choices import offer
from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, RIVER
from arena_envs.engine.replay import (
    REPLAY,
    Replay,
    action_of,
    next_entry,
    play_entry,
    reach_decision,
    start_replay_of,
)
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.errors import InputError
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record

# Where the tree has run out the pot is large, and both ranges strong: a hand's strength to this
# power stands for its equity.
_STRONG_RANGE = 4

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# Translations by the hash of their betting, since the same few lines are played again and again.
_SLOT_BITS = 9
_SLOT = np.dtype([("key", "i8"), ("translation", TRANSLATION)], align=True)
KNOWN_LINES = np.dtype([("slots", _SLOT, (1 << _SLOT_BITS,))], align=True)

_new_replay = local_record(REPLAY)


@inline_kernel
def _betting_key(table: Table, seat: int) -> Any:
    """A hash of the stacks and bets at a heads-up table, and of who is asked."""
    key = np.uint64(1 + 2 * table.big_blind + (seat == table.button)) * _MULTIPLIER
    for stack in (table.starting_stacks[seat], table.starting_stacks[1 - seat]):
        key = (key + np.uint64(stack)) * _MULTIPLIER
    for i in range(table.history_size):
        key = (key + np.uint64(16 * table.history[i].amount + table.history[i].kind)) * _MULTIPLIER
    return key


@inline_kernel
def decision_key(table: Table, seat: int) -> int:
    """A hash of all that is public."""
    key = (_betting_key(table, seat) + np.uint64(seat)) * _MULTIPLIER
    for i in range(table.board_size):
        key = (key + np.uint64(table.board[i])) * _MULTIPLIER
    return int(np.int64(key))


@inline_kernel
def share_of(probabilities: NDArray[np.uint8], node: Record, bucket: int, child: int) -> float:
    """The probability of the action that leads from a node to one of its children."""
    row, total = node.row + bucket * node.width, 0
    for i in range(node.children):
        total += probabilities[row + i]
    return float(
        probabilities[row + child - node.first_child] / total if total else 1 / node.children
    )


@inline_kernel
def follow_decision(
    replay: Replay, translation: Record, depths: NDArray[Any], nodes: NDArray[Any], own_seat: int
) -> None:
    """Play the decision that a replay has reached, on its table and in the tree."""
    table, entry = replay.table, next_entry(replay)
    reach_street(translation, depths, nodes, table)
    translate(translation, nodes, table, action_of(table, entry), entry.seat == own_seat)
    play_entry(replay)


@kernel
def offer_stored(
    table: Table,
    pocket: Pocket,
    depths: NDArray[Any],
    nodes: NDArray[Any],
    probabilities: NDArray[np.uint8],
    known: Record,
    choices: Choices,
) -> None:
    if table.seats != 2:
        raise InputError("cfr plays heads-up only, and this table has more than two seats")
    hashed = _betting_key(table, pocket.seat)
    key, slot = np.int64(hashed), known.slots[hashed >> np.uint64(64 - _SLOT_BITS)]
    translation = slot.translation
    if key != slot.key:
        replay = _new_replay()
        start_replay_of(replay, table)
        start_translation(translation, depths, table)
        while reach_decision(replay):
            follow_decision(replay, translation, depths, nodes, pocket.seat)
        reach_street(translation, depths, nodes, table)
        slot.key = key
    river_strength = strength(table, pocket) if table.street == RIVER else 0.0
    bucket = bucket_of(table.street, pocket.cards[0], pocket.cards[1], table.board, river_strength)
    for i in range(translation.count):
        number, weight = translation.nodes[i], translation.weights[i]
        if number == LOST:
            price = table.to_call / (table.pot + table.to_call)
            folds = strength(table, pocket) ** _STRONG_RANGE < price
            offer(choices, FOLD_ACTION if folds else CALL_ACTION, weight)
        elif not is_at(nodes[number], table):
            offer(choices, CALL_ACTION, weight)
        else:
            node = nodes[number]
            for child in range(node.first_child, node.first_child + node.children):
                share = share_of(probabilities, node, bucket, child)
                offer(choices, real_action(table, nodes[child]), weight * share)
