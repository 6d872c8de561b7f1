"""Solving the rest of a hand from compiled code, as an agent does while it plays.

The kernels share nothing between calls, and the same arguments give the same strategy.
"""

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.kernels import kernel
from arena_envs.solver.average import write_average
from arena_envs.solver.passes import iterate_alone, new_dealt
from arena_envs.solver.runouts import ROOT, list_runouts, symmetries_of
from arena_envs.solver.subgame import new_subgame, new_workspace
from arena_envs.solver.tree import Nodes


@kernel
def solve_street(
    nodes: Nodes,
    board: NDArray[np.int8],
    weights: NDArray[np.float32],
    iterations: int,
    strategy: NDArray[np.float32],
) -> None:
    """Solve to the end of the hand, and give the average strategy on the root's street.

    `board` is exactly the cards so far, and `weights` [seat, holding] the ranges at the root.
    strategy[child, holding] becomes the probability of the action that leads to `child`, for a
    holding of no weight too. It is uniform for a holding that the board blocks, and the rows of
    the root and of later streets' actions are left as they are.
    """
    runouts = list_runouts(board, symmetries_of(board, weights))
    game = new_subgame(nodes, runouts, weights, np.ones(weights.shape, np.bool_))
    work, dealt = new_workspace(game), new_dealt(game)
    for iteration in range(1, iterations + 1):
        iterate_alone(game, work, dealt, iteration)
    for number in range(len(nodes)):
        node = nodes[number]
        if node.seat >= 0 and node.street == nodes[0].street:
            actions = strategy[node.first_child : node.first_child + node.children]
            write_average(game, ROOT, number, actions)
