"""A table for training, which can be played on from where it stopped."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.session import HAND_ENDED, Driver
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import FINISHED, advance, teach_agents
from arena_envs.engine.record import Recording, has_room, record_hand
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import new_record

_PROGRESS = np.dtype(
    [
        ("seed", "i8"),
        ("session", "i8"),
        ("hand", "i8"),
        ("stop", "i8"),
        ("reports_hands", "?"),
    ],
    align=True,
)


class SparringTable:
    """`seating` lists the driver's players by seat, and `ids` the ids that they go by."""

    def __init__(
        self, config: TableConfig, driver: Driver, seating: Sequence[int], ids: Sequence[int]
    ) -> None:
        self._driver, self._game = driver, config.new_game()
        self._game["agents"][: config.seats] = driver.seated[list(seating)]
        self._game["table"]["player_ids"][: config.seats] = ids
        opponent = driver.players[seating[-1]]
        self._progress = new_record(_PROGRESS)
        self._progress["seed"], self._progress["session"] = opponent.seed, opponent.session
        self._progress["reports_hands"] = driver.in_python

    def play(self, hands: int, recording: Recording) -> None:
        """Play `hands` more hands, or as many as `recording` has room for."""
        self._progress["stop"] = self._progress["hand"] + hands
        self._driver.run(self._game, _play_hands, self._game.base, self._progress.base, recording)


@kernel
def _play_hands(games: NDArray[Any], progresses: NDArray[Any], recording: Recording) -> int:
    game, progress = games[0], progresses[0]
    while progress.hand < progress.stop and has_room(recording, 1):
        if not game.answered:
            start_hand(game, progress.seed, progress.session, progress.hand)
        status = advance(game)
        if status != FINISHED:
            return status
        teach_agents(game)
        record_hand(recording, game, progress.session)
        progress.hand += 1
        if progress.reports_hands:
            return HAND_ENDED
    return FINISHED
