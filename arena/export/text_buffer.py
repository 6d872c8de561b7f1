"""Writing text from compiled code. An export is gigabytes of it."""

from typing import Any, TypeAlias

import numpy as np

from arena_envs.cards.notation import RANKS, SUITS
from arena_envs.jit.kernels import inline_kernel, kernel

Page: TypeAlias = Any

# The sizes leave room for the longest hand that can be, and only what is used takes memory.
PAGE_HANDS = 2048
MAX_TEXT_BYTES = 4095
FULL_BYTES = 1 << 20

PAGE = np.dtype(
    [
        ("size", "i8"),
        ("decimals", "i8"),  # of the hand being written
        ("sign", "i8"),  # its currency's, as a text
        ("bytes", "u1", (FULL_BYTES + (1 << 24),)),
        # Names and the like. A text is its start here × (MAX_TEXT_BYTES + 1) + its length.
        ("texts", "u1", (16 * PAGE_HANDS * MAX_TEXT_BYTES,)),
    ],
    align=True,
)

_RANKS, _SUITS = (np.frombuffer(names.encode(), np.uint8) for names in (RANKS, SUITS))
_ZERO, _POINT, _MINUS, _QUERY = b"0.-?"
_POWERS = 10 ** np.arange(19)


@inline_kernel
def _put_byte(page: Page, byte: int) -> None:
    page.bytes[np.uint64(page.size)] = np.uint8(byte)
    page.size += 1


@kernel
def put(page: Page, words: bytes) -> None:
    size = np.uint64(page.size)
    for i in range(len(words)):
        page.bytes[size + np.uint64(i)] = words[i]
    page.size += len(words)


@kernel
def put_text(page: Page, text: int) -> None:
    start, length = divmod(text, MAX_TEXT_BYTES + 1)
    size = page.size
    for i in range(length):
        page.bytes[np.uint64(size + i)] = page.texts[np.uint64(start + i)]
    page.size += length


@kernel
def _put_digits(page: Page, number: int, width: int) -> None:
    size, rest = page.size, np.uint64(number)
    for place in range(width - 1, -1, -1):
        page.bytes[np.uint64(size + place)] = np.uint64(_ZERO) + rest % np.uint64(10)
        rest //= np.uint64(10)
    page.size += width


@kernel
def put_number(page: Page, number: int) -> None:
    width = 1
    while width < len(_POWERS) and number >= _POWERS[width]:
        width += 1
    _put_digits(page, number, width)


@kernel
def put_decimal(page: Page, units: int, decimals: int) -> None:
    if units < 0:
        _put_byte(page, _MINUS)
    if decimals == 0:
        put_number(page, abs(units))
        return
    whole, part = divmod(abs(units), _POWERS[decimals])
    put_number(page, whole)
    _put_byte(page, _POINT)
    _put_digits(page, part, decimals)


@kernel
def put_amount(page: Page, units: int) -> None:
    """A plain number, with the hand's decimals."""
    put_decimal(page, units, page.decimals)


@kernel
def put_money(page: Page, units: int) -> None:
    """As a site writes it: `$25` or `$0.50`."""
    put_text(page, page.sign)
    hundredths = units * _POWERS[2 - page.decimals]
    if hundredths % 100:
        put_decimal(page, hundredths, 2)
    else:
        put_number(page, hundredths // 100)


@kernel
def put_card(page: Page, card: int) -> None:
    _put_byte(page, _RANKS[card >> 2] if card >= 0 else _QUERY)
    _put_byte(page, _SUITS[card & 3] if card >= 0 else _QUERY)


@kernel
def put_three(page: Page, digits: int, mark: bytes) -> None:
    """20240331 as a date, or 93000 as a time of day, with this mark between the parts."""
    _put_digits(page, digits // 10_000, 4 if digits >= 10**6 else 2)
    put(page, mark)
    _put_digits(page, digits // 100 % 100, 2)
    put(page, mark)
    _put_digits(page, digits % 100, 2)


@kernel
def put_time_of_day(page: Page, digits: int, milliseconds: int) -> None:
    put_three(page, digits, b":")
    if milliseconds:
        put(page, b".")
        _put_digits(page, milliseconds, 3)
