"""Reading at most so many of a log's hands into memory."""

from collections.abc import Iterable

import pyarrow as pa

from arena.log.batch import Batch
from arena.log.reader import Log
from arena.results.findings import UnsuitableDataError


def thinned(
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
