"""Writing PHH. The fields that start with `_` are our own; sites/phh.py reads them back."""

import json

from arena.export.records import NEVER, Row, Rows, Writer, is_stack_unknown
from arena.util.text_buffer import (
    FULL_BYTES,
    TextBuffer,
    put,
    put_amount,
    put_card,
    put_number,
    put_text,
    put_time_of_day,
)
from arena_envs.engine import codes
from arena_envs.engine.betting import board_size_on
from arena_envs.jit.kernels import kernel

# The fields with an item for each seat.
_ANTES, _BLINDS, _STACKS, _NUMBERS, _NAMES, _FINISHING, _WON, _CASH_OUTS, _ANONYMOUS, _SHOWN = (
    range(10)
)


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


@kernel
def _ante(seat: int, entries: Rows) -> int:
    total = 0
    for entry in entries:
        if entry.kind < codes.ANTE:
            break
        if entry.seat == seat and (entry.kind == codes.ANTE or entry.kind == codes.DEAD_BLIND):
            total += entry.amount
    return total


@kernel
def _blind(hand: Row, seat: int, place: int, stack: int, entries: Rows) -> int:
    """What the seat owes, which a short stack may not have paid. Out of turn, it is negative."""
    owed = hand.small_blind if place == 0 else hand.big_blind if place == 1 else 0
    blind = owed if _ante(seat, entries) == stack else 0
    for entry in entries:
        if entry.kind < codes.ANTE:
            break
        if entry.seat == seat and codes.SMALL_BLIND <= entry.kind <= codes.POSTED_BLIND:
            blind = max(entry.total, owed) if entry.all_in else entry.total
            blind = -entry.total if entry.kind == codes.POSTED_BLIND else blind
    return int(blind)


@kernel
def _per_seat(
    out: TextBuffer, name: bytes, field: int, hand: Row, seats: Rows, entries: Rows
) -> None:
    put(out, name)
    for place in range(hand.seats):
        put(out, b", " if place else b" = [")
        player = seats[place]
        poster = 1 - place if hand.seats == 2 else place  # heads-up, posts are listed in reverse
        if field == _ANTES:
            put_amount(out, _ante(poster, entries))
        elif field == _BLINDS:
            put_amount(out, _blind(hand, poster, place, seats[poster].stack, entries))
        elif field == _NUMBERS:
            put_number(out, player.number)
        elif field == _NAMES:
            put_text(out, player.name)
        elif field in (_WON, _CASH_OUTS):
            put_amount(out, player.won if field == _WON else player.cash_out)
        elif field in (_ANONYMOUS, _SHOWN):
            is_set = player.shown if field == _SHOWN else player.anonymous
            put(out, b"true" if is_set else b"false")
        elif is_stack_unknown(hand, player):
            put(out, b"inf")
        else:
            put_amount(out, player.stack + (player.net if field == _FINISHING else 0))
    put(out, b"]\n")


@kernel
def _amount_field(out: TextBuffer, name: bytes, units: int) -> None:
    if units:
        put(out, name)
        put_amount(out, units)
        put(out, b"\n")


@kernel
def _text_field(out: TextBuffer, name: bytes, text: int) -> None:
    start = out.size
    put(out, name)
    put_text(out, text)
    if out.size == start + len(name):
        out.size = start
    else:
        put(out, b"\n")


@kernel
def _player(out: TextBuffer, before: bytes, seat: int, after: bytes) -> None:
    put(out, before)
    put_number(out, seat + 1)
    put(out, after)


@kernel
def _deal(out: TextBuffer, hand: Row, street: int) -> None:
    put(out, b", 'd db ")
    for place in range(board_size_on(street - 1), board_size_on(street)):
        put_card(out, hand.boards[0, place])
    put(out, b"'")


@kernel
def _hole_cards(out: TextBuffer, player: Row) -> None:
    put_card(out, player.card1)
    put_card(out, player.card2)
    put(out, b"'")


@kernel
def _actions(out: TextBuffer, hand: Row, seats: Rows, entries: Rows) -> None:
    for seat in range(hand.seats):
        _player(out, b", 'd dh p" if seat else b"actions = ['d dh p", seat, b" ")
        _hole_cards(out, seats[seat])
    street = codes.PREFLOP
    for entry in entries:
        if entry.street > street:
            street += 1
            _deal(out, hand, street)
        if entry.kind < codes.BET:
            _player(out, b", 'p", entry.seat, b" f'" if entry.kind == codes.FOLD else b" cc'")
        elif entry.kind < codes.ANTE:
            # Stricter readers refuse such a raise, and a call comes to the same stacks.
            words = b" cc # uncallable raise to " if entry.is_idle else b" cbr "
            _player(out, b", 'p", entry.seat, words)
            put_amount(out, entry.total)
            put(out, b"'")
    if hand.contenders > 1:
        for seat in range(hand.seats):
            if seats[seat].folded_on == NEVER and seats[seat].shown:
                _player(out, b", 'p", seat, b" sm ")
                _hole_cards(out, seats[seat])
        for later in range(street + 1, codes.RIVER + 1):
            _deal(out, hand, later)
        for seat in range(hand.seats):
            if seats[seat].folded_on == NEVER and not seats[seat].shown and not seats[seat].won:
                _player(out, b", 'p", seat, b" sm'")
    put(out, b"]\n")


