"""Writing an environment's hands to a log."""

import atexit
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.played import batch_of_played
from arena.log.writer import PART_HANDS, LogWriter
from arena_envs.adapters.options import Sitting
from arena_envs.engine.record import Recording, has_room, new_recording, record_hand
from arena_envs.engine.state import Game
from arena_envs.kernels import kernel


class Recorder:
    """Give one to an environment as `recorder`. Its hands are added to the log in `folder`.

    They are written in blocks, and the last when the environment is closed or Python exits.
    `learning` says that your own players remember earlier hands, which makes each table one sample.
    """

    def __init__(self, folder: str | Path, learning: bool = False) -> None:
        self._folder, self._learning = Path(folder).resolve(), learning
        LogWriter(folder).close()  # a folder that cannot be a log is refused before play
        self._recording: Recording | None = None
        self._sittings: list[Sitting] = []

    def record(self, game: Game, sitting: Sitting) -> None:
        if self._sittings and sitting.table is not self._sittings[0].table:
            self.close()
        if self._recording is None:
            self._recording = new_recording(PART_HANDS, sitting.table.seats)
            atexit.register(self.close)
        self._sittings.append(sitting)
        if not _add(self._recording, game.base, sitting.session):
            self.close()

    def close(self) -> None:
        """Write the hands that are waiting. Recording can go on afterwards."""
        if self._recording is None:
            return
        with LogWriter(self._folder) as writer:
            writer.add(self._batch(self._recording))
        self._recording, self._sittings = None, []
        atexit.unregister(self.close)

    def _batch(self, recording: Recording) -> Batch:
        sittings = self._sittings
        names, ids = np.unique([each.players for each in sittings], return_inverse=True)
        ids = ids.reshape(len(sittings), -1)
        seats = recording.seats["number"][: ids.size].reshape(ids.shape) - 1
        batch = batch_of_played(
            recording,
            sittings[0].table,
            names.tolist(),
            seat_player=np.take_along_axis(ids, seats, axis=1).ravel(),
            seed=np.array([each.seed for each in sittings]),
            learning=np.array([self._learning or each.learning for each in sittings]),
        )
        # Readers take a session's hands to be neighbours.
        return Batch(batch.table.sort_by("session"))


@kernel
def _add(recording: Recording, games: NDArray[Any], session: int) -> bool:
    """Record a hand, and say whether there is room for another."""
    record_hand(recording, games[0], session)
    return has_room(recording, 1)
