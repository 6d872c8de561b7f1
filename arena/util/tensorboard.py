"""TensorBoard curves, written and read without torch."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import pandas as pd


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


def read_curves(folder: Path | str) -> "pd.DataFrame":
    """The scalars in a folder's event files, as rows of tag, step and value.

    Where a resumed training went over a step again, the later value counts.
    """
    import pandas as pd
    from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

    rows = [
        (value.tag, event.step, value.simple_value)
        for file in sorted(Path(folder).glob("events.out.tfevents.*"))
        for event in LegacyEventFileLoader(str(file)).Load()
        for value in event.summary.value
    ]
    curves = pd.DataFrame(rows, columns=["tag", "step", "value"])
    curves = curves.drop_duplicates(["tag", "step"], keep="last")
    return curves.sort_values(["tag", "step"], ignore_index=True)
