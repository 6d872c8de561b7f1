"""Reading the average strategy, which is the one that nears an equilibrium."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS
from arena_envs.cards.isomorphism import RENAMINGS
from arena_envs.engine.codes import BOARD_SIZES
from arena_envs.jit.kernels import kernel
from arena_envs.jit.lanes import Floats
from arena_envs.solver.runouts import ROOT, Runouts
from arena_envs.solver.subgame import Subgame


def average_strategy(game: Subgame, number: int, board: Sequence[int]) -> Floats:
    """[action, holding] at a decision, on any board of its street."""
    runout, renaming = _stand_in(game.runouts, board)
    strategy = np.empty((game.nodes[number]["children"], len(HOLDINGS)), np.float32)
    write_average(game, runout, number, strategy)
    first, second = renaming[HOLDINGS].T
    return strategy[:, HOLDING_INDEX[first, second]]


@kernel
def write_average(game: Subgame, runout: int, number: int, strategy: Floats) -> None:
    """Fill strategy[action, holding] at a decision. It is uniform for holdings that have none."""
    node = game.nodes[number]
    start, width = game.runout_starts[runout] + game.node_starts[number], game.widths[node.seat]
    strategy[:] = 1 / node.children
    for entry in game.live[runout, node.seat, : game.live_counts[runout, node.seat]]:
        total = 0.0
        for action in range(node.children):
            total += game.sums[start + action * width + entry.column]
        if total > 0:
            holding = game.holdings[node.seat, entry.column]
            for action in range(node.children):
                strategy[action, holding] = game.sums[start + action * width + entry.column] / total


def _stand_in(runouts: Runouts, board: Sequence[int]) -> tuple[int, NDArray[np.int8]]:
    """The runout that stands for a board, and the renaming of the cards that leads there."""
    number, renaming = ROOT, RENAMINGS[0]
    for position in range(BOARD_SIZES[runouts[ROOT]["street"]], len(board)):
        runout = runouts[number]
        first = runout["first_child"]
        dealt = runouts["board"][first : first + runout["children"], position].tolist()
        allowed = [row for i, row in enumerate(RENAMINGS) if runout["symmetries"] >> i & 1]
        card = renaming[board[position]]
        further = next(row for row in allowed if row[card] in dealt)
        number, renaming = first + dealt.index(further[card]), further[renaming]
    return int(number), renaming
