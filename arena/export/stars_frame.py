"""Writing PokerStars text: a hand's header and summary."""

from arena.export.records import NEVER, Row, Rows
from arena.export.text_buffer import (
    MAX_TEXT_BYTES,
    Page,
    put,
    put_card,
    put_money,
    put_number,
    put_text,
    put_three,
)
from arena.formats.draft import UNKNOWN_STACK
from arena_envs.cards.evaluator import category, sum_cards, value_with
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel


@kernel
def put_hole_cards(page: Page, player: Row) -> None:
    put(page, b"[")
    put_card(page, player.card1)
    if player.card2 >= 0:
        put(page, b" ")
        put_card(page, player.card2)
    put(page, b"]")


@kernel
def put_board(page: Page, hand: Row, run: int, start: int, end: int) -> None:
    for place in range(start, end):
        put(page, b" " if place > start else b"[")
        put_card(page, hand.boards[run, place])
    put(page, b"]")


@kernel
def put_run(page: Page, run: int) -> None:
    put(page, (b"FIRST ", b"SECOND ", b"THIRD ")[run])


@kernel
def _cards_on(hand: Row, run: int) -> int:
    size = 0
    while size < 5 and hand.boards[run, size] >= 0:
        size += 1
    return size


@kernel
def put_holding(page: Page, hand: Row, player: Row, run: int) -> None:
    rank = int(player.card1 >> 2 == player.card2 >> 2)
    if hand.boards[run, 0] >= 0:
        key, mask = sum_cards(hand.boards[run], _cards_on(hand, run))
        rank = category(value_with(key, mask, player.card1, player.card2))
    low = (b"high card", b"a pair", b"two pair", b"three of a kind", b"a straight", b"a flush")
    put(page, (*low, b"a full house", b"four of a kind", b"a straight flush")[rank])


@kernel
def _first_by_number(seats: Rows) -> int:
    first = 0
    for seat in range(len(seats)):
        first = seat if seats[seat].number < seats[first].number else first
    return first


@kernel
def _table_size(hand: Row, seats: Rows) -> int:
    """iPoker numbers the seats of a six-seat table up to 10, which trackers would refuse."""
    return int(max(hand.max_seats, seats[_first_by_number(seats) - 1].number))


@kernel
def _has_table_name(hand: Row) -> bool:
    return bool(hand.table & MAX_TEXT_BYTES)


@kernel
def _put_seat(page: Page, player: Row) -> None:
    put(page, b"Seat ")
    put_number(page, player.number)
    put(page, b": ")
    put_text(page, player.name)


@kernel
def _put_stakes(page: Page, hand: Row) -> None:
    put_money(page, hand.small_blind)
    put(page, b"/")
    put_money(page, hand.big_blind)
    if hand.cap:
        put(page, b" - ")
        put_money(page, hand.cap)
        put(page, b" Cap - ")
    if hand.has_code:
        put(page, b" ")
        put_text(page, hand.currency)


@kernel
def put_header(page: Page, hand: Row, seats: Rows) -> None:
    put(page, b"PokerStars Zoom Hand #" if hand.fast_fold else b"PokerStars Hand #")
    put_text(page, hand.site_number)
    put(page, b":  Hold'em No Limit (")
    _put_stakes(page, hand)
    for before, day, time in (
        (b") - ", hand.day, hand.time),
        (b" UTC [", hand.new_york_day, hand.new_york_time),
    ):
        put(page, before)
        put_three(page, day, b"/")
        put(page, b" ")
        put_three(page, time, b":")
    put(page, b" ET]\nTable '")
    if _has_table_name(hand):
        put_text(page, hand.table)
    else:
        put(page, b"Arena ")
        put_number(page, hand.session + 1)
    put(page, b"' ")
    put_number(page, _table_size(hand, seats))
    put(page, b"-max (Play Money) Seat #" if hand.in_chips else b"-max Seat #")
    put_number(page, seats[hand.seats - 1].number)
    put(page, b" is the button\n")
    first, deep = _first_by_number(seats), hand.pot + hand.uncalled + 100 * hand.big_blind
    for i in range(hand.seats):
        player = seats[(first + i) % hand.seats]
        _put_seat(page, player)
        put(page, b" (")
        put_money(page, deep if player.stack == UNKNOWN_STACK else player.stack)
        put(page, b" in chips) \n")


@kernel
def _put_fate(page: Page, hand: Row, player: Row) -> None:
    if player.folded_on != NEVER:
        streets = (b"before Flop", b"on the Flop", b"on the Turn", b"on the River")
        put(page, b" folded ")
        put(page, streets[player.folded_on])
        put(page, b"" if player.staked else b" (didn't bet)")
    elif hand.contenders > 1 and (player.card2 >= 0 or not player.won):
        shows = player.shown or player.won
        put(page, b" showed " if shows else b" mucked ")
        if player.card2 >= 0:
            put_hole_cards(page, player)
        if player.won:
            put(page, b" and won (")
            put_money(page, player.won)
        if shows:
            put(page, b") with " if player.won else b" and lost with ")
            put_holding(page, hand, player, 0)
    else:
        put(page, b" collected (")
        put_money(page, player.won)
        put(page, b")")
    put(page, b"\n")


@kernel
def put_summary(page: Page, hand: Row, seats: Rows, moves: Rows) -> None:
    put(page, b"*** SUMMARY ***\nTotal pot ")
    put_money(page, hand.pot)
    put(page, b" | Rake ")
    put_money(page, hand.rake + hand.fees)
    put(page, (b" \n", b" \nHand was run twice\n", b" \nHand was run three times\n")[hand.runs - 1])
    for run in range(hand.runs if hand.boards[0, 0] >= 0 else 0):
        if hand.runs > 1:
            put_run(page, run)
        put(page, b"Board ")
        put_board(page, hand, run, 0, _cards_on(hand, run))
        put(page, b"\n")
    small_blind = big_blind = codes.NOBODY
    for move in moves:
        small_blind = move.seat if move.kind == codes.SMALL_BLIND else small_blind
        big_blind = move.seat if move.kind == codes.BIG_BLIND else big_blind
    first = _first_by_number(seats)
    for i in range(hand.seats):
        seat = (first + i) % hand.seats
        _put_seat(page, seats[seat])
        if seat == hand.seats - 1:
            put(page, b" (button)")
        if seat in (small_blind, big_blind):
            put(page, b" (small blind)" if seat == small_blind else b" (big blind)")
        _put_fate(page, hand, seats[seat])


@kernel
def put_origin(page: Page, hand: Row, seats: Rows) -> None:
    """What the format has no place for. `read_origin` in stars_header.py reads it."""
    is_plain = hand.from_stars and hand.dated and _has_table_name(hand) and not hand.fees
    if is_plain and (hand.has_code or hand.in_chips):
        return
    put(page, b'Holdem Arena said, "source=')
    put_text(page, hand.source)
    put(page, b"&id=")
    put_text(page, hand.hand_id)
    put(page, b"&currency=")
    put_text(page, hand.currency)
    put(page, b"&size=")
    put_number(page, hand.max_seats)
    put(page, b"&seats=")
    for seat in range(hand.seats):
        put(page, b"o" if seat == hand.hero else b"a" if seats[seat].anonymous else b"-")
    if hand.fees:
        put(page, b"&fees=")
        put_money(page, hand.fees)
    put(page, b"" if hand.dated else b"&undated=1")
    put(page, b'"\n' if _has_table_name(hand) else b'&unnamed=1"\n')
