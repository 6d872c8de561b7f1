"""The decisions of one street on one runout, for all holdings at once.

The updates are those of discounted CFR (Brown and Sandholm, 2019), with exponents 1.5, 0 and 3.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.lanes import LANES, broadcast, is_zero, load, maximum, store
from arena_envs.solver.subgame import Subgame, Workspace

# A pass is told the number of its iteration, from 1. In place of that, it may change nothing and
# measure how a seat does against the rival's average strategy, playing:
BEST_RESPONSE, AVERAGE = -1, -2

_POSITIVE_EXPONENT = 1.5
_NEGATIVE_DISCOUNT = 0.5
_AVERAGE_EXPONENT = 3.0
_LEAST_REGRET = 1e-25  # taken off each time, since halving alone ends in slow subnormal numbers


@inline_kernel
def _matching(rows: NDArray[np.float32], start: int, width: int, actions: int) -> tuple[Any, Any]:
    """An action's probability is its positive part plus the first of these, times the second."""
    total = zero = broadcast(0.0)
    for action in range(actions):
        total += maximum(load(rows, start + action * width), zero)
    floor = is_zero(total)
    return floor, broadcast(1.0) / (total + floor * broadcast(actions))


@kernel
def spread_reach(game: Subgame, work: Workspace, runout: int, seat: int, iteration: int) -> None:
    """Carry a seat's reach down a street, and add the strategy that it plays to its average."""
    nodes, sums, reach, stride = game.nodes, game.sums, work.reach, work.stride
    street, width = game.runouts[runout].street, game.widths[seat]
    learns = iteration > 0
    rows = game.regrets if learns else sums
    weight = broadcast(float(iteration) ** _AVERAGE_EXPONENT)
    # A holding that stays away from a node still learns what to do there. This fades.
    least_weight = broadcast(iteration)
    zero = broadcast(0.0)
    for number in range(len(nodes)):
        node = nodes[number]
        if node.seat != seat or node.street != street:
            continue
        start = game.runout_starts[runout] + game.node_starts[number]
        source, target = game.reach_rows[seat, number] * stride, node.first_child * stride
        actions = node.children
        for column in range(0, width, LANES):
            floor, scale = _matching(rows, start + column, width, actions)
            reached = load(reach, source + column)
            share = weight * reached + least_weight
            for action in range(actions):
                at = start + action * width + column
                probability = (maximum(load(rows, at), zero) + floor) * scale
                store(reach, target + action * stride + column, reached * probability)
                if learns:
                    store(sums, at, load(sums, at) + share * probability)


@kernel
def gather_values(game: Subgame, work: Workspace, runout: int, seat: int, iteration: int) -> None:
    """Carry a seat's values up a street, and update its regrets."""
    nodes, values, stride = game.nodes, work.values, work.stride
    street, width = game.runouts[runout].street, game.widths[seat]
    learns = iteration > 0
    rows = game.regrets if learns else game.sums
    power = float(max(iteration - 1, 0)) ** _POSITIVE_EXPONENT
    discount = broadcast(_NEGATIVE_DISCOUNT)
    extra_if_positive = broadcast(power / (power + 1) - _NEGATIVE_DISCOUNT)
    zero, least = broadcast(0.0), broadcast(_LEAST_REGRET)
    for number in range(len(nodes) - 1, -1, -1):
        node = nodes[number]
        if node.seat < 0 or node.street != street:
            continue
        source, target, actions = node.first_child * stride, number * stride, node.children
        if node.seat != seat or iteration == BEST_RESPONSE:
            chooses = node.seat == seat
            for column in range(0, width, LANES):
                value = load(values, source + column)
                for action in range(1, actions):
                    other = load(values, source + action * stride + column)
                    value = maximum(value, other) if chooses else value + other
                store(values, target + column, value)
            continue
        start = game.runout_starts[runout] + game.node_starts[number]
        for column in range(0, width, LANES):
            floor, scale = _matching(rows, start + column, width, actions)
            value = zero
            for action in range(actions):
                share = maximum(load(rows, start + action * width + column), zero) + floor
                value += share * scale * load(values, source + action * stride + column)
            store(values, target + column, value)
            if learns:
                for action in range(actions):
                    at = start + action * width + column
                    regret = load(rows, at)
                    kept = regret * discount + maximum(regret, zero) * extra_if_positive
                    gain = load(values, source + action * stride + column) - value
                    store(rows, at, kept + gain - least)


@kernel
def write_average(game: Subgame, runout: int, number: int, strategy: NDArray[np.float32]) -> None:
    """Fill strategy[action, holding] at a decision, for the holdings that have a strategy."""
    node = game.nodes[number]
    start, width = game.runout_starts[runout] + game.node_starts[number], game.widths[node.seat]
    for entry in game.live[runout, node.seat, : game.live_counts[runout, node.seat]]:
        total = 0.0
        for action in range(node.children):
            total += game.sums[start + action * width + entry.column]
        holding = game.holdings[node.seat, entry.column]
        for action in range(node.children):
            share = game.sums[start + action * width + entry.column]
            strategy[action, holding] = share / total if total > 0 else 1 / node.children