@kernel
def _irregular_posts(out: TextBuffer, hand: Row, entries: Rows) -> None:
    """The posts in order, unless they are just the two blinds in their usual seats."""
    posts = usual = 0
    while posts < len(entries) and entries[posts].kind >= codes.ANTE:
        entry, seat = entries[posts], 1 - posts if hand.seats == 2 else posts
        owed = hand.big_blind if posts else hand.small_blind
        usual += (
            entry.kind == codes.SMALL_BLIND + posts and entry.seat == seat and entry.amount == owed
        )
        posts += 1
    if posts == usual == 2:
        return
    put(out, b"_small_blind = ")
    put_amount(out, hand.small_blind)
    put(out, b"\n_posts = [")
    for i in range(posts):
        _player(out, b", 'p" if i else b"'p", entries[i].seat, b" ")
        words = (
            b"ante ",
            b"small blind ",
            b"big blind ",
            b"straddle ",
            b"posted blind ",
            b"dead blind ",
        )
        put(out, words[entries[i].kind - codes.ANTE])
        put_amount(out, entries[i].amount)
        put(out, b"'")
    put(out, b"]\n")


@kernel
def _description(out: TextBuffer, hand: Row) -> None:
    _text_field(out, b"venue = ", hand.source)
    _text_field(out, b"hand = ", hand.hand_id)
    _text_field(out, b"table = ", hand.table)
    if not hand.in_chips:
        _text_field(out, b"currency = ", hand.currency)
    put(out, b"seat_count = ")
    put_number(out, hand.max_seats)
    if hand.dated:
        put(out, b"\nyear = ")
        put_number(out, hand.day // 10_000)
        put(out, b"\nmonth = ")
        put_number(out, hand.day // 100 % 100)
        put(out, b"\nday = ")
        put_number(out, hand.day % 100)
        put(out, b"\ntime_zone = 'UTC'\ntime = ")
        put_time_of_day(out, hand.time, hand.milliseconds)
    put(out, b"\n")


@kernel
def _extensions(out: TextBuffer, hand: Row, seats: Rows, entries: Rows) -> None:
    _irregular_posts(out, hand, entries)
    cash_outs = anonymous = shown_early = False
    for player in seats:
        cash_outs |= player.cash_out != 0
        anonymous |= player.anonymous != 0
        shown_early |= player.shown != 0 and (player.folded_on != NEVER or hand.contenders == 1)
    if hand.rake or cash_outs:
        put(out, b"_rake = ")
        put_amount(out, hand.rake)
        put(out, b"\n")
    _amount_field(out, b"_fees = ", hand.fees)
    _amount_field(out, b"_promotion = ", hand.promotion)
    _amount_field(out, b"_cap = ", hand.cap)
    for name, field, is_needed in (
        (b"_cash_outs", _CASH_OUTS, cash_outs),
        (b"_anonymous", _ANONYMOUS, anonymous),
        (b"_shown", _SHOWN, shown_early),
    ):
        if is_needed:
            _per_seat(out, name, field, hand, seats, entries)
    for run in range(1, hand.runs):
        put(out, b", '" if run > 1 else b"_other_boards = ['")
        for place in range(5):
            put_card(out, hand.boards[run, place])
        put(out, b"'" if run + 1 < hand.runs else b"']\n")
    if hand.hero != codes.NOBODY:
        _text_field(out, b"_owner = ", seats[hand.hero].name)
    if hand.unknown_rake:
        put(out, b"_unknown_rake = true\n")
    put(out, b"_fast_fold = true\n\n" if hand.fast_fold else b"\n")


@kernel
def _write_hand(out: TextBuffer, hand: Row, seats: Rows, entries: Rows) -> None:
    has_dead_money = False
    for entry in entries:
        has_dead_money |= entry.kind == codes.DEAD_BLIND
    put(out, b"[")
    put_number(out, hand.ordinal)
    put(out, b"]\nvariant = 'NT'\nante_trimming_status = ")
    put(out, b"false\n" if has_dead_money else b"true\n")
    _amount_field(out, b"min_bet = ", hand.big_blind)
    for name, field in (
        (b"antes", _ANTES),
        (b"blinds_or_straddles", _BLINDS),
        (b"starting_stacks", _STACKS),
        (b"finishing_stacks", _FINISHING),
        (b"winnings", _WON),
        (b"players", _NAMES),
        (b"seats", _NUMBERS),
    ):
        _per_seat(out, name, field, hand, seats, entries)
    _actions(out, hand, seats, entries)
    _description(out, hand)
    _extensions(out, hand, seats, entries)


@kernel
def _write(out: TextBuffer, hands: Rows, all_seats: Rows, all_entries: Rows, done: int) -> int:
    while done < len(hands) and out.size < FULL_BYTES:
        hand = hands[done]
        out.decimals = hand.decimals
        seats = all_seats[hand.first_seat : hand.first_seat + hand.seats]
        _write_hand(
            out, hand, seats, all_entries[hand.first_entry : hand.first_entry + hand.entries]
        )
        done += 1
    return done


WRITER = Writer(".phhs", _write, toml_string, toml_string, toml_string)
