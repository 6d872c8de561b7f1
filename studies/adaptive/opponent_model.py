"""How near active-sensing's model of an opponent comes to that opponent's true table."""

import numpy as np
from numpy.typing import NDArray

from arena_agents import active_sensing, conservative
from arena_agents._parts.coarse import LEVELS
from arena_agents._parts.notebook import find_notes
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import advance, teach_agents
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel

# With free folds and stacks that never run out, it does just what its tactics say.
_OPPONENT = conservative.Parameters(free_fold=True)
_TABLE = TableConfig(stack=10**12)

_MIDDLES = (np.arange(LEVELS) + 0.5) / LEVELS
_ROWS = np.digitize(_MIDDLES, [_OPPONENT.weak_below, _OPPONENT.strong_from])
TRUE_TABLE = np.array([_OPPONENT.weak, _OPPONENT.medium, _OPPONENT.strong])[_ROWS]


@kernel
def _play(game: Game, seed: int, hands: int, reveal: bool) -> None:
    for hand in range(hands):
        start_hand(game, seed, 0, hand)
        advance(game)
        if reveal:
            for i in range(2):
                game.table.shown[1, i] = game.pockets[1].cards[i]
        teach_agents(game)


def learned_table(hands: int, seed: int, reveal: bool, unseen: str) -> NDArray[np.float64]:
    parameters = active_sensing.Parameters.checked({"unseen": unseen})
    agents = active_sensing.blueprint(parameters).fresh(), conservative.blueprint(_OPPONENT).fresh()
    game = _TABLE.new_game()
    for seat, agent in enumerate(agents):
        game["agents"][seat] = agent.seated
    _play(game, seed, hands, reveal)
    memory = agents[0].memory
    counts = memory["notes"][find_notes(memory, 1)] + parameters.prior
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def distance(table: NDArray[np.float64]) -> float:
    """The share of probability that is in the wrong place, averaged over the levels."""
    return float(np.abs(table - TRUE_TABLE).sum(axis=1).mean() / 2)
