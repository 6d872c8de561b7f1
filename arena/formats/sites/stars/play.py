"""The course of a PokerStars hand, in compiled code: seats, posts, cards, bets and payments."""

from typing import Any

from numpy.typing import NDArray

from arena.formats.draft import MAX_STACK, UNSTATED
from arena.formats.sites.stars import phrases
from arena.formats.sites.stars import scan as scans
from arena.formats.sites.stars.matching import UNMATCHED, Line, byte_at, match_kind
from arena.formats.sites.stars.scan import (
    Row,
    Scan,
    amount_of,
    fail,
    is_same,
    note_unknown,
    payment_of,
    read_cards,
    reveal,
    seat_named,
    take_line,
)
from arena_envs.cards.notation import UNKNOWN
from arena_envs.engine import codes
from arena_envs.engine.betting import board_size_on
from arena_envs.jit.kernels import kernel

_COLON, _SPACE = b": "
_AFTER_THE_BUTTON = 100  # more than any seat's number


@kernel
def match_move(scan: Scan, line: Line) -> int:
    """What follows a name holds no colon, so the name ends at the last."""
    for at in range(line.end - 3, line.start, -1):
        if byte_at(scan, at) == _COLON and byte_at(scan, at + 1) == _SPACE:
            line.name_start, line.name_end = line.start, at
            return match_kind(scan, phrases.MOVES, at + 2, line.end, line)
    return UNMATCHED


@kernel
def _kind_of(scan: Scan, line: Line) -> int:
    if line.end - line.start > scans.LONGEST_LINE_BYTES:
        return UNMATCHED
    kind = match_kind(scan, phrases.DEALER_FIRST, line.start, line.end, line)
    if kind == UNMATCHED:
        kind = match_move(scan, line)
    if kind == UNMATCHED:
        kind = match_kind(scan, phrases.REMARKS, line.start, line.end, line)
    return kind


@kernel
def match_lines(scan: Scan, at: int, end: int) -> None:
    """Fill `scan.lines` with those that say something."""
    scan.line_count = 0
    while at < end:
        line = scan.lines[scan.line_count]
        at = take_line(scan, at, end, line)
        line.kind = _kind_of(scan, line) if line.start < line.end else phrases.NOTHING
        if line.kind == UNMATCHED:
            note_unknown(scan, line)
        elif scan.line_count == scans.MOST_LINES - 1:
            fail(scan, scans.MANY_ACTIONS, line)
        elif line.kind != phrases.NOTHING:
            scan.line_count += 1


@kernel
def _is_dealt_in(scan: Scan, seat: Line, first_move: int) -> bool:
    """Someone who is said to be away may play the hand all the same."""
    is_away = seat.kind == phrases.SEAT_WITH_REMARK
    for i in range(first_move, scan.line_count):
        line = scan.lines[i]
        if is_same(scan, line.name_start, line.name_end, seat.name_start, seat.name_end):
            if line.kind != phrases.SITS_OUT and line.kind != phrases.DEALT:
                return True
            is_away |= line.kind == phrases.SITS_OUT
    return not is_away


@kernel
def seat_players(scan: Scan, hand: Row, seats: NDArray[Any], button: int) -> int:
    """Seat those who are dealt in, from the button's left. Returns how many lines are seats."""
    listed = count = 0
    while listed < min(scan.line_count, 4 * codes.MAX_SEATS):
        if scan.lines[listed].kind not in (phrases.SEAT, phrases.SEAT_WITH_REMARK):
            break
        listed += 1
    for i in range(listed):
        line = scan.lines[i]
        line.kind = phrases.SEAT if _is_dealt_in(scan, line, listed) else phrases.NOTHING
        count += line.kind == phrases.SEAT
    if not 2 <= count <= codes.MAX_SEATS:
        scan.fault_number = count
        fail(scan, scans.SEAT_COUNT, scan.lines[0])
        return listed
    hand.seats = count
    for i in range(listed):
        if scan.lines[i].kind == phrases.SEAT:
            _take_seat(scan, seats, scan.lines[i], _position(scan, listed, i, button))
    return listed


@kernel
def _position(scan: Scan, listed: int, index: int, button: int) -> int:
    position, own = 0, (scan.lines[index].number - button - 1) % _AFTER_THE_BUTTON
    for i in range(listed):
        turn = (scan.lines[i].number - button - 1) % _AFTER_THE_BUTTON
        position += scan.lines[i].kind == phrases.SEAT and (turn, i) < (own, index)
    return position


@kernel
def _take_seat(scan: Scan, seats: NDArray[Any], line: Line, position: int) -> None:
    scan.name_starts[position], scan.name_ends[position] = line.name_start, line.name_end
    seat = seats[position]
    seat.number, seat.stack, seat.staked = line.number, amount_of(scan, line), UNSTATED
    seat.result = seat.cash_out = seat.net = 0
    seat.card1 = seat.card2 = UNKNOWN
    if seat.stack > MAX_STACK:
        fail(scan, scans.LARGE_AMOUNT, line)


