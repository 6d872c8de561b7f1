"""Thrift's compact protocol, in which Parquet describes its pages and columns."""

from typing import Any, TypeAlias

# By the fields' numbers, in rising order. A plain int is an i32, and None leaves a field out.
Struct: TypeAlias = dict[int, Any]


class I8(int):
    pass


class I64(int):
    pass


_TRUE, _FALSE = 1, 2
_TYPE_CODES = {I8: 3, int: 5, I64: 6, bytes: 8, list: 9, dict: 12}
_LONG_LIST = 15


def varint(number: int) -> bytes:
    """Seven bits a byte, from the lowest. The top bit says that more follow."""
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def signed_varint(number: int) -> bytes:
    return varint(2 * number if number >= 0 else -2 * number - 1)


def encode(struct: Struct) -> bytes:
    encoded, previous = bytearray(), 0
    for number, value in struct.items():
        if value is None:
            continue
        step, previous = (number - previous) << 4, number
        if isinstance(value, bool):
            encoded.append(step | (_TRUE if value else _FALSE))
        else:
            encoded.append(step | _TYPE_CODES[type(value)])
            encoded += _value(value)
    return bytes(encoded) + b"\0"


def _value(value: Any) -> bytes:
    if isinstance(value, I8):
        return bytes([value])
    if isinstance(value, int):
        return signed_varint(value)
    if isinstance(value, bytes):
        return varint(len(value)) + value
    if isinstance(value, dict):
        return encode(value)
    item_code = _TYPE_CODES[type(value[0]) if value else dict]
    head = bytes([min(len(value), _LONG_LIST) << 4 | item_code])
    size = varint(len(value)) if len(value) >= _LONG_LIST else b""
    return head + size + b"".join(map(_value, value))
