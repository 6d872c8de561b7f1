"""Writing PHH. The fields that start with `_` are our own; phh.py reads them back."""

import json

from arena.export.records import NEVER, Row, Rows, Writer, board_size
from arena.export.text_buffer import (
    FULL_BYTES,
    Page,
    put,
    put_amount,
    put_card,
    put_number,
    put_text,
    put_time_of_day,
)
from arena.formats.draft import UNKNOWN_STACK
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel

# The fields with an item for each seat.
_ANTES, _BLINDS, _STACKS, _NUMBERS, _NAMES, _FINISHING, _WON, _CASH_OUTS, _ANONYMOUS, _SHOWN = (
    range(10)
)


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


@kernel
def _ante(seat: int, moves: Rows) -> int:
    total = 0
    for move in moves:
        if move.kind < codes.ANTE:
            break
        if move.seat == seat and (move.kind == codes.ANTE or move.kind == codes.DEAD_BLIND):
            total += move.amount
    return total


@kernel
def _blind(hand: Row, seat: int, place: int, stack: int, moves: Rows) -> int:
    """What the seat owes, which a short stack may not have paid. Out of turn, it is negative."""
    owed = hand.small_blind if place == 0 else hand.big_blind if place == 1 else 0
    blind = owed if _ante(seat, moves) == stack else 0
    for move in moves:
        if move.kind < codes.ANTE:
            break
        if move.seat == seat and codes.SMALL_BLIND <= move.kind <= codes.POSTED_BLIND:
            blind = max(move.total, owed) if move.all_in else move.total
            blind = -move.total if move.kind == codes.POSTED_BLIND else blind
    return int(blind)


@kernel
def _per_seat(page: Page, name: bytes, field: int, hand: Row, seats: Rows, moves: Rows) -> None:
    put(page, name)
    for place in range(hand.seats):
        put(page, b", " if place else b" = [")
        player = seats[place]
        poster = 1 - place if hand.seats == 2 else place  # heads-up, posts are listed in reverse
        if field == _ANTES:
            put_amount(page, _ante(poster, moves))
        elif field == _BLINDS:
            put_amount(page, _blind(hand, poster, place, seats[poster].stack, moves))
        elif field == _NUMBERS:
            put_number(page, player.number)
        elif field == _NAMES:
            put_text(page, player.name)
        elif field in (_WON, _CASH_OUTS):
            put_amount(page, player.won if field == _WON else player.cash_out)
        elif field in (_ANONYMOUS, _SHOWN):
            is_set = player.shown if field == _SHOWN else player.anonymous
            put(page, b"true" if is_set else b"false")
        elif player.stack == UNKNOWN_STACK:
            put(page, b"inf")
        else:
            put_amount(page, player.stack + (player.net if field == _FINISHING else 0))
    put(page, b"]\n")


@kernel
def _amount_field(page: Page, name: bytes, units: int) -> None:
    if units:
        put(page, name)
        put_amount(page, units)
        put(page, b"\n")


@kernel
def _text_field(page: Page, name: bytes, text: int) -> None:
    start = page.size
    put(page, name)
    put_text(page, text)
    if page.size == start + len(name):
        page.size = start
    else:
        put(page, b"\n")


@kernel
def _player(page: Page, before: bytes, seat: int, after: bytes) -> None:
    put(page, before)
    put_number(page, seat + 1)
    put(page, after)


@kernel
def _deal(page: Page, hand: Row, street: int) -> None:
    put(page, b", 'd db ")
    for place in range(board_size(street - 1), board_size(street)):
        put_card(page, hand.boards[0, place])
    put(page, b"'")


@kernel
def _hole_cards(page: Page, player: Row) -> None:
    put_card(page, player.card1)
    put_card(page, player.card2)
    put(page, b"'")


@kernel
def _actions(page: Page, hand: Row, seats: Rows, moves: Rows) -> None:
    for seat in range(hand.seats):
        _player(page, b", 'd dh p" if seat else b"actions = ['d dh p", seat, b" ")
        _hole_cards(page, seats[seat])
    street = codes.PREFLOP
    for move in moves:
        if move.street > street:
            street += 1
            _deal(page, hand, street)
        if move.kind < codes.BET:
            _player(page, b", 'p", move.seat, b" f'" if move.kind == codes.FOLD else b" cc'")
        elif move.kind < codes.ANTE:
            # Stricter readers refuse such a raise, and a call comes to the same stacks.
            words = b" cc # uncallable raise to " if move.is_idle else b" cbr "
            _player(page, b", 'p", move.seat, words)
            put_amount(page, move.total)
            put(page, b"'")
    if hand.contenders > 1:
        for seat in range(hand.seats):
            if seats[seat].folded_on == NEVER and seats[seat].shown:
                _player(page, b", 'p", seat, b" sm ")
                _hole_cards(page, seats[seat])
        for later in range(street + 1, codes.RIVER + 1):
            _deal(page, hand, later)
        for seat in range(hand.seats):
            if seats[seat].folded_on == NEVER and not seats[seat].shown and not seats[seat].won:
                _player(page, b", 'p", seat, b" sm'")
    put(page, b"]\n")


