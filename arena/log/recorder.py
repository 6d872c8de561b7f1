"""Writing an environment's hands to a log."""

import atexit
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.played import batch_of_played
from arena.log.writer import PART_HANDS, LogWriter
from arena_envs.engine.record import Recording, has_room, new_recording, record_hand
from arena_envs.engine.state import Game
from arena_envs.files import naming
from arena_envs.jit.kernels import kernel
from arena_envs.rl.options import HandContext


class Recorder:
    """Give one to an environment as `recorder`. Its hands are added to the log in `folder`.

    They are written in blocks, and the last when the environment is closed or Python exits.
    `learning` says that your own players remember earlier hands, which makes each table one sample.
    """

    def __init__(self, folder: str | Path, learning: bool = False) -> None:
        self._folder, self._learning = Path(folder).resolve(), learning
        LogWriter(folder).close()  # a folder that cannot be a log is refused before play
        self._recording: Recording | None = None
        self._contexts: list[HandContext] = []
        self._held: list[pa.Table] = []

    def record(self, game: Game, context: HandContext) -> None:
        last = self._contexts[-1].table if self._contexts else context.table
        if context.table is not last and context.table != last:
            self._end_block()
        if self._recording is None:
            self._recording = new_recording(PART_HANDS, context.table.seats)
            atexit.register(self.close)
        self._contexts.append(context)
        if not _add(self._recording, game.base, context.session):
            self._end_block()

    def close(self) -> None:
        """Write the hands that are waiting. Recording can go on afterwards."""
        self._end_block()
        if self._held:
            with LogWriter(self._folder) as writer:
                for batch in _by_session(self._held):
                    writer.add(batch)
            self._held = []
        atexit.unregister(self.close)

    def _end_block(self) -> None:
        if self._recording is None:
            return
        batch = self._batch(self._recording)
        if self._held or (batch["learning"].any() and batch["session"].any()):
            # Written now, each table's session would be cut in pieces that look independent.
            self._held.append(_on_disk(batch.table))
        else:
            with LogWriter(self._folder) as writer:
                writer.add(batch)
        self._recording, self._contexts = None, []

    def _batch(self, recording: Recording) -> Batch:
        contexts = self._contexts
        names, ids = np.unique([each.players for each in contexts], return_inverse=True)
        ids = ids.reshape(len(contexts), -1)
        seats = recording.seats["number"][: ids.size].reshape(ids.shape) - 1
        batch = batch_of_played(
            recording,
            contexts[0].table,
            names.tolist(),
            seat_player=np.take_along_axis(ids, seats, axis=1).ravel(),
            seed=np.array([each.seed for each in contexts]),
            learning=np.array([self._learning or each.learning for each in contexts]),
        )
        # Readers take a session's hands to be neighbours.
        return Batch(batch.table.sort_by("session"))


def _on_disk(table: pa.Table) -> pa.Table:
    """The same table, mapped from a temporary file so that it takes no memory."""
    with naming(tempfile.gettempdir()), tempfile.TemporaryFile() as file:
        with pa.ipc.new_stream(file, table.schema) as stream:
            stream.write_table(table)
        file.flush()
        return pa.ipc.open_stream(pa.py_buffer(np.memmap(file, mode="r"))).read_all()


def _by_session(blocks: list[pa.Table]) -> Iterator[Batch]:
    """Merge blocks that are each in order of session, about one block's worth at a time."""
    sessions = [block["session"].to_numpy() for block in blocks]
    count = max(int(each[-1]) for each in sessions) + 1
    step = max(1, count // len(blocks))
    for first in range(0, count, step):
        bounds = (each.searchsorted([first, first + step]) for each in sessions)
        pieces = [block[start:stop] for block, (start, stop) in zip(blocks, bounds, strict=True)]
        yield Batch(pa.concat_tables(pieces).sort_by("session"))


@kernel
def _add(recording: Recording, games: NDArray[Any], session: int) -> bool:
    """Record a hand, and say whether there is room for another."""
    record_hand(recording, games[0], session)
    return has_room(recording, 1)
