"""A Parquet file: a page for each column of each row group, and the footer that finds them."""

from collections.abc import Collection, Iterator
from typing import Any, BinaryIO

import pyarrow as pa

from arena.log.arrow_arrays import to_numpy
from arena.log.parquet import thrift
from arena.log.parquet.encodings import PLAIN, RLE, encode_values
from arena.log.parquet.levels import Flattener, Levels
from arena.log.parquet.thrift import I8, I64, Struct

_MAGIC = b"PAR1"
_BOOLEAN, _INT32, _INT64, _FLOAT, _BYTE_ARRAY = 0, 1, 2, 4, 6
_REQUIRED, _OPTIONAL, _REPEATED = range(3)
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_ZSTD = 6

_TIME = pa.timestamp("ms", "UTC")
# The physical type, and what it stands for: as a ConvertedType, and as a LogicalType.
_TYPES: dict[pa.DataType, tuple[int, int | None, Struct | None]] = {
    pa.bool_(): (_BOOLEAN, None, None),
    pa.int8(): (_INT32, 15, {10: {1: I8(8), 2: True}}),
    pa.int64(): (_INT64, None, None),
    pa.float32(): (_FLOAT, None, None),
    pa.string(): (_BYTE_ARRAY, 0, {1: {}}),
    _TIME: (_INT64, 9, {8: {1: True, 2: {1: {}}}}),
}
_LIST: tuple[int, Struct] = (3, {3: {}})


class ParquetWriter:
    """Times get statistics. They and the `counters` are stored as differences."""

    def __init__(self, file: BinaryIO, schema: pa.Schema, counters: Collection[str]) -> None:
        self._file, self._schema, self._counters = file, schema, counters
        self._codec = pa.Codec("zstd", compression_level=1)
        self._row_groups: list[Struct] = []
        self._rows = self._uncompressed = 0
        file.write(_MAGIC)

    def write_row_group(self, rows: pa.RecordBatch) -> None:
        if rows.schema != self._schema:
            raise ValueError(f"these columns are not the file's:\n{rows.schema}")
        flattener, before = Flattener(), self._uncompressed
        chunks = [
            self._write_column(field, *flattener.flatten(rows[field.name], field))
            for field in self._schema
        ]
        self._row_groups.append({1: chunks, 2: I64(self._uncompressed - before), 3: I64(len(rows))})
        self._rows += len(rows)

    def finish(self) -> None:
        elements = [each for field in self._schema for each in _schema_elements(field)]
        footer = thrift.encode(
            {  # FileMetaData
                1: 2,  # version
                2: [{4: b"schema", 5: len(self._schema)}, *elements],
                3: I64(self._rows),
                4: self._row_groups,
                6: b"holdem-arena",  # created_by
                7: [{1: {}}] * len(self._schema),  # each column has its type's order
            }
        )
        self._file.write(footer + len(footer).to_bytes(4, "little") + _MAGIC)

    def _write_column(self, field: pa.Field, levels: Levels, values: pa.Array) -> Struct:
        """Returns its ColumnChunk."""
        is_time = field.type == _TIME
        values = values.view(pa.int64()) if is_time else values
        encoded = encode_values(values, is_time or field.name in self._counters)
        start, before = self._file.tell(), self._uncompressed
        if encoded.dictionary_size:
            header = {7: {1: encoded.dictionary_size, 2: PLAIN}}
            self._write_page(_DICTIONARY_PAGE, header, encoded.dictionary)
        data_start = self._file.tell()
        header = {5: {1: levels.size, 2: encoded.encoding, 3: RLE, 4: RLE}}
        self._write_page(_DATA_PAGE, header, levels.content + encoded.content)
        path = [field.name, "list", "element"] if pa.types.is_list(field.type) else [field.name]
        metadata = {  # ColumnMetaData
            1: _TYPES[_item_type(field)][0],
            2: sorted({PLAIN, RLE, encoded.encoding}),
            3: [name.encode() for name in path],
            4: _ZSTD,
            5: I64(levels.size),
            6: I64(self._uncompressed - before),
            7: I64(self._file.tell() - start),
            9: I64(data_start),
            11: I64(start) if encoded.dictionary_size else None,
            12: _statistics(values, levels.size) if is_time else None,
        }
        return {2: I64(0), 3: metadata}

    def _write_page(self, kind: int, own_header: Struct, content: bytes) -> None:
        compressed = self._codec.compress(content)
        header = thrift.encode({1: kind, 2: len(content), 3: len(compressed)} | own_header)
        self._file.write(header)
        self._file.write(compressed)
        self._uncompressed += len(header) + len(content)


def _item_type(field: pa.Field) -> pa.DataType:
    kind = field.type.value_type if pa.types.is_list(field.type) else field.type
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _schema_elements(field: pa.Field) -> Iterator[Struct]:
    """Each has its physical type, repetition, name, number of children, and meaning."""
    name, repetition = field.name.encode(), _OPTIONAL if field.nullable else _REQUIRED
    if pa.types.is_list(field.type):
        yield {3: repetition, 4: name, 5: 1, 6: _LIST[0], 10: _LIST[1]}
        yield {3: _REPEATED, 4: b"list", 5: 1}
        name, repetition = b"element", _REQUIRED
    physical, converted, logical = _TYPES[_item_type(field)]
    yield {1: physical, 3: repetition, 4: name, 6: converted, 10: logical}


def _statistics(values: pa.Array, rows: int) -> Struct:
    """The number of nulls, and the greatest and least of the rest."""
    statistics: dict[int, Any] = {3: I64(rows - len(values))}
    if len(values):
        numbers = to_numpy(values)
        statistics |= {5: numbers.max().tobytes(), 6: numbers.min().tobytes()}
    return statistics
