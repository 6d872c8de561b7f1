"""Replaying a batch of imported hands through the engine's rules of betting."""

from typing import Any

from numpy.typing import NDArray

from arena.formats.check import records
from arena.formats.check.records import Stated
from arena.formats.check.settle import settle
from arena.formats.draft import ALL_IN, BET_OR_RAISE, CALL_TO, CHECK_OR_CALL, MAX_BOARDS, PUTS_IN
from arena_envs.engine import codes
from arena_envs.engine.betting import (
    apply_action,
    clear_table,
    is_open_to,
    next_street,
    open_round,
    post,
    rival_can_exceed,
)
from arena_envs.engine.replay import ask_full_blind
from arena_envs.engine.rivals import deepest_rival
from arena_envs.engine.state import Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import kernel


@kernel
def _check_cards(hand: Stated, seats: NDArray[Any]) -> int:
    dealt = 0
    for i in range(2 * hand.seats + 5 * MAX_BOARDS):
        if i < 2 * hand.seats:
            card = seats[i // 2].card2 if i % 2 else seats[i // 2].card1
        else:
            run, place = divmod(i - 2 * hand.seats, 5)
            card = hand.boards[run, place]
            if run and hand.boards[run, 0] >= 0 and card < 0:
                return records.WRONG_BOARD
            if run and card == hand.boards[0, place]:
                continue
        if card >= 0:
            if (dealt >> card) & 1:
                hand.due = card
                return records.REPEATED_CARD
            dealt |= 1 << card
    return records.SOUND


@kernel
def _post_blinds(table: Table, hand: Stated, entries: NDArray[Any]) -> int:
    """Take the posts and open the betting. Leaves `hand.culprit` at the first decision."""
    last_blind, has_small, has_big = table.button, False, False
    hand.culprit = 0
    while hand.culprit < len(entries):
        entry = entries[hand.culprit]
        kind = entry.kind
        if not codes.ANTE <= kind <= codes.DEAD_BLIND:
            break
        if entry.amount > table.stacks[entry.seat]:
            hand.due = table.stacks[entry.seat]
            return records.ABOVE_STACK
        # Sites use the same words for the blinds and for what a returning player owes.
        if kind == codes.SMALL_BLIND and (has_small or has_big):
            kind = codes.DEAD_BLIND
        elif kind == codes.BIG_BLIND and has_big:
            kind = codes.POSTED_BLIND
        if codes.SMALL_BLIND <= kind <= codes.STRADDLE:
            last_blind = entry.seat
        has_small |= kind == codes.SMALL_BLIND
        has_big |= kind == codes.BIG_BLIND
        hand.notes |= records.HAS_DEAD_BLIND if kind == codes.DEAD_BLIND else 0
        hand.notes |= records.HAS_POSTED_BLIND if kind == codes.POSTED_BLIND else 0
        post(table, entry.seat, kind, entry.amount)
        hand.culprit += 1
    # The ante may have taken a blind's last chip. The turn still passes from that seat.
    small_seat, big_seat = (1, 0) if table.seats == 2 else (0, 1)
    if not has_big and table.stacks[big_seat] == 0 and last_blind in (small_seat, table.button):
        last_blind = big_seat
    if hand.small_blind and not has_small and table.stacks[small_seat]:
        hand.notes |= records.NO_SMALL_BLIND
    open_round(table, last_blind)
    return records.SOUND


@kernel
def _play(table: Table, hand: Stated, entry: Stated) -> int:
    """Play the entry of the seat whose turn it is, unless it is illegal."""
    seat, kind, amount = entry.seat, entry.kind, entry.amount
    if kind in (ALL_IN, PUTS_IN):
        kind = codes.CALL if amount <= table.to_call else codes.RAISE
        amount += table.bets[seat] if kind == codes.RAISE else 0
    action = codes.FOLD_ACTION if kind == codes.FOLD else codes.CALL_ACTION
    if kind in (codes.BET, codes.RAISE, BET_OR_RAISE):
        action = amount
        if amount > table.max_raise_to:
            hand.due = table.max_raise_to
            return records.ABOVE_STACK
        # Sites accept a raise that nobody can call, and hand it straight back.
        has_callers = rival_can_exceed(table, seat, table.top_bet) or hand.loose_raises
        if not (has_callers and (is_open_to(table, seat) or hand.reopens_freely)):
            return records.CANNOT_RAISE
        # Less than a full raise will do if it puts everyone else all-in.
        rivals_most = deepest_rival(table, seat)
        hand.due = max(min(table.min_raise_to, rivals_most), table.top_bet + 1)
        # Sites also let a short all-in be made up to one big blind.
        completes = hand.loose_raises and table.top_bet < hand.big_blind <= amount
        if amount < hand.due and not completes:
            return records.SMALL_RAISE
        hand.notes |= 0 if table.can_raise and amount >= hand.due else records.IRREGULAR_RAISE
    elif kind != codes.FOLD and kind != CHECK_OR_CALL and amount != table.to_call:
        hand.due = table.to_call
        return records.WRONG_CALL
    apply_action(table, action)
    return records.SOUND


@kernel
def _allow_full_blind(table: Table, hand: Stated, entry: Stated) -> None:
    total = table.bets[entry.seat] + entry.amount
    is_call = entry.kind in (codes.CALL, ALL_IN, PUTS_IN)
    affordable = entry.amount <= table.stacks[entry.seat]
    if is_call and affordable and table.top_bet < total <= hand.big_blind:
        ask_full_blind(table, entry.amount)
        hand.notes |= records.SHORT_BIG_BLIND


@kernel
def _has_idle_turn(table: Table) -> bool:
    """Whether the last player with chips can only check, which some sites do not ask for."""
    if table.to_act == codes.NOBODY or table.history_size == codes.MAX_ACTIONS:
        return False
    return bool(table.to_call == 0 and table.with_chips == 1 << table.to_act)


@kernel
def _fold_those_sitting_out(table: Table, hand: Stated) -> None:
    while table.to_act != codes.NOBODY and (hand.sitting_out >> table.to_act) & 1:
        apply_action(table, codes.FOLD_ACTION)


@kernel
def _play_entries(table: Table, hand: Stated, entries: NDArray[Any]) -> int:
    _fold_those_sitting_out(table, hand)
    while hand.culprit < len(entries):
        entry = entries[hand.culprit]
        if codes.ANTE <= entry.kind <= codes.DEAD_BLIND:
            return records.LATE_POST
        contested = count_bits(table.in_hand) > 1
        while contested and table.to_act == codes.NOBODY and table.street < entry.street:
            next_street(table)
        if table.to_act == codes.NOBODY:
            # Some sites let the last player with chips check, though nobody can answer a bet.
            checks = entry.kind == codes.CHECK or entry.kind == CHECK_OR_CALL
            if not (checks and contested and table.with_chips == 1 << entry.seat):
                return records.HAND_OVER
        elif entry.street != table.street or entry.seat != table.to_act:
            hand.due = table.to_act
            return records.OUT_OF_TURN if entry.street == table.street else records.WRONG_STREET
        else:
            if entry.kind == CALL_TO:
                entry.kind, entry.amount = codes.CALL, entry.amount - table.bets[entry.seat]
            if table.street == codes.PREFLOP:
                _allow_full_blind(table, hand, entry)
            fault = _play(table, hand, entry)
            if fault:
                return fault
            _fold_those_sitting_out(table, hand)
        hand.culprit += 1
    while count_bits(table.in_hand) > 1:
        if hand.loose_raises and _has_idle_turn(table):
            apply_action(table, codes.CALL_ACTION)
        if table.to_act != codes.NOBODY:
            hand.due = table.to_act
            return records.UNFINISHED
        if table.street == codes.RIVER:
            break
        next_street(table)
    for place in range(5):
        if (hand.boards[0, place] >= 0) != (place < table.board_size):
            return records.WRONG_BOARD
    return records.SOUND


@kernel
def _check_hand(table: Table, hand: Stated, seats: NDArray[Any], entries: NDArray[Any]) -> int:
    for seat in range(hand.seats):
        if hand.cap:  # it is all that a player has to play with
            seats[seat].stack = min(seats[seat].stack, hand.cap)
        table.starting_stacks[seat] = seats[seat].stack
        if seats[seat].stack <= 0:
            hand.culprit = seat
            return records.NO_CHIPS
    clear_table(table, hand.seats, hand.seats - 1, hand.min_bet or hand.big_blind)
    fault = _check_cards(hand, seats)
    if not fault:
        fault = _post_blinds(table, hand, entries)
    if not fault:
        fault = _play_entries(table, hand, entries)
    return fault if fault else settle(table, hand, seats)


@kernel
def check_batch(
    table: Table,
    hands: NDArray[Any],
    seats: NDArray[Any],
    entries: NDArray[Any],
    history: NDArray[Any],
) -> None:
    """Give each hand its fault. The sound ones get nets, and their actions go into `history`."""
    first_seat = first_entry = written = 0
    for hand in hands:
        own_seats = seats[first_seat : first_seat + hand.seats]
        own_entries = entries[first_entry : first_entry + hand.entries]
        if hand.fault == records.SOUND:
            hand.fault = _check_hand(table, hand, own_seats, own_entries)
        hand.history_size = 0 if hand.fault else table.history_size
        for i in range(hand.history_size):
            history[written + i] = table.history[i]
        first_seat += hand.seats
        first_entry += hand.entries
        written += hand.history_size
