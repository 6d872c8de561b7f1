"""Monte Carlo CFR with external sampling (Lanctot, Waugh, Zinkevich and Bowling, 2009).

Later iterations weigh more, as in Linear CFR, and hopeless actions are mostly skipped, as in
Pluribus (Brown and Sandholm, 2019). Threads share the tables without locks: a lost update is only
a little more noise.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_agents.cfr.buckets import bucket_of
from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.cards.strength import strength_of
from arena_envs.engine.codes import RIVER
from arena_envs.engine.dealer import deal_cards
from arena_envs.engine.state import MAX_CHOICES, Game
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import hand_key, uniform

REGRET, AVERAGE = range(2)
LOSES, TIES, WINS = range(3)

_ITERATIONS_A_WEIGHT = 100_000
# The opponent errs this often at first, so that lines which nobody would choose get an answer too.
_EXPLORATION = 0.1
_MOST_EXPLORATION = 0.05
_HOPELESS_POTS = 150.0  # a regret below minus this many pots
_PRUNED_SHARE = 0.95

# A node as the iterations read it. It is small, so that the tree stays in the processor's cache.
STEP = np.dtype(
    [
        ("first_child", "i4"),
        ("slot", "i4"),
        ("pot", "f4"),  # in big blinds
        ("children", "i1"),
        ("seat", "i1"),
        ("street", "i1"),
    ],
    align=True,
)
_VISIT = np.dtype(
    [("node", "i4"), ("first", "i4"), ("count", "i4"), ("probability", "f4"), ("value", "f4")]
)


class Tables(NamedTuple):
    steps: NDArray[Any]
    payoffs: NDArray[np.float32]  # in big blinds, by node, seat and how its cards compare
    starts: NDArray[np.int64]  # the first row of each street
    widths: NDArray[np.int64]  # the rows of one bucket, by street
    sums: NDArray[np.float32]  # a row for each action in each bucket: REGRET and AVERAGE


def total_weight(iterations: int) -> float:
    return iterations + iterations**2 / (2 * _ITERATIONS_A_WEIGHT)


@inline_kernel
def _match_regrets(sums: NDArray[np.float32], row: int, count: int, out: NDArray[Any]) -> None:
    total = np.float32(0)
    for i in range(count):
        out[i] = max(sums[np.uint64(row + i), REGRET], np.float32(0))
        total += out[i]
    for i in range(count):
        out[i] = out[i] / total if total > 0 else 1 / count


@inline_kernel
def _look_at_cards(game: Game, tables: Tables, rows: NDArray[np.int64]) -> int:
    """Fill each seat's first row on each street. Returns how seat 0's cards compare."""
    key, mask = sum_cards(game.runout, 5)
    lead = 0
    for seat in range(2):
        first, second = game.pockets[seat].cards[0], game.pockets[seat].cards[1]
        lead = value_with(key, mask, first, second) - lead
        strength = strength_of(first, second, game.runout, 5) if tables.widths[RIVER] else 0.0
        for street in range(4):
            if tables.widths[street]:
                bucket = bucket_of(street, first, second, game.runout, strength)
                rows[seat, street] = tables.starts[street] + bucket * tables.widths[street]
    return TIES if lead == 0 else LOSES if lead > 0 else WINS


@kernel
def iterate(tables: Tables, game: Game, seed: int, first: int, stop: int) -> float:
    """Deal iterations `first` up to `stop`, each for both seats. Returns the button's total."""
    visits = np.empty(len(tables.steps), _VISIT)
    rows, strategy = np.zeros((2, 4), np.int64), np.empty(MAX_CHOICES, np.float32)
    won = 0.0
    for iteration in range(first, stop):
        deal_cards(game, 2, hand_key(seed, 0, iteration))
        outcome = _look_at_cards(game, tables, rows)
        weight = 1 + iteration / _ITERATIONS_A_WEIGHT
        for seat in range(2):
            count = _sample_tree(tables, rows, seat, weight, game, strategy, visits)
            own_outcome = outcome if seat == 0 else WINS - outcome
            _update_regrets(tables, rows, seat, own_outcome, weight, visits, count)
            won += visits[0].value * (0.5 if seat == 0 else -0.5)
    return won


@inline_kernel
def _sample_tree(
    tables: Tables,
    rows: NDArray[np.int64],
    seat: int,
    weight: float,
    game: Game,
    strategy: NDArray[np.float32],
    visits: NDArray[Any],
) -> int:
    """List the nodes that `seat` meets by trying each action against sampled replies."""
    steps, sums, stream = tables.steps, tables.sums, game.streams[seat]
    exploration = min(_MOST_EXPLORATION, _EXPLORATION / math.sqrt(weight))
    prunes = uniform(stream) < _PRUNED_SHARE
    visits[0].node, number, count = 0, 0, 1
    while number < count:
        visit = visits[np.uint64(number)]
        step = steps[np.uint64(visit.node)]
        visit.first, number = count, number + 1
        if step.seat >= 0:
            row = rows[step.seat, step.street] + step.slot
            _match_regrets(sums, row, step.children, strategy)
            if step.seat == seat:
                least = -_HOPELESS_POTS * step.pot * weight if prunes else -np.inf
                for i in range(step.children):
                    ends_hand = steps[np.uint64(step.first_child + i)].seat < 0
                    if strategy[i] > 0 or ends_hand or sums[np.uint64(row + i), REGRET] > least:
                        visits[np.uint64(count)].node = step.first_child + i
                        visits[np.uint64(count)].probability = strategy[i]
                        count += 1
            else:
                dice, chosen = uniform(stream), 0
                for i in range(step.children):
                    sums[np.uint64(row + i), AVERAGE] += weight * weight * strategy[i]
                    dice -= (1 - exploration) * strategy[i] + exploration / step.children
                    chosen += dice >= 0
                visits[np.uint64(count)].node = step.first_child + min(chosen, step.children - 1)
                visits[np.uint64(count)].probability = 1.0
                count += 1
        visit.count = count - visit.first
    return count


@inline_kernel
def _update_regrets(
    tables: Tables,
    rows: NDArray[np.int64],
    seat: int,
    outcome: int,
    weight: float,
    visits: NDArray[Any],
    count: int,
) -> None:
    """Work back from the ends of the hand, so that each visit's children have their values."""
    for number in range(count - 1, -1, -1):
        visit = visits[np.uint64(number)]
        step = tables.steps[np.uint64(visit.node)]
        if step.seat < 0:
            visit.value = tables.payoffs[np.uint64(visit.node), seat, outcome]
            continue
        value = np.float32(0)
        for i in range(visit.first, visit.first + visit.count):
            value += visits[np.uint64(i)].probability * visits[np.uint64(i)].value
        visit.value = value
        if step.seat == seat:
            row = rows[seat, step.street] + step.slot - step.first_child
            for i in range(visit.first, visit.first + visit.count):
                child = visits[np.uint64(i)]
                tables.sums[np.uint64(row + child.node), REGRET] += weight * (child.value - value)
