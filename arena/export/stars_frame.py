"""Writing PokerStars text: a hand's header and summary."""

from arena.export.records import NEVER, Row, Rows, is_stack_unknown
from arena.log.schema import UNKNOWN_STACK
from arena.util.text_buffer import (
    MAX_TEXT_BYTES,
    TextBuffer,
    put,
    put_card,
    put_money,
    put_number,
    put_text,
    put_three,
)
from arena_envs.cards.evaluator import category, sum_cards, value_with
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel


@kernel
def put_hole_cards(out: TextBuffer, player: Row) -> None:
    put(out, b"[")
    put_card(out, player.card1)
    if player.card2 >= 0:
        put(out, b" ")
        put_card(out, player.card2)
    put(out, b"]")


@kernel
def put_board(out: TextBuffer, hand: Row, run: int, start: int, end: int) -> None:
    for place in range(start, end):
        put(out, b" " if place > start else b"[")
        put_card(out, hand.boards[run, place])
    put(out, b"]")


@kernel
def put_run(out: TextBuffer, run: int) -> None:
    put(out, (b"FIRST ", b"SECOND ", b"THIRD ")[run])


@kernel
def _cards_on(hand: Row, run: int) -> int:
    size = 0
    while size < 5 and hand.boards[run, size] >= 0:
        size += 1
    return size


@kernel
def put_holding(out: TextBuffer, hand: Row, player: Row, run: int) -> None:
    rank = int(player.card1 >> 2 == player.card2 >> 2)
    if hand.boards[run, 0] >= 0:
        key, mask = sum_cards(hand.boards[run], _cards_on(hand, run))
        rank = category(value_with(key, mask, player.card1, player.card2))
    low = (b"high card", b"a pair", b"two pair", b"three of a kind", b"a straight", b"a flush")
    put(out, (*low, b"a full house", b"four of a kind", b"a straight flush")[rank])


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
def _put_seat(out: TextBuffer, player: Row) -> None:
    put(out, b"Seat ")
    put_number(out, player.number)
    put(out, b": ")
    put_text(out, player.name)


@kernel
def _put_stakes(out: TextBuffer, hand: Row) -> None:
    put_money(out, hand.small_blind)
    put(out, b"/")
    put_money(out, hand.big_blind)
    if hand.cap:
        put(out, b" - ")
        put_money(out, hand.cap)
        put(out, b" Cap - ")
    if hand.has_code:
        put(out, b" ")
        put_text(out, hand.currency)


@kernel
def put_header(out: TextBuffer, hand: Row, seats: Rows) -> None:
    put(out, b"PokerStars Zoom Hand #" if hand.fast_fold else b"PokerStars Hand #")
    put_text(out, hand.site_number)
    put(out, b":  Hold'em No Limit (")
    _put_stakes(out, hand)
    for before, day, time in (
        (b") - ", hand.day, hand.time),
        (b" UTC [", hand.new_york_day, hand.new_york_time),
    ):
        put(out, before)
        put_three(out, day, b"/")
        put(out, b" ")
        put_three(out, time, b":")
    put(out, b" ET]\nTable '")
    if _has_table_name(hand):
        put_text(out, hand.table)
    else:
        put(out, b"Arena ")
        put_number(out, hand.session + 1)
    put(out, b"' ")
    put_number(out, _table_size(hand, seats))
    put(out, b"-max (Play Money) Seat #" if hand.in_chips else b"-max Seat #")
    put_number(out, seats[hand.seats - 1].number)
    put(out, b" is the button\n")
    first = _first_by_number(seats)
    deep = min(hand.pot + hand.uncalled + 100 * hand.big_blind, UNKNOWN_STACK)
    for i in range(hand.seats):
        player = seats[(first + i) % hand.seats]
        _put_seat(out, player)
        put(out, b" (")
        put_money(out, deep if is_stack_unknown(hand, player) else player.stack)
        put(out, b" in chips) \n")


@kernel
def _put_fate(out: TextBuffer, hand: Row, player: Row) -> None:
    if player.folded_on != NEVER:
        streets = (b"before Flop", b"on the Flop", b"on the Turn", b"on the River")
        put(out, b" folded ")
        put(out, streets[player.folded_on])
        put(out, b"" if player.staked else b" (didn't bet)")
    elif hand.contenders > 1 and (player.card2 >= 0 or not player.won):
        shows = player.shown or player.won
        put(out, b" showed " if shows else b" mucked ")
        if player.card2 >= 0:
            put_hole_cards(out, player)
        if player.won:
            put(out, b" and won (")
            put_money(out, player.won)
        if shows:
            put(out, b") with " if player.won else b" and lost with ")
            put_holding(out, hand, player, 0)
    else:
        put(out, b" collected (")
        put_money(out, player.won)
        put(out, b")")
    put(out, b"\n")


@kernel
def put_summary(out: TextBuffer, hand: Row, seats: Rows, entries: Rows) -> None:
    put(out, b"*** SUMMARY ***\nTotal pot ")
    put_money(out, hand.pot)
    put(out, b" | Rake ")
    put_money(out, hand.rake + hand.fees)
    put(out, (b" \n", b" \nHand was run twice\n", b" \nHand was run three times\n")[hand.runs - 1])
    for run in range(hand.runs if hand.boards[0, 0] >= 0 else 0):
        if hand.runs > 1:
            put_run(out, run)
        put(out, b"Board ")
        put_board(out, hand, run, 0, _cards_on(hand, run))
        put(out, b"\n")
    small_blind = big_blind = codes.NOBODY
    for entry in entries:
        small_blind = entry.seat if entry.kind == codes.SMALL_BLIND else small_blind
        big_blind = entry.seat if entry.kind == codes.BIG_BLIND else big_blind
    first = _first_by_number(seats)
    for i in range(hand.seats):
        seat = (first + i) % hand.seats
        _put_seat(out, seats[seat])
        if seat == hand.seats - 1:
            put(out, b" (button)")
        if seat in (small_blind, big_blind):
            put(out, b" (small blind)" if seat == small_blind else b" (big blind)")
        _put_fate(out, hand, seats[seat])


@kernel
def put_origin(out: TextBuffer, hand: Row, seats: Rows) -> None:
    """What the format has no place for. `read_origin` in sites/stars/origin.py reads it."""
    is_plain = hand.from_stars and hand.dated and _has_table_name(hand) and not hand.fees
    if is_plain and (hand.has_code or hand.in_chips) and not hand.unknown_rake:
        return
    put(out, b'Holdem Arena said, "source=')
    put_text(out, hand.source)
    put(out, b"&id=")
    put_text(out, hand.hand_id)
    put(out, b"&currency=")
    put_text(out, hand.currency)
    put(out, b"&size=")
    put_number(out, hand.max_seats)
    put(out, b"&seats=")
    for seat in range(hand.seats):
        put(out, b"o" if seat == hand.hero else b"a" if seats[seat].anonymous else b"-")
    if hand.fees:
        put(out, b"&fees=")
        put_money(out, hand.fees)
    if hand.unknown_rake:
        put(out, b"&unknown-rake=1")
    put(out, b"" if hand.dated else b"&undated=1")
    put(out, b'"\n' if _has_table_name(hand) else b'&unnamed=1"\n')
