"""TensorBoard curves, written without torch."""

import time
from pathlib import Path
from typing import Self


class CurveWriter:
    """Appends scalars to a new event file in `folder`."""

    def __init__(self, folder: Path | str) -> None:
        from tensorboard.compat.proto.event_pb2 import Event
        from tensorboard.summary.writer.event_file_writer import EventFileWriter

        self._event = Event
        # An absolute path, since TensorBoard takes a name with :// for a remote store.
        self._file = EventFileWriter(str(Path(folder).resolve()), max_queue_size=1000, flush_secs=5)

    def scalar(self, tag: str, value: float, step: int) -> None:
        event = self._event(wall_time=time.time(), step=int(step))
        event.summary.value.add(tag=tag, simple_value=float(value))
        self._file.add_event(event)

    def flush(self) -> None:
        self._file.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