@kernel
def _irregular_posts(page: Page, hand: Row, moves: Rows) -> None:
    """The posts in order, unless they are just the two blinds in their usual seats."""
    posts = usual = 0
    while posts < len(moves) and moves[posts].kind >= codes.ANTE:
        move, seat = moves[posts], 1 - posts if hand.seats == 2 else posts
        owed = hand.big_blind if posts else hand.small_blind
        usual += (
            move.kind == codes.SMALL_BLIND + posts and move.seat == seat and move.amount == owed
        )
        posts += 1
    if posts == usual == 2:
        return
    put(page, b"_small_blind = ")
    put_amount(page, hand.small_blind)
    put(page, b"\n_posts = [")
    for i in range(posts):
        _player(page, b", 'p" if i else b"'p", moves[i].seat, b" ")
        words = (
            b"ante ",
            b"small blind ",
            b"big blind ",
            b"straddle ",
            b"posted blind ",
            b"dead blind ",
        )
        put(page, words[moves[i].kind - codes.ANTE])
        put_amount(page, moves[i].amount)
        put(page, b"'")
    put(page, b"]\n")


@kernel
def _description(page: Page, hand: Row) -> None:
    _text_field(page, b"venue = ", hand.source)
    _text_field(page, b"hand = ", hand.hand_id)
    _text_field(page, b"table = ", hand.table)
    if not hand.in_chips:
        _text_field(page, b"currency = ", hand.currency)
    put(page, b"seat_count = ")
    put_number(page, hand.max_seats)
    if hand.dated:
        put(page, b"\nyear = ")
        put_number(page, hand.day // 10_000)
        put(page, b"\nmonth = ")
        put_number(page, hand.day // 100 % 100)
        put(page, b"\nday = ")
        put_number(page, hand.day % 100)
        put(page, b"\ntime_zone = 'UTC'\ntime = ")
        put_time_of_day(page, hand.time, hand.milliseconds)
    put(page, b"\n")


@kernel
def _extensions(page: Page, hand: Row, seats: Rows, moves: Rows) -> None:
    _irregular_posts(page, hand, moves)
    cash_outs = anonymous = shown_early = False
    for player in seats:
        cash_outs |= player.cash_out != 0
        anonymous |= player.anonymous != 0
        shown_early |= player.shown != 0 and (player.folded_on != NEVER or hand.contenders == 1)
    if hand.rake or cash_outs:
        put(page, b"_rake = ")
        put_amount(page, hand.rake)
        put(page, b"\n")
    _amount_field(page, b"_fees = ", hand.fees)
    _amount_field(page, b"_promotion = ", hand.promotion)
    _amount_field(page, b"_cap = ", hand.cap)
    for name, field, is_needed in (
        (b"_cash_outs", _CASH_OUTS, cash_outs),
        (b"_anonymous", _ANONYMOUS, anonymous),
        (b"_shown", _SHOWN, shown_early),
    ):
        if is_needed:
            _per_seat(page, name, field, hand, seats, moves)
    for run in range(1, hand.runs):
        put(page, b", '" if run > 1 else b"_other_boards = ['")
        for place in range(5):
            put_card(page, hand.boards[run, place])
        put(page, b"'" if run + 1 < hand.runs else b"']\n")
    if hand.hero != codes.NOBODY:
        _text_field(page, b"_owner = ", seats[hand.hero].name)
    put(page, b"_fast_fold = true\n\n" if hand.fast_fold else b"\n")


@kernel
def _write_hand(page: Page, hand: Row, seats: Rows, moves: Rows) -> None:
    has_dead_money = False
    for move in moves:
        has_dead_money |= move.kind == codes.DEAD_BLIND
    put(page, b"[")
    put_number(page, hand.ordinal)
    put(page, b"]\nvariant = 'NT'\nante_trimming_status = ")
    put(page, b"false\n" if has_dead_money else b"true\n")
    _amount_field(page, b"min_bet = ", hand.big_blind)
    for name, field in (
        (b"antes", _ANTES),
        (b"blinds_or_straddles", _BLINDS),
        (b"starting_stacks", _STACKS),
        (b"finishing_stacks", _FINISHING),
        (b"winnings", _WON),
        (b"players", _NAMES),
        (b"seats", _NUMBERS),
    ):
        _per_seat(page, name, field, hand, seats, moves)
    _actions(page, hand, seats, moves)
    _description(page, hand)
    _extensions(page, hand, seats, moves)


@kernel
def _write(page: Page, hands: Rows, all_seats: Rows, all_moves: Rows, done: int) -> int:
    while done < len(hands) and page.size < FULL_BYTES:
        hand = hands[done]
        page.decimals = hand.decimals
        seats = all_seats[hand.first_seat : hand.first_seat + hand.seats]
        _write_hand(page, hand, seats, all_moves[hand.first_move : hand.first_move + hand.moves])
        done += 1
    return done


WRITER = Writer(".phhs", _write, toml_string, toml_string, toml_string)
