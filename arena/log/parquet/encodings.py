"""A column's values and levels, as the bytes of a page.

Widths are rounded up to a power of two, which NumPy packs quickly. Compression takes the slack.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.arrow_arrays import to_numpy
from arena.log.parquet.thrift import signed_varint, varint

PLAIN, RLE, DELTA_BINARY_PACKED, DELTA_LENGTH_BYTE_ARRAY, RLE_DICTIONARY = 0, 3, 5, 6, 8

_WIDTHS = (1, 2, 4, 8, 16, 32, 64)
_DELTA_BLOCK = 128  # a block's length is a multiple of this


class Encoded(NamedTuple):
    encoding: int
    content: bytes
    dictionary: bytes = b""  # in the encoding PLAIN
    dictionary_size: int = 0


def encode_values(values: pa.Array, is_counter: bool) -> Encoded:
    """Values with no nulls. A counter is stored as differences, and other numbers by dictionary."""
    kind = values.type
    if not len(values):
        return Encoded(PLAIN, b"")
    if kind == pa.bool_():
        bits = np.unpackbits(np.frombuffer(values.buffers()[1], np.uint8), bitorder="little")
        return Encoded(PLAIN, _packed(bits[values.offset :][: len(values)], 1, 8))
    if kind == pa.string():
        return _texts(values)
    if pa.types.is_dictionary(kind):
        return _names(values)
    if pa.types.is_floating(kind):
        return Encoded(PLAIN, to_numpy(values).tobytes())
    if is_counter:
        return Encoded(DELTA_BINARY_PACKED, _differences(to_numpy(values)))
    return _integers(values)


def encode_levels(levels: NDArray[np.uint8], highest: int) -> bytes:
    runs = _runs(levels, highest.bit_length())
    return len(runs).to_bytes(4, "little") + runs


def _integers(values: pa.Array) -> Encoded:
    numbers = to_numpy(values)
    stored = np.int64 if values.type == pa.int64() else np.int32
    least, most = int(numbers.min()), int(numbers.max())
    if most - least < min(len(numbers), 1 << 16):  # all of a narrow range, so no value is looked up
        dictionary = least + np.arange(most - least + 1)
        codes = _above(numbers, least, most)
    else:
        found = values.dictionary_encode()
        dictionary, codes = to_numpy(found.dictionary), to_numpy(found.indices)
    return _coded(codes, dictionary.astype(stored).tobytes(), len(dictionary))


def _names(values: pa.DictionaryArray) -> Encoded:
    codes, names = to_numpy(values.indices), values.dictionary
    if len(names) > 1 << 8:  # such as all of a site's players, few of whom are in these hands
        found = values.indices.dictionary_encode()
        codes, names = to_numpy(found.indices), names.take(found.dictionary)
    texts = (name.encode() for name in names.to_pylist())
    plain = b"".join(len(text).to_bytes(4, "little") + text for text in texts)
    return _coded(codes, plain, len(names))


def _coded(codes: NDArray[Any], dictionary: bytes, size: int) -> Encoded:
    width = _width_for(size - 1)
    return Encoded(RLE_DICTIONARY, bytes([width]) + _runs(codes, width), dictionary, size)


def _texts(values: pa.Array) -> Encoded:
    _, offsets, characters = values.buffers()
    edges = np.frombuffer(offsets, np.int32)[values.offset :][: len(values) + 1]
    content = _differences(np.diff(edges)) + characters[edges[0] : edges[-1]].to_pybytes()
    return Encoded(DELTA_LENGTH_BYTE_ARRAY, content)


def _differences(numbers: NDArray[Any]) -> bytes:
    """All in one block, which has one miniblock."""
    steps = np.diff(numbers)
    block = max(1, -(-len(steps) // _DELTA_BLOCK)) * _DELTA_BLOCK
    header = varint(block) + varint(1) + varint(len(numbers)) + signed_varint(int(numbers[0]))
    if not len(steps):
        return header
    least, most = int(steps.min()), int(steps.max())
    width = _width_for(most - least)
    packed = _packed(_above(steps, least, most), width, block)
    return header + signed_varint(least) + bytes([width]) + packed


def _width_for(most: int) -> int:
    return next(width for width in _WIDTHS if most >> width == 0)


def _above(numbers: NDArray[Any], least: int, most: int) -> NDArray[Any]:
    """How far each is above the least. To cut them down first is quicker, and wraps alike."""
    narrow = np.min_scalar_type(most - least)
    return np.asarray(numbers.astype(narrow) - np.array(least).astype(narrow))


def _runs(numbers: NDArray[Any], width: int) -> bytes:
    """The hybrid encoding RLE, as a single run: of one repeated number, or else of packed ones."""
    if numbers[0] == numbers[-1] and numbers.min() == numbers.max():
        return varint(len(numbers) << 1) + int(numbers[0]).to_bytes(-(-width // 8), "little")
    return varint(-(-len(numbers) // 8) << 1 | 1) + _packed(numbers, width, 8)


def _packed(numbers: NDArray[Any], width: int, multiple: int) -> bytes:
    """In `width` bits each, from the lowest bit on, with zeros to make up a multiple of them."""
    padded = np.zeros(len(numbers) + -len(numbers) % multiple, f"u{-(-width // 8)}")
    padded[: len(numbers)] = numbers
    if width == 1:
        return np.packbits(padded, bitorder="little").tobytes()
    while width < 8:  # each two bytes become one
        pairs = padded.view(np.uint16)
        padded, width = (pairs | pairs >> 8 - width).astype(np.uint8), 2 * width
    return padded.tobytes()
