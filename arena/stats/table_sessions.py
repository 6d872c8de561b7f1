"""Which hands followed each other at one table, and so how long each took."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.notes import Note
from arena.log.schema import NO_TIME

COLUMNS = ("table", "time", "notes")
LONGEST_HAND = 300  # seconds; a longer wait is a break in the play or in the record
_RUN_HANDS = 100


class TableSessions(NamedTuple):
    """One item for each hand. A table session is an unbroken run of hands at one table.

    Where hands have no table, no time or a new table each, runs of the log stand in for them.
    """

    number: NDArray[np.int64]
    seconds: NDArray[np.float64]  # until the table's next hand; NaN if that is not known


def table_sessions(batch: Batch) -> TableSessions:
    """The batch needs COLUMNS, and its hands in time order."""
    tables = pd.factorize(batch["table"])[0]
    is_ring = (tables >= 0) & (batch["time"] != NO_TIME) & ~batch.noted(Note.FAST_FOLD)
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
