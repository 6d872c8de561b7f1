"""Writing text from compiled code. An export is gigabytes of it."""

from typing import Any, TypeAlias

import numpy as np

from arena_envs.cards.notation import RANKS, SUITS
from arena_envs.jit.kernels import inline_kernel, kernel

TextBuffer: TypeAlias = Any

# The sizes leave room for the longest hand that can be, and only what is used takes memory.
BUFFER_HANDS = 2048
MAX_TEXT_BYTES = 4095
FULL_BYTES = 1 << 20

TEXT_BUFFER = np.dtype(
    [
        ("size", "i8"),
        ("decimals", "i8"),  # of the hand being written
        ("sign", "i8"),  # its currency's, as a text
        ("bytes", "u1", (FULL_BYTES + (1 << 24),)),
        # Names and the like. A text is its start here × (MAX_TEXT_BYTES + 1) + its length.
        ("texts", "u1", (16 * BUFFER_HANDS * MAX_TEXT_BYTES,)),
    ],
    align=True,
)

_RANKS, _SUITS = (np.frombuffer(names.encode(), np.uint8) for names in (RANKS, SUITS))
_ZERO, _POINT, _MINUS, _QUERY = b"0.-?"
_POWERS = 10 ** np.arange(19)


@inline_kernel
def _put_byte(out: TextBuffer, byte: int) -> None:
    out.bytes[np.uint64(out.size)] = np.uint8(byte)
    out.size += 1


@kernel
def put(out: TextBuffer, words: bytes) -> None:
    size = np.uint64(out.size)
    for i in range(len(words)):
        out.bytes[size + np.uint64(i)] = words[i]
    out.size += len(words)


@kernel
def put_text(out: TextBuffer, text: int) -> None:
    start, length = divmod(text, MAX_TEXT_BYTES + 1)
    size = out.size
    for i in range(length):
        out.bytes[np.uint64(size + i)] = out.texts[np.uint64(start + i)]
    out.size += length


@kernel
def _put_digits(out: TextBuffer, number: int, width: int) -> None:
    size, rest = out.size, np.uint64(number)
    for place in range(width - 1, -1, -1):
        out.bytes[np.uint64(size + place)] = np.uint64(_ZERO) + rest % np.uint64(10)
        rest //= np.uint64(10)
    out.size += width


@kernel
def put_number(out: TextBuffer, number: int) -> None:
    width = 1
    while width < len(_POWERS) and number >= _POWERS[width]:
        width += 1
    _put_digits(out, number, width)


@kernel
def put_decimal(out: TextBuffer, units: int, decimals: int) -> None:
    if units < 0:
        _put_byte(out, _MINUS)
    if decimals == 0:
        put_number(out, abs(units))
        return
    whole, part = divmod(abs(units), _POWERS[decimals])
    put_number(out, whole)
    _put_byte(out, _POINT)
    _put_digits(out, part, decimals)


@kernel
def put_amount(out: TextBuffer, units: int) -> None:
    """A plain number, with the hand's decimals."""
    put_decimal(out, units, out.decimals)


@kernel
def put_money(out: TextBuffer, units: int) -> None:
    """As a site writes it: `$25` or `$0.50`."""
    put_text(out, out.sign)
    whole, part = divmod(units, _POWERS[out.decimals])
    put_number(out, whole)
    if part:
        _put_byte(out, _POINT)
        _put_digits(out, part * _POWERS[2 - out.decimals], 2)


@kernel
def put_card(out: TextBuffer, card: int) -> None:
    _put_byte(out, _RANKS[card >> 2] if card >= 0 else _QUERY)
    _put_byte(out, _SUITS[card & 3] if card >= 0 else _QUERY)


@kernel
def put_three(out: TextBuffer, digits: int, mark: bytes) -> None:
    """20240331 as a date, or 93000 as a time of day, with this mark between the parts."""
    _put_digits(out, digits // 10_000, 4 if digits >= 10**6 else 2)
    put(out, mark)
    _put_digits(out, digits // 100 % 100, 2)
    put(out, mark)
    _put_digits(out, digits % 100, 2)


@kernel
def put_time_of_day(out: TextBuffer, digits: int, milliseconds: int) -> None:
    put_three(out, digits, b":")
    if milliseconds:
        put(out, b".")
        _put_digits(out, milliseconds, 3)
