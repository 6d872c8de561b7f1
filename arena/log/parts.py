"""Writing one Parquet file of a log. Any worker can do this; only a LogWriter can add it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.arrow_arrays import to_arrow
from arena.log.batch import Batch
from arena.log.manifest import Part, checksum
from arena.log.parquet.file import ParquetWriter
from arena.log.roster import PlayerKey
from arena.log.schema import NO_TIME, SCHEMA
from arena_envs.files import synced

ROW_GROUP_HANDS = 1 << 15


@dataclass(frozen=True)
class StagedPart:
    """A finished file that is not yet in the log."""

    path: Path
    part: Part
    players: list[PlayerKey]


class PartWriter:
    """Takes batches that are in time order. Hands with no id are numbered on from the others."""

    def __init__(self, path: Path, hands_before: int) -> None:
        self._path, self._hands_before = path, hands_before
        self._hands, self._first_time, self._last_time = 0, NO_TIME, NO_TIME
        self._players: dict[PlayerKey, None] = {}

    def __enter__(self) -> Self:
        self._opened = ExitStack()
        self._writer = self._opened.enter_context(_parquet_file(self._path))
        return self

    def __exit__(self, *failure: Any) -> None:
        self._opened.__exit__(*failure)

    def add(self, batch: Batch) -> None:
        if not len(batch):
            return
        table = _with_ids(batch.table, self._hands_before + self._hands)
        for rows in table.to_batches(ROW_GROUP_HANDS):
            self._writer.write_row_group(rows)
        if not self._hands:
            self._first_time = int(batch["time"][0])
        self._last_time = int(batch["time"][-1])
        self._players |= dict.fromkeys(batch.roster.keys)
        self._hands += len(batch)

    def staged(self) -> StagedPart:
        """The file, once it has been closed."""
        size, crc = self._path.stat().st_size, checksum(self._path)
        part = Part("", self._hands, size, crc, self._first_time, self._last_time)
        return StagedPart(self._path, part, list(self._players))


@contextmanager
def _parquet_file(path: Path) -> Iterator[ParquetWriter]:
    with synced(path) as file:
        yield (writer := ParquetWriter(file, SCHEMA, counters=["hand_number"]))
        writer.finish()


def _with_ids(table: pa.Table, hands_before: int) -> pa.Table:
    if table["hand_id"].null_count == 0:
        return table
    ids = to_arrow(hands_before + 1 + np.arange(len(table)), pa.int64()).cast(pa.string())
    return table.set_column(SCHEMA.get_field_index("hand_id"), SCHEMA.field("hand_id"), ids)


def times_of(table: pa.Table) -> NDArray[np.int64]:
    return np.asarray(table["time"].cast(pa.int64()).fill_null(NO_TIME))


def in_time_order(tables: Iterable[pa.Table]) -> pa.Table:
    """One table of them all. Hands with no time come first, and ties keep their order."""
    table = pa.concat_tables(tables).combine_chunks()
    times = times_of(table)
    return table if (times[1:] >= times[:-1]).all() else table.take(times.argsort(kind="stable"))
