"""A log as flat data frames. docs/tables.md describes the columns."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from arena.frames.decisions import decisions_in
from arena.frames.seats import COLUMNS, HAND_COLUMNS, Seats, batches_in, seats_in
from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.stats.catalogue import OPPORTUNITIES, find_statistics


def read_hands(log: str | Path | Log, filters: Filters | None = None) -> pd.DataFrame:
    """A row for each hand, in time order."""
    batches = batches_in(open_log(log, filters), "Reading hands")
    first_seats = (Seats(batch, batch.seat_offsets[:-1]) for batch in batches)
    return _frame(seats.table(list(HAND_COLUMNS)) for seats in first_seats)


def read_seats(
    log: str | Path | Log, filters: Filters | None = None, stats: str | Iterable[str] = ()
) -> pd.DataFrame:
    """A row for each seat of each hand. Filters choose hands, and all their seats are here.

    `stats` names statistics, or is "all". Each adds the columns NAME and NAME_opportunities.
    """
    columns = list(COLUMNS)
    for statistic in find_statistics(stats):
        columns += [statistic.name, statistic.name + OPPORTUNITIES]
    return _frame(
        seats.table(columns) for seats in seats_in(open_log(log, filters), "Reading seats")
    )


def read_decisions(log: str | Path | Log, filters: Filters | None = None) -> pd.DataFrame:
    """A row for each decision: what the player could see, and what they did.

    The columns that start with `outcome_` are hindsight, so they must not be a model's inputs.
    """
    return _frame(decisions_in(open_log(log, filters), "Reading decisions"))


def _frame(tables: Iterable[pa.Table]) -> pd.DataFrame:
    frame = pa.concat_tables(tables).to_pandas()
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    return frame
