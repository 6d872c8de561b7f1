"""Our Parquet writer, against three readers that share no code with it or with each other."""

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from arena.log.parquet.file import ParquetWriter
from arena.log.schema import NAME, SCHEMA

COUNTERS = ["hand_number"]
TEXTS = ["", "a", "Zoë", "名前", "x" * 300, *(f"player {i}" for i in range(600))]


def random_values(rng, kind, size, spread):
    """`spread` is about how many different values there may be."""
    if kind == pa.bool_():
        return pa.array(rng.integers(min(spread, 2), size=size).astype(bool))
    if kind == pa.float32():
        return pa.array(rng.normal(size=size), kind)
    if kind in (pa.string(), NAME):
        texts = pa.array(TEXTS[:spread])
        names = pa.DictionaryArray.from_arrays(
            rng.integers(len(texts), size=size, dtype="i4"), texts
        )
        return names if kind == NAME else names.dictionary_decode()
    reach = {pa.int8(): 2**7, pa.int64(): 2**63}.get(kind, 2**42)
    spread = min(spread, 2 * reach)
    least = int(rng.integers(-reach, reach - spread, endpoint=True))
    numbers = rng.integers(least, least + spread - 1, size, endpoint=True)
    return pa.array(numbers).cast(kind)


def random_column(rng, field, rows, spread):
    missing = rng.random(rows) < rng.choice([0, 0.3, 1]) * field.nullable
    if not pa.types.is_list(field.type):
        values = random_values(rng, field.type, rows, spread)
        return values.take(pa.array(np.arange(rows), mask=missing))
    lengths = rng.integers(*[(0, 1), (0, 4), (2, 3), (1, 30)][rng.integers(4)], rows) * ~missing
    offsets = np.append(0, lengths.cumsum()).astype(np.int32)
    values = random_values(rng, field.type.value_type, offsets[-1], spread)
    return pa.ListArray.from_arrays(offsets, values, field.type, mask=pa.array(missing))


def random_rows(rng, rows, spread):
    """A slice, so that no buffer begins where the values do."""
    columns = [random_column(rng, field, rows + 3, spread) for field in SCHEMA]
    return pa.record_batch(columns, SCHEMA)[3:]


def written(path, groups, schema=SCHEMA):
    with path.open("wb") as file:
        writer = ParquetWriter(file, schema, COUNTERS)
        for group in groups:
            writer.write_row_group(group)
        writer.finish()
    return path


@pytest.mark.parametrize("spread", [1, 2, 3, 16, 17, 256, 257, 2**16, 2**16 + 1, 2**33, 2**64])
def test_every_reader_gets_back_what_was_written(tmp_path, spread):
    rng = np.random.default_rng(spread)
    sizes = (1, 2, 129, 130, 5000 if 2**16 <= spread < 2**17 else 300)
    groups = [random_rows(rng, rows, spread) for rows in sizes]
    path, theirs = written(tmp_path / "ours.parquet", groups), tmp_path / "theirs.parquet"
    pq.write_table(pa.Table.from_batches(groups), theirs, store_schema=False)
    assert pq.ParquetFile(path).schema.equals(pq.ParquetFile(theirs).schema)
    assert pq.read_table(path).equals(pq.read_table(theirs))
    assert pl.read_parquet(path).equals(pl.read_parquet(theirs))
    by_duckdb = (pa.table(duckdb.read_parquet(str(each))) for each in (path, theirs))
    assert pa.Table.equals(*by_duckdb)


def test_a_file_may_have_many_row_groups_or_none(tmp_path):
    rows = pa.record_batch({"hand_number": [5, 4]})
    for count in (0, 14, 15, 200):
        path = written(tmp_path / "hands.parquet", [rows] * count, rows.schema)
        assert pq.read_table(path)["hand_number"].to_pylist() == [5, 4] * count


def test_times_have_statistics(tmp_path):
    rows = pa.record_batch([[7, None, -2, 3]], pa.schema([SCHEMA.field("time")]))
    path = written(tmp_path / "hands.parquet", [rows], rows.schema)
    found = pq.read_metadata(path).row_group(0).column(0).statistics
    assert (found.min_raw, found.max_raw, found.null_count) == (-2, 7, 1)


@pytest.mark.parametrize(
    ("name", "values"), [("rake", [1, None]), ("board", [[1], None]), ("board", [[1, None]])]
)
def test_a_null_where_none_may_be_is_refused(tmp_path, name, values):
    rows = pa.record_batch([values], pa.schema([SCHEMA.field(name)]))
    with pytest.raises(ValueError, match=name):
        written(tmp_path / "hands.parquet", [rows], rows.schema)
