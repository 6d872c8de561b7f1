"""The size of each logged pot."""

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.walk import Histories, histories_of, load_history
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import Replay, new_replay, play_entry, reach_entry
from arena_envs.jit.kernels import kernel


def pots_in_big_blinds(batch: Batch) -> NDArray[np.float64]:
    """Each hand's pot, without the bet that nobody called. The batch needs HISTORY_COLUMNS."""
    pots = np.empty(len(batch), np.int64)
    _fill_pots(new_replay(), histories_of(batch), pots)
    return np.asarray(pots / batch["big_blind"])


@kernel
def _fill_pots(replay: Replay, histories: Histories, pots: NDArray[np.int64]) -> None:
    for hand in range(len(pots)):
        load_history(replay, histories, hand)
        while reach_entry(replay):
            play_entry(replay)
        return_uncalled(replay.table)
        pots[hand] = replay.table.pot
