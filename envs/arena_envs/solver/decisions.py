"""The decisions of one street on one runout, for all holdings at once.

The updates are those of discounted CFR (Brown and Sandholm, 2019), with exponents 1.5, 0 and 3.
"""

from typing import Any, NamedTuple

from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.lanes import LANES, Floats, broadcast, is_zero, load, maximum, store
from arena_envs.solver.subgame import Subgame, Workspace

# A pass is told the number of its iteration, from 1. With this in its place it changes nothing,
# and values the best response to the rival's average strategy.
BEST_RESPONSE = -1

_POSITIVE_EXPONENT = 1.5
_NEGATIVE_DISCOUNT = 0.5
_AVERAGE_EXPONENT = 3.0
_LEAST_REGRET = 1e-25  # taken off each time, since halving alone ends in slow subnormal numbers


class _Place(NamedTuple):
    """Where a decision's rows begin, and how far apart they are."""

    start: int  # its regrets, or its sums
    width: int
    own: int  # in a workspace
    children: int
    stride: int


@inline_kernel
def _matching(rows: Floats, start: int, width: int, actions: int) -> tuple[Any, Any]:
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
    rows = sums if iteration == BEST_RESPONSE else game.regrets
    for number in range(len(nodes)):
        node = nodes[number]
        if node.seat != seat or node.street != street:
            continue
        start = game.runout_starts[runout] + game.node_starts[number]
        own = game.reach_rows[seat, number] * stride
        place = _Place(start, width, own, node.first_child * stride, stride)
        # A constant number of actions unrolls the loops.
        if node.children == 2:
            _spread(rows, sums, reach, place, 2, iteration)
        elif node.children == 3:
            _spread(rows, sums, reach, place, 3, iteration)
        else:
            _spread(rows, sums, reach, place, node.children, iteration)


@kernel
def gather_values(game: Subgame, work: Workspace, runout: int, seat: int, iteration: int) -> None:
    """Carry a seat's values up a street, and update its regrets."""
    nodes, values, stride = game.nodes, work.values, work.stride
    street, width = game.runouts[runout].street, game.widths[seat]
    regrets = game.regrets
    for number in range(len(nodes) - 1, -1, -1):
        node = nodes[number]
        if node.seat < 0 or node.street != street:
            continue
        start = game.runout_starts[runout] + game.node_starts[number]
        place = _Place(start, width, number * stride, node.first_child * stride, stride)
        if node.seat != seat or iteration == BEST_RESPONSE:
            _combine(values, place, node.children, node.seat == seat)
        elif node.children == 2:
            _play(regrets, values, place, 2, iteration)
        elif node.children == 3:
            _play(regrets, values, place, 3, iteration)
        else:
            _play(regrets, values, place, node.children, iteration)


@inline_kernel
def _spread(
    rows: Floats, sums: Floats, reach: Floats, place: _Place, actions: int, iteration: int
) -> None:
    start, width, own, children, stride = place
    weight, zero = broadcast(float(iteration) ** _AVERAGE_EXPONENT), broadcast(0.0)
    # A holding that stays away from a node still learns what to do there. This weight fades.
    least_weight = broadcast(iteration)
    for column in range(0, width, LANES):
        floor, scale = _matching(rows, start + column, width, actions)
        reached = load(reach, own + column)
        share = weight * reached + least_weight
        for action in range(actions):
            at = start + action * width + column
            probability = (maximum(load(rows, at), zero) + floor) * scale
            store(reach, children + action * stride + column, reached * probability)
            if iteration != BEST_RESPONSE:
                store(sums, at, load(sums, at) + share * probability)


@inline_kernel
def _combine(values: Floats, place: _Place, actions: int, takes_best: bool) -> None:
    """The best of the children's values, or their sum: the rival's choice is in its reach."""
    _, width, own, children, stride = place
    for column in range(0, width, LANES):
        value = load(values, children + column)
        for action in range(1, actions):
            other = load(values, children + action * stride + column)
            value = maximum(value, other) if takes_best else value + other
        store(values, own + column, value)


@inline_kernel
def _play(regrets: Floats, values: Floats, place: _Place, actions: int, iteration: int) -> None:
    start, width, own, children, stride = place
    power = float(iteration - 1) ** _POSITIVE_EXPONENT
    discount = broadcast(_NEGATIVE_DISCOUNT)
    extra_if_positive = broadcast(power / (power + 1) - _NEGATIVE_DISCOUNT)
    zero, least = broadcast(0.0), broadcast(_LEAST_REGRET)
    for column in range(0, width, LANES):
        floor, scale = _matching(regrets, start + column, width, actions)
        value = zero
        for action in range(actions):
            share = maximum(load(regrets, start + action * width + column), zero) + floor
            value += share * scale * load(values, children + action * stride + column)
        store(values, own + column, value)
        for action in range(actions):
            at = start + action * width + column
            regret = load(regrets, at)
            kept = regret * discount + maximum(regret, zero) * extra_if_positive
            gain = load(values, children + action * stride + column) - value
            store(regrets, at, kept + gain - least)
