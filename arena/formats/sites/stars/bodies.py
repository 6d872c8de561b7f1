"""Reading the seats, play and summary of many PokerStars hands in one compiled call."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.formats.draft import MAX_AMOUNT, MAX_NAME, UNSTATED
from arena.formats.sites.stars import scan as scans
from arena.formats.sites.stars.matching import byte_at
from arena.formats.sites.stars.play import match_lines, read_play, seat_players
from arena.formats.sites.stars.scan import Row, Scan, fail, is_same
from arena.formats.sites.stars.summary import read_summary
from arena_envs.cards.notation import UNKNOWN
from arena_envs.engine.codes import NOBODY
from arena_envs.jit.kernels import kernel

# What the kernel is told of each hand beyond its HAND, and what it finds.
GIVEN = ("play_size", "summary_size", "button", "tax")
_FOUND = ("fault", "fault_start", "fault_end", "fault_number", "owner", "paid", "has_odd_seats")
BODY = np.dtype([(name, "i8") for name in (*GIVEN, *_FOUND)])

_NEWLINE, _BACKSLASH = b"\n\\"


@kernel
def _add_decimal(scan: Scan, hand: Row) -> None:
    """Play money is counted in whole chips, until an amount needs more."""
    hand.decimals += 1
    sums = (hand.big_blind, hand.small_blind, hand.cap, hand.total_pot, hand.rake, hand.fees)
    if max(sums) > MAX_AMOUNT // 10:
        fail(scan, scans.LARGE_AMOUNT, scan.line)
        return
    hand.small_blind, hand.big_blind = 10 * hand.small_blind, 10 * hand.big_blind
    hand.cap, hand.total_pot, hand.fees = 10 * hand.cap, 10 * hand.total_pot, 10 * hand.fees
    hand.rake *= 1 if hand.rake == UNSTATED else 10


@kernel
def _read_body(
    scan: Scan, start: int, body: Row, hand: Row, seats: NDArray[Any], entries: NDArray[Any]
) -> None:
    scan.decimals, scan.sum_paid, scan.unknown_count = hand.decimals, 0, 0
    hand.seats = hand.entries = hand.shown = hand.promotion = 0
    hand.uncalled, body.owner = UNSTATED, NOBODY
    for place in range(hand.boards.size):
        hand.boards[place // 5, place % 5] = UNKNOWN
    middle = start + body.play_size
    match_lines(scan, start, middle)
    first_move = seat_players(scan, hand, seats, body.button)
    if not scan.fault:
        body.owner = read_play(scan, hand, seats, entries, first_move)
    if not scan.fault:
        read_summary(scan, hand, seats, middle, middle + body.summary_size)
    for seat in range(hand.seats):
        body.paid = seats[seat].result + (body.paid if seat else 0)


@kernel
def _copy_names(
    scan: Scan, body: Row, hand: Row, seats: NDArray[Any], names: NDArray[np.uint8], size: int
) -> int:
    """Each on a line. They are odd if they need a closer look: long, escaped or repeated."""
    for seat in range(hand.seats):
        start, end = scan.name_starts[seat], scan.name_ends[seat]
        body.has_odd_seats |= not 0 < end - start <= MAX_NAME
        for at in range(start, end):
            names[size] = byte_at(scan, at)
            body.has_odd_seats |= names[size] == _BACKSLASH
            size += 1
        names[size] = _NEWLINE
        size += 1
        for other in range(seat):
            is_twin = is_same(scan, start, end, scan.name_starts[other], scan.name_ends[other])
            body.has_odd_seats |= is_twin or seats[seat].number == seats[other].number
    return size


@kernel
def read_bodies(
    scan: Scan,
    bodies: NDArray[Any],
    hands: NDArray[Any],
    seats: NDArray[Any],
    entries: NDArray[Any],
    names: NDArray[np.uint8],
    unknown: NDArray[np.int64],
) -> tuple[int, int]:
    """Returns how many bytes of `names` it fills, and how many rows of `unknown`.

    Such a row is a hand's index, and the start and end of a line that `pass_over` must judge.
    """
    start = first_seat = first_entry = names_size = unknown_count = 0
    for index in range(len(hands)):
        body, hand = bodies[index], hands[index]
        own_seats, own_entries = seats[first_seat:], entries[first_entry:]
        scan.fault = scans.NO_FAULT
        _read_body(scan, start, body, hand, own_seats, own_entries)
        while scan.fault == scans.FINER_AMOUNT:
            scan.fault = scans.NO_FAULT
            _add_decimal(scan, hand)
            _read_body(scan, start, body, hand, own_seats, own_entries)
        body.fault, body.fault_number = scan.fault, scan.fault_number
        body.fault_start, body.fault_end = scan.fault_start, scan.fault_end
        names_size = _copy_names(scan, body, hand, own_seats, names, names_size)
        for i in range(scan.unknown_count):
            row = unknown[unknown_count]
            row[0], row[1], row[2] = index, scan.unknown[i, 0], scan.unknown[i, 1]
            unknown_count += 1
        start += body.play_size + body.summary_size
        first_seat += hand.seats
        first_entry += hand.entries
    return names_size, unknown_count
