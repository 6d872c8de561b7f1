"""Writing PokerStars text: the course of a hand. stars_frame.py writes what surrounds it."""

from urllib.parse import quote

from arena.export.records import NEVER, Row, Rows, Writer
from arena.export.stars_frame import (
    put_board,
    put_header,
    put_holding,
    put_hole_cards,
    put_origin,
    put_run,
    put_summary,
)
from arena.formats.escapes import escape
from arena.util.text_buffer import FULL_BYTES, TextBuffer, put, put_money, put_text
from arena_envs.engine import codes
from arena_envs.engine.betting import board_size_on
from arena_envs.jit.kernels import kernel


@kernel
def _says(out: TextBuffer, player: Row, words: bytes) -> None:
    put_text(out, player.name)
    put(out, words)


@kernel
def _put_posts(out: TextBuffer, hand: Row, seats: Rows, entries: Rows) -> int:
    """Returns how many entries are posts."""
    i, has_big_blind = 0, False
    while i < len(entries) and entries[i].kind >= codes.ANTE:
        entry, amount = entries[i], entries[i].amount
        i += 1
        words = b": posts big blind "
        if entry.kind == codes.ANTE:
            words = b": posts the ante "
        elif entry.kind == codes.STRADDLE:
            words = b": posts straddle "
        elif entry.kind == codes.SMALL_BLIND:
            words = b": posts small blind "
        elif entry.kind == codes.DEAD_BLIND:
            words = b": posts small blind " if has_big_blind else b": posts dead blind "
            if (
                i < len(entries)
                and entries[i].kind == codes.POSTED_BLIND
                and entries[i].seat == entry.seat
                and entries[i].amount == hand.big_blind  # as a reader will split their sum
            ):
                entry, words = entries[i], b": posts small & big blinds "
                amount += entry.amount
                i += 1
        has_big_blind |= entry.kind == codes.BIG_BLIND
        _says(out, seats[entry.seat], words)
        put_money(out, amount)
        put(out, b" and is all-in\n" if entry.all_in else b"\n")
    return i


@kernel
def _put_deal(out: TextBuffer, hand: Row, seats: Rows) -> None:
    """The hero's cards, and those that are known but come up nowhere else in the text."""
    put(out, b"*** HOLE CARDS ***\n")
    deals_all = hand.is_seen_whole and hand.hero == codes.NOBODY and not hand.from_stars
    for i in range(hand.seats):
        seat = (hand.hero + 1 + i) % hand.seats  # trackers take the last for the hero
        player = seats[seat]
        at_showdown = player.folded_on == NEVER and hand.contenders > 1
        is_dealt = deals_all or seat == hand.hero or not (player.shown or at_showdown)
        if is_dealt and player.card2 >= 0:
            put(out, b"Dealt to ")
            _says(out, player, b" ")
            put_hole_cards(out, player)
            put(out, b"\n")


@kernel
def _put_street(out: TextBuffer, hand: Row, run: int, street: int, is_repeated: bool) -> None:
    put(out, b"*** ")
    if is_repeated:
        put_run(out, run)
    put(out, (b"", b"FLOP *** ", b"TURN *** ", b"RIVER *** ")[street])
    if street > codes.FLOP:
        put_board(out, hand, run, 0, board_size_on(street - 1))
        put(out, b" ")
    put_board(out, hand, run, board_size_on(street - 1), board_size_on(street))
    put(out, b"\n")


@kernel
def _put_decision(out: TextBuffer, player: Row, entry: Row) -> None:
    if entry.kind == codes.FOLD:
        _says(out, player, b": folds ")
        if player.shown:
            put_hole_cards(out, player)
    elif entry.kind == codes.CHECK:
        _says(out, player, b": checks ")
    elif entry.kind == codes.RAISE:
        _says(out, player, b": raises ")
        put_money(out, entry.over)
        put(out, b" to ")
        put_money(out, entry.total)
    else:
        _says(out, player, b": calls " if entry.kind == codes.CALL else b": bets ")
        put_money(out, entry.amount)
    put(out, b" and is all-in\n" if entry.all_in else b"\n")


