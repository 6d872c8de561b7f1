"""Writing CSV: a row for each player in each hand."""

import numpy as np

from arena.export.records import Row, Rows, Writer, is_stack_unknown
from arena.util.spreadsheet import cell
from arena.util.text_buffer import (
    FULL_BYTES,
    TextBuffer,
    put,
    put_amount,
    put_card,
    put_decimal,
    put_number,
    put_text,
    put_three,
    put_time_of_day,
)
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel

HEADER = (
    "source,hand_id,session,time,table,currency,small_blind,big_blind,pot,rake,fees,board,notes,"
    "seats,position,seat,player,anonymous,stack,cards,shown,preflop,flop,turn,river,net,net_bb\n"
)


@kernel
def _text_cell(out: TextBuffer, text: int) -> None:
    put_text(out, text)
    put(out, b",")


@kernel
def _number_cell(out: TextBuffer, number: int) -> None:
    put_number(out, number)
    put(out, b",")


@kernel
def _amount_cell(out: TextBuffer, units: int) -> None:
    put_amount(out, units)
    put(out, b",")


@kernel
def _hand_cells(out: TextBuffer, hand: Row) -> None:
    _text_cell(out, hand.source)
    _text_cell(out, hand.hand_id)
    _number_cell(out, hand.session)
    if hand.dated:
        put_three(out, hand.day, b"-")
        put(out, b"T")
        put_time_of_day(out, hand.time, 0)
        put(out, b"Z")
    put(out, b",")
    _text_cell(out, hand.table)
    _text_cell(out, hand.currency)
    for units in (hand.small_blind, hand.big_blind, hand.pot, hand.rake, hand.fees):
        _amount_cell(out, units)
    for run in range(hand.runs):
        put(out, b" " if run else b"")
        for place in range(5):
            if hand.boards[run, place] >= 0:
                put_card(out, hand.boards[run, place])
    put(out, b",")
    _text_cell(out, hand.notes)
    _number_cell(out, hand.seats)


@kernel
def _action_cells(out: TextBuffer, seat: int, entries: Rows) -> None:
    street, start = codes.PREFLOP, out.size
    for entry in entries:
        if entry.seat != seat:
            continue
        while street < entry.street:
            put(out, b",")
            street, start = street + 1, out.size
        put(out, b"/" if out.size > start else b"")
        if entry.kind <= codes.CHECK:
            put(out, b"fold" if entry.kind == codes.FOLD else b"check")
        elif entry.kind == codes.RAISE:
            put(out, b"raise to ")
            put_amount(out, entry.total)
        else:
            is_call, is_bet = entry.kind == codes.CALL, entry.kind == codes.BET
            put(out, b"call " if is_call else b"bet " if is_bet else b"post ")
            put_amount(out, entry.amount)
    for _ in range(street, len(codes.STREETS)):
        put(out, b",")


@kernel
def _seat_cells(out: TextBuffer, hand: Row, seat: int, player: Row, entries: Rows) -> None:
    _number_cell(out, seat + 1)
    _number_cell(out, player.number)
    _text_cell(out, player.name)
    _number_cell(out, player.anonymous)
    if not is_stack_unknown(hand, player):
        put_amount(out, player.stack)
    put(out, b",")
    if player.card1 >= 0:
        put_card(out, player.card1)
        put_card(out, player.card2)
    put(out, b",")
    _number_cell(out, player.shown)
    _action_cells(out, seat, entries)
    _amount_cell(out, player.net)
    put_decimal(out, round(player.net / hand.big_blind * 10_000), 4)
    put(out, b"\n")


@kernel
def _write(out: TextBuffer, hands: Rows, all_seats: Rows, all_entries: Rows, done: int) -> int:
    while done < len(hands) and out.size < FULL_BYTES:
        hand, start = hands[done], out.size
        entries = all_entries[hand.first_entry : hand.first_entry + hand.entries]
        out.decimals = hand.decimals
        _hand_cells(out, hand)
        length = out.size - start
        for seat in range(hand.seats):
            if seat:
                size = out.size
                for i in range(length):
                    out.bytes[np.uint64(size + i)] = out.bytes[np.uint64(start + i)]
                out.size += length
            _seat_cells(out, hand, seat, all_seats[hand.first_seat + seat], entries)
        done += 1
    return done


WRITER = Writer(".csv", _write, cell, cell, cell, HEADER, is_imported=False)
