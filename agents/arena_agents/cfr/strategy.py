"""A stored strategy: a betting tree, and each action's probability in each bucket."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_agents._loading.saved import load_agent, save_agent
from arena_agents.cfr.buckets import BUCKETS
from arena_envs.engine.codes import RIVER
from arena_envs.errors import InputError
from arena_envs.solver.tree import NODE, SHOWDOWN, Nodes

MAX_ACTIONS_A_NODE = 8  # with four translations of a hand, the engine's 32 offers
MAX_PROBABILITIES = 200_000_000
_STORED = ("action", "pot", "fraction", "children", "seat", "street", "all_in")


class Strategy(NamedTuple):
    stack: int  # the effective stack, in the tree's chips
    big_blind: int
    nodes: Nodes
    probabilities: NDArray[np.uint8]  # in the order of `Layout`, and in proportion


class Layout(NamedTuple):
    """An action's row is `starts[street] + bucket * widths[street] + slots[node]`, and on.

    All of a bucket's rows are together, as a hand reads only four buckets.
    """

    slots: NDArray[np.int64]
    starts: NDArray[np.int64]
    widths: NDArray[np.int64]
    rows: int


def layout_of(nodes: Nodes) -> Layout:
    slots, widths = np.zeros(len(nodes), np.int64), np.zeros(len(BUCKETS), np.int64)
    for street in range(len(BUCKETS)):
        actions = nodes["children"] * (nodes["street"] == street).astype(np.int64)
        slots += np.where(actions, actions.cumsum() - actions, 0)
        widths[street] = actions.sum()
    sizes = widths * BUCKETS
    return Layout(slots, sizes.cumsum() - sizes, widths, int(sizes.sum()))


def save_strategies(path: Path, strategies: Sequence[Strategy]) -> None:
    """One for each depth of stack."""
    arrays: dict[str, Any] = {}
    for number, strategy in enumerate(strategies):
        arrays |= {f"{field}_{number}": strategy.nodes[field] for field in _STORED}
        arrays[f"probabilities_{number}"] = strategy.probabilities
    depths = [[each.stack, each.big_blind] for each in strategies]
    save_agent(path, "cfr", {"depths": depths}, arrays)


def load_strategies(path: Path) -> list[Strategy]:
    settings, arrays = load_agent(path, "cfr")
    try:
        strategies = [
            Strategy(int(stack), int(big_blind), _nodes(arrays, i), arrays[f"probabilities_{i}"])
            for i, (stack, big_blind) in enumerate(settings["depths"])
        ]
    except (KeyError, TypeError, ValueError):
        strategies = []
    if not strategies or not all(map(_is_sound, strategies)):
        raise InputError(f"{path} is damaged: it does not hold a strategy that cfr can play")
    return strategies


def _nodes(arrays: dict[str, NDArray[Any]], number: int) -> Nodes:
    """The tree is in breadth-first order, so the numbers of children give its shape."""
    nodes = np.zeros(len(arrays[f"seat_{number}"]), NODE)
    for field in _STORED:
        nodes[field] = arrays[f"{field}_{number}"]
    children = nodes["children"].astype(np.int64)
    nodes["first_child"] = 1 + children.cumsum() - children
    nodes["parent"] = np.append(-1, np.repeat(np.arange(len(nodes)), children))
    return nodes


def _is_sound(strategy: Strategy) -> bool:
    """Kernels check no bounds, so every shape and index is checked here."""
    nodes, probabilities = strategy.nodes, strategy.probabilities
    return bool(
        min(strategy.stack, strategy.big_blind, nodes["pot"].min()) > 0
        and np.isin(nodes["street"], range(RIVER + 1)).all()
        and np.isin(nodes["seat"], range(SHOWDOWN, 2)).all()
        and ((nodes["children"] > 0) == (nodes["seat"] >= 0)).all()
        and nodes["children"].max() <= MAX_ACTIONS_A_NODE
        and probabilities.dtype == np.uint8
        and probabilities.shape == (layout_of(nodes).rows,)
    )
