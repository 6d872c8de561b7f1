"""What a PokerStars hand's summary adds to its play, in compiled code."""

from typing import Any

from numpy.typing import NDArray

from arena.formats.sites.stars import phrases
from arena.formats.sites.stars.matching import UNMATCHED, Line, byte_at, is_digit, match_kind
from arena.formats.sites.stars.play import match_move
from arena.formats.sites.stars.scan import (
    LONGEST_LINE_BYTES,
    Row,
    Scan,
    is_same,
    note_unknown,
    payment_of,
    reveal,
    seat_named,
    take_line,
)
from arena_envs.engine.codes import NOBODY
from arena_envs.jit.kernels import kernel

_ROUND, _SQUARE = b")]"
_OWN_LINE, _SEAT_LINE = range(2)  # where a late payment stands


@kernel
def _add_late_payment(scan: Scan, place: int, seat: int, kind: int, line: Line) -> None:
    amount = payment_of(scan, line)
    scan.late_payments[place, seat] += amount if kind == phrases.IS_PAID else -amount


@kernel
def _read_fate(scan: Scan, player: Row, seat: int, line: Line, names_winners: bool) -> None:
    start, name_start, name_end = line.name_start, scan.name_starts[seat], scan.name_ends[seat]
    after_name = start + name_end - name_start
    if after_name <= line.end and is_same(scan, start, after_name, name_start, name_end):
        start = after_name
    for at in range(start + 1, line.end):
        byte = byte_at(scan, at)
        if byte == _SQUARE or (byte == _ROUND and is_digit(byte_at(scan, at - 1))):
            kind = match_kind(scan, phrases.FATES, start, at + 1, line)
            if kind == phrases.SHOWS:
                reveal(scan, player, line)
            elif kind == phrases.COLLECTS and names_winners:
                player.result += payment_of(scan, line)
            elif kind in (phrases.IS_CHARGED, phrases.IS_PAID):
                _add_late_payment(scan, _SEAT_LINE, seat, kind, line)


@kernel
def _read_other_line(scan: Scan, hand: Row, line: Line, is_past_end: bool) -> None:
    kind, seat = match_move(scan, line), seat_named(scan, hand, line)
    if seat != NOBODY and kind in (phrases.IS_CHARGED, phrases.IS_PAID):
        _add_late_payment(scan, _OWN_LINE, seat, kind, line)
    elif kind != phrases.NOTHING and (seat != NOBODY or not is_past_end):
        note_unknown(scan, line)


@kernel
def read_summary(scan: Scan, hand: Row, seats: NDArray[Any], at: int, end: int) -> None:
    """Mucked cards, and the payments that the play leaves out. Each of those counts once."""
    names_winners = True  # some converters do so only here
    for seat in range(hand.seats):
        names_winners &= seats[seat].result == 0 and seats[seat].cash_out == 0
        scan.late_payments[_OWN_LINE, seat] = scan.late_payments[_SEAT_LINE, seat] = 0
    line, is_past_end = scan.line, False  # after a blank line may come an e-mail's footer
    while at < end:
        at = take_line(scan, at, end, line)
        is_past_end |= line.start == line.end
        if not 0 < line.end - line.start <= LONGEST_LINE_BYTES:
            note_unknown(scan, line)
            continue
        kind = match_kind(scan, phrases.SUMMARY, line.start, line.end, line)
        if kind == phrases.NEXT_HAND:  # it has lost its first line
            break
        if kind == UNMATCHED:
            _read_other_line(scan, hand, line, is_past_end)
        for seat in range(hand.seats if kind == phrases.SEAT else 0):
            if seats[seat].number == line.number:
                _read_fate(scan, seats[seat], seat, line, names_winners)
                break
    for seat in range(hand.seats):
        for place in (_OWN_LINE, _SEAT_LINE):
            if seats[seat].cash_out == 0:
                seats[seat].cash_out = scan.late_payments[place, seat]
