"""TensorBoard curves, written without torch."""

import os
import time
from pathlib import Path
from typing import Any, Self

from arena_envs.files import naming


class CurveWriter:
    """Appends scalars to a new event file in `folder`.

    TensorBoard's own file writer works on a thread, where a full disk would go unreported.
    """

    def __init__(self, folder: Path | str) -> None:
        from tensorboard.compat.proto.event_pb2 import Event
        from tensorboard.summary.writer.record_writer import RecordWriter

        Path(folder).mkdir(parents=True, exist_ok=True)
        # TensorBoard reads a folder's files in the order of their names.
        self._path = Path(folder, f"events.out.tfevents.{time.time():.6f}.{os.getpid()}")
        self._records = RecordWriter(self._path.open("ab"))
        self._event = Event
        self._write(Event(wall_time=time.time(), file_version="brain.Event:2"))

    def scalar(self, tag: str, value: float, step: int) -> None:
        event = self._event(wall_time=time.time(), step=int(step))
        event.summary.value.add(tag=tag, simple_value=float(value))
        self._write(event)

    def _write(self, event: Any) -> None:
        with naming(self._path):
            self._records.write(event.SerializeToString())
            self._records.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with naming(self._path):
            self._records.close()
