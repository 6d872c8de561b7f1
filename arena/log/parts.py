"""Writing one Parquet file of a log. Any worker can do this; only a LogWriter can add it."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arena.log.arrow_arrays import to_arrow
from arena.log.batch import Batch
from arena.log.manifest import Part, checksum
from arena.log.roster import PlayerKey
from arena.log.schema import NO_TIME, SCHEMA
from arena_envs.files import synced

ROW_GROUP_HANDS = 1 << 15

# Counters shrink as differences, and the busiest small numbers are written faster that way.
# Everything else repeats, and gets a dictionary.
_ENCODINGS = {
    "hand_id": "DELTA_BYTE_ARRAY",
    "hand_number": "DELTA_BINARY_PACKED",
    "time": "DELTA_BINARY_PACKED",
    "board.list.element": "DELTA_BINARY_PACKED",
    "action_seat.list.element": "DELTA_BINARY_PACKED",
    "action_kind.list.element": "DELTA_BINARY_PACKED",
    "action_street.list.element": "PLAIN",
    "seat_corrected.list.element": "PLAIN",
}
_PATHS = [field.name + ".list.element" * pa.types.is_list(field.type) for field in SCHEMA]
_DICTIONARIES = [path for path in _PATHS if path not in _ENCODINGS]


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
        with ExitStack() as opened:
            writer = pq.ParquetWriter(
                opened.enter_context(synced(self._path)),
                SCHEMA,
                compression="zstd",
                compression_level=1,
                use_dictionary=_DICTIONARIES,
                column_encoding=_ENCODINGS,
                write_statistics=["time"],
                write_batch_size=1 << 14,
                store_schema=False,
            )
            self._writer = opened.enter_context(writer)
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._opened.__exit__(*failure)

    def add(self, batch: Batch) -> None:
        if not len(batch):
            return
        table = _with_ids(batch.table, self._hands_before + self._hands)
        self._writer.write_table(table, ROW_GROUP_HANDS)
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