@kernel
def _deal_board(scan: Scan, hand: Row, line: Line) -> int:
    """Returns the street. A later run shares the cards that came before it."""
    run, street = divmod(line.kind - phrases.BOARD, 4)
    board, first = hand.boards[run], board_size_on(street - 1)
    if run and board[0] == UNKNOWN and hand.boards[run - 1, 0] != UNKNOWN:
        for place in range(first):
            board[place] = hand.boards[0, place]
    count = read_cards(scan, line)
    if board[first] != UNKNOWN or (first and board[first - 1] == UNKNOWN) or first + count > 5:
        fail(scan, scans.BOARD_ORDER, line)
    else:
        for i in range(count):
            board[first + i] = scan.cards[i]
    return int(street)


@kernel
def _live_posts(hand: Row, entries: NDArray[Any], seat: int) -> int:
    total = 0
    for i in range(min(hand.entries, 4 * codes.MAX_SEATS)):
        if entries[i].seat == seat and codes.SMALL_BLIND <= entries[i].kind <= codes.POSTED_BLIND:
            total = min(total + entries[i].amount, MAX_STACK)
    return total


@kernel
def _last_raiser(hand: Row, entries: NDArray[Any]) -> int:
    for i in range(hand.entries - 1, -1, -1):
        if entries[i].kind in (codes.BET, codes.RAISE):
            return int(entries[i].seat)
    return codes.NOBODY


@kernel
def _act(hand: Row, entries: NDArray[Any], seat: int, street: int, kind: int, amount: int) -> None:
    entry = entries[hand.entries]
    entry.seat, entry.street, entry.kind, entry.amount = seat, street, kind, amount
    hand.entries += 1


@kernel
def _add_entries(
    scan: Scan, hand: Row, entries: NDArray[Any], seat: int, street: int, line: Line
) -> None:
    amount = amount_of(scan, line)
    if line.kind <= codes.DEAD_BLIND:
        _act(hand, entries, seat, street, line.kind, amount)
    elif line.kind == phrases.BOTH_BLINDS:
        live = min(amount, hand.big_blind)
        _act(hand, entries, seat, street, codes.DEAD_BLIND, amount - live)
        _act(hand, entries, seat, street, codes.POSTED_BLIND, live)
    elif line.kind == phrases.STRADDLES_TO:
        # GGPoker states a total, which includes the seat's blind or last straddle.
        added = max(amount - _live_posts(hand, entries, seat), 0)
        _act(hand, entries, seat, street, codes.STRADDLE, added)
    elif line.kind == phrases.FOLDS_SHOWING or _last_raiser(hand, entries) != seat:
        # After a Bet & Muck that is only called, the "fold" merely gives up the showdown.
        _act(hand, entries, seat, street, codes.FOLD, 0)


@kernel
def _add_payment(scan: Scan, hand: Row, player: Row, line: Line) -> None:
    amount = payment_of(scan, line)
    if line.kind == phrases.TAKES_BACK:
        hand.uncalled = max(hand.uncalled, 0) + amount
    elif line.kind == phrases.COLLECTS:
        player.result += amount
    else:
        player.cash_out += -amount if line.kind == phrases.IS_CHARGED else amount


@kernel
def read_play(
    scan: Scan, hand: Row, seats: NDArray[Any], entries: NDArray[Any], first_line: int
) -> int:
    """Returns the seat to which alone the file deals cards, or NOBODY."""
    street, owner, dealt, paid, cashed_out = codes.PREFLOP, codes.NOBODY, 0, 0, 0
    for i in range(first_line, scan.line_count):
        line = scan.lines[i]
        kind, seat = line.kind, seat_named(scan, hand, line)
        if kind >= phrases.BOARD:
            street = _deal_board(scan, hand, line)
        elif kind == phrases.PROMOTION:
            hand.promotion += payment_of(scan, line)
        elif kind == phrases.SITS_OUT:
            continue
        elif seat == codes.NOBODY and kind <= codes.DEAD_BLIND:
            fail(scan, scans.UNREADABLE_LINE, line)  # the player's seat may be damaged
        elif seat == codes.NOBODY or kind in (phrases.SEAT, phrases.SEAT_WITH_REMARK):
            note_unknown(scan, line)
        elif kind >= phrases.TAKES_BACK:
            _add_payment(scan, hand, seats[seat], line)
            # PokerStars' cash-out buys the player's whole claim on the pot.
            earlier = paid if kind == phrases.CASHES_OUT else cashed_out
            if kind != phrases.TAKES_BACK and line.whole + line.hundredths:
                if (earlier >> seat) & 1:
                    fail(scan, scans.PAID_AGAIN, line)
                paid |= 1 << seat
                cashed_out |= (kind == phrases.CASHES_OUT) << seat
        elif kind == phrases.DEALT:
            if reveal(scan, seats[seat], line):
                dealt |= 1 << seat
                owner = seat if dealt == 1 << seat else codes.NOBODY
        else:
            if kind in (phrases.SHOWS, phrases.FOLDS_SHOWING):
                hand.shown |= (reveal(scan, seats[seat], line) == 2) << seat
            if kind != phrases.SHOWS:
                _add_entries(scan, hand, entries, seat, street, line)
        if hand.entries > codes.MAX_ACTIONS:
            fail(scan, scans.MANY_ACTIONS, line)
        if scan.fault:
            break
    return owner
