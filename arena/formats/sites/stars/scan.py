"""The state of reading one hand in compiled code, and the steps that its parts share."""

from typing import Any, TypeAlias

import numpy as np

from arena.formats.draft import MAX_AMOUNT
from arena.formats.sections import LONGEST_LINE, MAX_HAND_CHARACTERS
from arena.formats.sites.stars.matching import LINE, Line, byte_at, is_digit, lower_at
from arena_envs.cards.notation import RANKS, SUITS, UNKNOWN
from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS, NOBODY
from arena_envs.jit.kernels import inline_kernel, kernel

Scan: TypeAlias = Any
Row: TypeAlias = Any  # a HAND or a SEAT of check/records.py

BLOCK_BYTES = 1 << 21  # hands are gathered until they come to this
MOST_LINES = MAX_ACTIONS + 20 * MAX_SEATS  # of a hand's play, that say something
MOST_UNKNOWN = 64  # of a hand's lines with digits, that no phrase matches
LONGEST_LINE_BYTES = 4 * LONGEST_LINE

# Only what is used of it takes memory.
SCAN = np.dtype(
    [
        *((name, "i8") for name in ("fault", "fault_start", "fault_end", "fault_number")),
        *((name, "i8") for name in ("decimals", "sum_paid", "line_count", "unknown_count")),
        ("cards", "i8", (5,)),
        ("name_starts", "i8", (MAX_SEATS,)),
        ("name_ends", "i8", (MAX_SEATS,)),
        ("late_payments", "i8", (2, MAX_SEATS)),
        ("unknown", "i8", (MOST_UNKNOWN, 2)),
        ("line", LINE),
        ("lines", LINE, (MOST_LINES,)),
        ("bytes", "u1", (BLOCK_BYTES + 4 * MAX_HAND_CHARACTERS + 8,)),
    ],
    align=True,
)

(
    NO_FAULT,
    FINER_AMOUNT,
    LARGE_AMOUNT,
    MANY_ACTIONS,
    UNREADABLE_LINE,
    SEAT_COUNT,
    BAD_CARDS,
    MANY_HOLE_CARDS,
    THIRD_CARD,
    BOARD_ORDER,
    PAID_AGAIN,
) = range(11)

_NEWLINE, _SPACE, _TAB, _ONE, _ZERO, _X, _QUERY = b"\n \t10x?"
_RANK_OF, _SUIT_OF = (
    np.array([names.lower().find(chr(byte)) for byte in range(256)]) for names in (RANKS, SUITS)
)
_TEN = RANKS.index("T")
_UNITS = np.array([1, 10, 100])


@kernel
def fail(scan: Scan, fault: int, line: Line) -> None:
    """Only a hand's first fault is kept."""
    if scan.fault == NO_FAULT:
        scan.fault, scan.fault_start, scan.fault_end = fault, line.start, line.end


@inline_kernel
def take_line(scan: Scan, at: int, end: int, line: Line) -> int:
    """Give `line` the extent of the one at `at`, without its margins. Returns the next one's."""
    start = at
    while at < end and byte_at(scan, at) != _NEWLINE:
        at += 1
    stop = at
    while start < stop and byte_at(scan, start) in (_SPACE, _TAB):
        start += 1
    while start < stop and byte_at(scan, stop - 1) in (_SPACE, _TAB):
        stop -= 1
    line.start, line.end = start, stop
    line.name_start = line.name_end = line.whole = line.hundredths = 0
    return at + 1


@kernel
def note_unknown(scan: Scan, line: Line) -> None:
    """Keep a line that may have an amount in it, for `pass_over` to judge."""
    for at in range(line.start, line.end):
        if is_digit(byte_at(scan, at)):
            if scan.unknown_count == MOST_UNKNOWN:
                fail(scan, UNREADABLE_LINE, line)
            else:
                scan.unknown[scan.unknown_count, 0] = line.start
                scan.unknown[scan.unknown_count, 1] = line.end
                scan.unknown_count += 1
            return


@inline_kernel
def is_same(scan: Scan, start: int, end: int, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    at = 0
    while start + at < end and byte_at(scan, start + at) == byte_at(scan, other_start + at):
        at += 1
    return start + at == end


@kernel
def seat_named(scan: Scan, hand: Row, line: Line) -> int:
    for seat in range(hand.seats):
        start, end = scan.name_starts[seat], scan.name_ends[seat]
        if is_same(scan, line.name_start, line.name_end, start, end):
            return seat
    return NOBODY


@kernel
def amount_of(scan: Scan, line: Line) -> int:
    """In the hand's units."""
    unit = _UNITS[scan.decimals]
    if line.whole > MAX_AMOUNT // unit:
        fail(scan, LARGE_AMOUNT, line)
        return 0
    if line.hundredths * unit % 100:
        fail(scan, FINER_AMOUNT, line)
    return int(line.whole * unit + line.hundredths * unit // 100)


@kernel
def payment_of(scan: Scan, line: Line) -> int:
    """An amount that will be added to others, which must not overflow."""
    amount = amount_of(scan, line)
    if scan.sum_paid + amount > 4 * MAX_AMOUNT:
        fail(scan, LARGE_AMOUNT, line)
        return 0
    scan.sum_paid += amount
    return amount


@kernel
def read_cards(scan: Scan, line: Line) -> int:
    """Put the line's cards in `scan.cards`, as `draft.read_cards` reads them. Returns how many."""
    count, at = 0, line.cards_start
    while at < line.cards_end:
        start = at
        while at < line.cards_end and byte_at(scan, at) != _SPACE:
            at += 1
        size, at = at - start, at + 1
        if size == 0:
            continue
        first, last = lower_at(scan, start), lower_at(scan, start + size - 1)
        is_ten = size == 3 and first == _ONE and byte_at(scan, start + 1) == _ZERO
        rank = _TEN if is_ten else _RANK_OF[first] if size == 2 else UNKNOWN
        is_hidden = size <= 2 and first == last and first in (_X, _QUERY)
        if count == len(scan.cards) or not (is_hidden or min(rank, _SUIT_OF[last]) >= 0):
            fail(scan, BAD_CARDS, line)
            return 0
        scan.cards[count] = UNKNOWN if is_hidden else 4 * rank + _SUIT_OF[last]
        count += 1
    return count


@kernel
def reveal(scan: Scan, seat: Row, line: Line) -> int:
    """Add the line's cards to what is known of a seat's. Returns how many it names."""
    count, known = read_cards(scan, line), 0
    if count > 2:
        fail(scan, MANY_HOLE_CARDS, line)
    for i in range(count):
        card = scan.cards[i]
        known += card != UNKNOWN
        if card in (UNKNOWN, np.int64(seat.card1), np.int64(seat.card2)):
            continue
        if seat.card1 == UNKNOWN:
            seat.card1 = card
        elif seat.card2 == UNKNOWN:
            seat.card2 = card
        else:
            fail(scan, THIRD_CARD, line)
    return known
