"""Writing PokerStars text: the course of a hand. stars_frame.py writes what surrounds it."""

import re
from urllib.parse import quote

from arena.export.records import NEVER, Row, Rows, Writer, board_size
from arena.export.stars_frame import (
    put_board,
    put_header,
    put_holding,
    put_hole_cards,
    put_origin,
    put_run,
    put_summary,
)
from arena.export.text_buffer import FULL_BYTES, Page, put, put_money, put_text
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel

_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029\ufeff]|^\s|\s$")


def one_line(name: str) -> str:
    """A name that can neither start a new line nor lose its edges."""
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", name)


@kernel
def _says(page: Page, player: Row, words: bytes) -> None:
    put_text(page, player.name)
    put(page, words)


@kernel
def _put_posts(page: Page, seats: Rows, moves: Rows) -> int:
    """Returns how many moves are posts."""
    i, has_big_blind = 0, False
    while i < len(moves) and moves[i].kind >= codes.ANTE:
        move, amount = moves[i], moves[i].amount
        i += 1
        words = b": posts big blind "
        if move.kind == codes.ANTE:
            words = b": posts the ante "
        elif move.kind == codes.STRADDLE:
            words = b": posts straddle "
        elif move.kind == codes.SMALL_BLIND:
            words = b": posts small blind "
        elif move.kind == codes.DEAD_BLIND:
            words = b": posts small blind " if has_big_blind else b": posts dead blind "
            if (
                i < len(moves)
                and moves[i].kind == codes.POSTED_BLIND
                and moves[i].seat == move.seat
            ):
                move, words = moves[i], b": posts small & big blinds "
                amount += move.amount
                i += 1
        has_big_blind |= move.kind == codes.BIG_BLIND
        _says(page, seats[move.seat], words)
        put_money(page, amount)
        put(page, b" and is all-in\n" if move.all_in else b"\n")
    return i


@kernel
def _put_deal(page: Page, hand: Row, seats: Rows) -> None:
    """The hero's cards, and those that are known but come up nowhere else in the text."""
    put(page, b"*** HOLE CARDS ***\n")
    deals_all = hand.is_seen_whole and hand.hero == codes.NOBODY and not hand.from_stars
    for i in range(hand.seats):
        seat = (i + max(hand.hero, 0)) % hand.seats  # trackers take the first for the hero
        player = seats[seat]
        at_showdown = player.folded_on == NEVER and hand.contenders > 1
        is_dealt = deals_all or seat == hand.hero or not (player.shown or at_showdown)
        if is_dealt and player.card2 >= 0:
            put(page, b"Dealt to ")
            _says(page, player, b" ")
            put_hole_cards(page, player)
            put(page, b"\n")


@kernel
def _put_street(page: Page, hand: Row, run: int, street: int, is_repeated: bool) -> None:
    put(page, b"*** ")
    if is_repeated:
        put_run(page, run)
    put(page, (b"", b"FLOP *** ", b"TURN *** ", b"RIVER *** ")[street])
    if street > codes.FLOP:
        put_board(page, hand, run, 0, board_size(street - 1))
        put(page, b" ")
    put_board(page, hand, run, board_size(street - 1), board_size(street))
    put(page, b"\n")


@kernel
def _put_decision(page: Page, player: Row, move: Row) -> None:
    if move.kind == codes.FOLD:
        _says(page, player, b": folds ")
        if player.shown:
            put_hole_cards(page, player)
    elif move.kind == codes.CHECK:
        _says(page, player, b": checks ")
    elif move.kind == codes.RAISE:
        _says(page, player, b": raises ")
        put_money(page, move.over)
        put(page, b" to ")
        put_money(page, move.total)
    else:
        _says(page, player, b": calls " if move.kind == codes.CALL else b": bets ")
        put_money(page, move.amount)
    put(page, b" and is all-in\n" if move.all_in else b"\n")


@kernel
def _put_shows(page: Page, hand: Row, seats: Rows, run: int) -> None:
    for player in seats:
        if player.shown and player.folded_on == NEVER:
            _says(page, player, b": shows ")
            put_hole_cards(page, player)
            put(page, b" (")
            put_holding(page, hand, player, run)
            put(page, b")\n")
        elif player.card1 >= 0 > player.card2:
            _says(page, player, b": shows ")
            put_hole_cards(page, player)
            put(page, b"\n")
        elif player.folded_on == NEVER and hand.contenders > 1 and not player.won:
            _says(page, player, b": mucks hand \n")


@kernel
def _put_payouts(page: Page, hand: Row, seats: Rows) -> None:
    for player in seats:
        if player.won:
            _says(page, player, b" collected ")
            put_money(page, player.won)
            put(page, b" from pot\n")
            if hand.contenders == 1 and player.card1 < 0:
                _says(page, player, b": doesn't show hand \n")
        if player.cash_out:
            gains = player.cash_out > 0
            _says(page, player, b" cashed out the hand for " if gains else b": Pays Cashout Risk (")
            put_money(page, abs(player.cash_out))
            put(page, b"\n" if gains else b")\n")


@kernel
def _put_play(page: Page, hand: Row, seats: Rows, moves: Rows) -> None:
    if hand.promotion:
        put(page, b"Cash Drop to Pot : total ")
        put_money(page, hand.promotion)
        put(page, b"\n")
    posts, street = _put_posts(page, seats, moves), codes.PREFLOP
    _put_deal(page, hand, seats)
    for i in range(posts, len(moves)):
        if moves[i].street > street:
            street += 1
            _put_street(page, hand, 0, street, False)
        _put_decision(page, seats[moves[i].seat], moves[i])
    if hand.uncalled:
        put(page, b"Uncalled bet (")
        put_money(page, hand.uncalled)
        put(page, b") returned to ")
        _says(page, seats[hand.leader], b"\n")
    if hand.contenders > 1:
        for run in range(hand.runs):
            for later in range(street + 1, codes.RIVER + 1):
                _put_street(page, hand, run, later, hand.runs > 1)
    for run in range(hand.runs):
        if hand.contenders > 1:
            put(page, b"*** ")
            if hand.runs > 1:
                put_run(page, run)
            put(page, b"SHOW DOWN ***\n")
        _put_shows(page, hand, seats, run)
    _put_payouts(page, hand, seats)


@kernel
def _write(page: Page, hands: Rows, all_seats: Rows, all_moves: Rows, done: int) -> int:
    while done < len(hands) and page.size < FULL_BYTES:
        hand = hands[done]
        page.decimals, page.sign = hand.decimals, hand.sign
        seats = all_seats[hand.first_seat : hand.first_seat + hand.seats]
        moves = all_moves[hand.first_move : hand.first_move + hand.moves]
        put_header(page, hand, seats)
        _put_play(page, hand, seats, moves)
        put_summary(page, hand, seats, moves)
        put_origin(page, hand, seats)
        put(page, b"\n\n\n")
        done += 1
    return done


WRITER = Writer(".txt", _write, quote, one_line, quote)