@kernel
def _put_shows(out: TextBuffer, hand: Row, seats: Rows, run: int) -> None:
    for player in seats:
        if player.shown and player.folded_on == NEVER:
            _says(out, player, b": shows ")
            put_hole_cards(out, player)
            put(out, b" (")
            put_holding(out, hand, player, run)
            put(out, b")\n")
        elif player.card1 >= 0 > player.card2:
            _says(out, player, b": shows ")
            put_hole_cards(out, player)
            put(out, b"\n")
        elif player.folded_on == NEVER and hand.contenders > 1 and not player.won:
            _says(out, player, b": mucks hand \n")


@kernel
def _put_payouts(out: TextBuffer, hand: Row, seats: Rows) -> None:
    for player in seats:
        if player.won:
            _says(out, player, b" collected ")
            put_money(out, player.won)
            put(out, b" from pot\n")
            if hand.contenders == 1 and player.card1 < 0:
                _says(out, player, b": doesn't show hand \n")
        if player.cash_out > 0 and not player.won:
            _says(out, player, b" cashed out the hand for ")
            put_money(out, player.cash_out)
            put(out, b" | Cash Out Fee ")  # without it, fpdb counts the stake as lost
            put_money(out, 0)
            put(out, b"\n")
        elif player.cash_out:
            gains = player.cash_out > 0
            _says(out, player, b": Receives Cashout (" if gains else b": Pays Cashout Risk (")
            put_money(out, abs(player.cash_out))
            put(out, b")\n")


@kernel
def _put_play(out: TextBuffer, hand: Row, seats: Rows, entries: Rows) -> None:
    if hand.promotion:
        put(out, b"Cash Drop to Pot : total ")
        put_money(out, hand.promotion)
        put(out, b"\n")
    posts, street = _put_posts(out, hand, seats, entries), codes.PREFLOP
    _put_deal(out, hand, seats)
    for i in range(posts, len(entries)):
        if entries[i].street > street:
            street += 1
            is_double_board = hand.runs > 1 and hand.boards[1, 0] != hand.boards[0, 0]
            for run in range(hand.runs if is_double_board else 1):
                _put_street(out, hand, run, street, is_double_board)
        _put_decision(out, seats[entries[i].seat], entries[i])
    if hand.uncalled:
        put(out, b"Uncalled bet (")
        put_money(out, hand.uncalled)
        put(out, b") returned to ")
        _says(out, seats[hand.leader], b"\n")
    if hand.contenders > 1:
        for run in range(hand.runs):
            for later in range(street + 1, codes.RIVER + 1):
                _put_street(out, hand, run, later, hand.runs > 1)
    for run in range(hand.runs):
        if hand.contenders > 1:
            put(out, b"*** ")
            if hand.runs > 1:
                put_run(out, run)
            put(out, b"SHOW DOWN ***\n")
        _put_shows(out, hand, seats, run)
    _put_payouts(out, hand, seats)


@kernel
def _write(out: TextBuffer, hands: Rows, all_seats: Rows, all_entries: Rows, done: int) -> int:
    while done < len(hands) and out.size < FULL_BYTES:
        hand = hands[done]
        out.decimals, out.sign = hand.decimals, hand.sign
        seats = all_seats[hand.first_seat : hand.first_seat + hand.seats]
        entries = all_entries[hand.first_entry : hand.first_entry + hand.entries]
        put_header(out, hand, seats)
        _put_play(out, hand, seats, entries)
        put_summary(out, hand, seats, entries)
        put_origin(out, hand, seats)
        put(out, b"\n\n\n")
        done += 1
    return done


WRITER = Writer(".txt", _write, quote, escape, quote, has_hand_numbers=True)
