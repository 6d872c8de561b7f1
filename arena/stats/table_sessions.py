"""Which hands followed each other at one table, and so how long each took."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.notes import Note, has_note
from arena.log.reader import Log
from arena.log.schema import NO_TIME
from arena.results.findings import UnsuitableDataError

COLUMNS = ("table", "time", "notes")
LONGEST_HAND = 300  # seconds; a longer wait is a break in the play or in the record
_RUN_HANDS = 100


class TableSessions(NamedTuple):
    """One item for each hand. A table session is an unbroken run of hands at one table.

    Where hands have no table, no time or a new table each, runs of the log stand in for them.
    """

    number: NDArray[np.int64]
    seconds: NDArray[np.float64]  # until the table's next hand; NaN if that is not known


def sample_of(
    log: Log, columns: Iterable[str], most: int, task: str, stop: int | None = None
) -> Batch:
    """A log's hands before `stop`: all, or about `most` at most, in long runs spread evenly."""
    kept: list[pa.Table] = []
    stride = 1
    left = log.stored_hands if stop is None else stop
    for number, batch in enumerate(log.batches(columns, task)):
        if number % stride == 0 and left > 0:
            kept.append(batch.table[:left])
        left -= len(batch)
        if len(kept) > 1 and sum(map(len, kept)) > most:
            kept = kept[::2]
            stride *= 2
    if not kept:
        raise UnsuitableDataError("this log has no hands", log.folder)
    return Batch(pa.concat_tables(kept), log.roster)


def noted(batch: Batch, note: Note) -> NDArray[np.bool_]:
    """Which hands have this note."""
    notes = [each for each in pd.unique(batch["notes"]) if has_note(each, note)]
    return np.asarray(pd.Series(batch["notes"]).isin(notes))


def table_sessions(batch: Batch) -> TableSessions:
    """The batch needs COLUMNS, and its hands in time order."""
    tables = pd.factorize(batch["table"])[0]
    is_ring = (tables >= 0) & (batch["time"] != NO_TIME) & ~noted(batch, Note.FAST_FOLD)
    hands = pd.DataFrame({"table": tables, "time": batch["time"] / 1000})[is_ring]
    waits = -hands.groupby("table")["time"].diff(-1)
    seconds = waits.where(waits <= LONGEST_HAND)
    breaks_after = seconds.isna()
    breaks_before = breaks_after.groupby(hands["table"]).cumsum() - breaks_after

    keys = pd.DataFrame({"table": -1, "part": np.arange(len(batch)) // _RUN_HANDS})
    keys.loc[is_ring, "table"] = hands["table"].astype(np.int64)
    keys.loc[is_ring, "part"] = breaks_before.astype(np.int64)
    numbers = keys.groupby(["table", "part"], sort=False).ngroup()
    return TableSessions(numbers.to_numpy(), seconds.reindex(keys.index).to_numpy(float))
