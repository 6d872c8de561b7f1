"""Writing CSV: a row for each player in each hand."""

import numpy as np

from arena.export.records import Row, Rows, Writer
from arena.export.text_buffer import (
    FULL_BYTES,
    Page,
    put,
    put_amount,
    put_card,
    put_decimal,
    put_number,
    put_text,
    put_three,
    put_time_of_day,
)
from arena.formats.draft import UNKNOWN_STACK
from arena.util.spreadsheet import cell
from arena_envs.engine import codes
from arena_envs.jit.kernels import kernel

HEADER = (
    "source,hand_id,session,time,table,currency,small_blind,big_blind,pot,rake,fees,board,notes,"
    "seats,position,seat,player,anonymous,stack,cards,shown,preflop,flop,turn,river,net,net_bb\n"
)


@kernel
def _text_cell(page: Page, text: int) -> None:
    put_text(page, text)
    put(page, b",")


@kernel
def _number_cell(page: Page, number: int) -> None:
    put_number(page, number)
    put(page, b",")


@kernel
def _amount_cell(page: Page, units: int) -> None:
    put_amount(page, units)
    put(page, b",")


@kernel
def _hand_cells(page: Page, hand: Row) -> None:
    _text_cell(page, hand.source)
    _text_cell(page, hand.hand_id)
    _number_cell(page, hand.session)
    if hand.dated:
        put_three(page, hand.day, b"-")
        put(page, b"T")
        put_time_of_day(page, hand.time, 0)
        put(page, b"Z")
    put(page, b",")
    _text_cell(page, hand.table)
    _text_cell(page, hand.currency)
    for units in (hand.small_blind, hand.big_blind, hand.pot, hand.rake, hand.fees):
        _amount_cell(page, units)
    for run in range(hand.runs):
        put(page, b" " if run else b"")
        for place in range(5):
            if hand.boards[run, place] >= 0:
                put_card(page, hand.boards[run, place])
    put(page, b",")
    _text_cell(page, hand.notes)
    _number_cell(page, hand.seats)


@kernel
def _action_cells(page: Page, seat: int, moves: Rows) -> None:
    street, start = codes.PREFLOP, page.size
    for move in moves:
        if move.seat != seat:
            continue
        while street < move.street:
            put(page, b",")
            street, start = street + 1, page.size
        put(page, b"/" if page.size > start else b"")
        if move.kind <= codes.CHECK:
            put(page, b"fold" if move.kind == codes.FOLD else b"check")
        elif move.kind == codes.RAISE:
            put(page, b"raise to ")
            put_amount(page, move.total)
        else:
            is_call, is_bet = move.kind == codes.CALL, move.kind == codes.BET
            put(page, b"call " if is_call else b"bet " if is_bet else b"post ")
            put_amount(page, move.amount)
    for _ in range(street, len(codes.STREETS)):
        put(page, b",")


@kernel
def _seat_cells(page: Page, hand: Row, seat: int, player: Row, moves: Rows) -> None:
    _number_cell(page, seat + 1)
    _number_cell(page, player.number)
    _text_cell(page, player.name)
    _number_cell(page, player.anonymous)
    if player.stack != UNKNOWN_STACK:
        put_amount(page, player.stack)
    put(page, b",")
    if player.card1 >= 0:
        put_card(page, player.card1)
        put_card(page, player.card2)
    put(page, b",")
    _number_cell(page, player.shown)
    _action_cells(page, seat, moves)
    _amount_cell(page, player.net)
    put_decimal(page, round(player.net / hand.big_blind * 10_000), 4)
    put(page, b"\n")


@kernel
def _write(page: Page, hands: Rows, all_seats: Rows, all_moves: Rows, done: int) -> int:
    while done < len(hands) and page.size < FULL_BYTES:
        hand, start = hands[done], page.size
        moves = all_moves[hand.first_move : hand.first_move + hand.moves]
        page.decimals = hand.decimals
        _hand_cells(page, hand)
        length = page.size - start
        for seat in range(hand.seats):
            if seat:
                size = page.size
                for i in range(length):
                    page.bytes[np.uint64(size + i)] = page.bytes[np.uint64(start + i)]
                page.size += length
            _seat_cells(page, hand, seat, all_seats[hand.first_seat + seat], moves)
        done += 1
    return done


WRITER = Writer(".csv", _write, cell, cell, cell, HEADER)
