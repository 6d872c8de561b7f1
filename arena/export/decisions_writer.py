"""The decisions table as one Parquet file."""

from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arena.frames.decisions import decisions_in
from arena.log.reader import Log


def write_decisions(log: Log, stream: BinaryIO, hero: int | None, anonymize: bool) -> int:
    """Returns how many there were."""
    tables = decisions_in(log, "Exporting", hero)
    if anonymize:
        tables = map(_anonymized, tables)
    table, rows = next(tables), 0
    with _writer(stream, table.schema) as writer, ThreadPoolExecutor(1) as background:
        while table is not None:
            # Writing takes as long as working out the next table, and holds no lock on Python.
            written = background.submit(writer.write_table, table)
            rows += len(table)
            table = next(tables, None)
            written.result()
    return rows


def _writer(stream: BinaryIO, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        stream,
        schema,
        compression="snappy",
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        write_statistics=False,
        write_batch_size=1 << 14,
    )


def _anonymized(table: pa.Table) -> pa.Table:
    players = table["player"].combine_chunks()
    numbers = np.arange(len(players.dictionary)) + 1
    names = pa.array(np.char.add("player-", numbers.astype(str)), pa.string())
    renamed = pa.DictionaryArray.from_arrays(players.indices, names)
    return table.set_column(table.column_names.index("player"), "player", renamed)
