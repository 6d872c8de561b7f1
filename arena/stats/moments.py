"""Reading a logged hand, as it is replayed, as moments. `tags.py` says what each tag means."""

from typing import Any, TypeAlias

import numpy as np

from arena.log.walk import position_in
from arena.stats.tags import Tag
from arena_envs.engine.betting import is_in_hand, stacks_allow_raise
from arena_envs.engine.codes import (
    BET,
    CALL,
    CHECK,
    DEAD_BLIND,
    FLOP,
    FOLD,
    MAX_SEATS,
    NOBODY,
    POSTED_BLIND,
    PREFLOP,
    RAISE,
    RIVER,
)
from arena_envs.engine.positions import Position
from arena_envs.engine.replay import Replay, action_of
from arena_envs.engine.state import Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

# What the table does not say about a seat, and about the hand.
SEAT = np.dtype(
    [
        ("place", "i8"),  # tags that last the hand
        ("street_tags", "i8"),
        ("hand_tags", "i8"),
        ("folded_on", "i8"),
    ]
)
HAND = np.dtype(
    [
        ("street", "i8"),  # of the last decision
        ("bets", "i8"),  # how many bets and raises on that street
        ("street_tags", "i8"),
        # Seats, or NOBODY.
        ("aggressor", "i8"),
        ("last_aggressor", "i8"),
        ("lead", "i8"),
        ("missed_cbet", "i8"),
        ("seats", SEAT, (MAX_SEATS,)),
    ]
)
Hand: TypeAlias = Any  # one record of HAND

_SHORT_STACK, _FULL_STACK = 60, 100  # big blinds
_SHORT_HANDED = 4  # seats
_NEVER = RIVER + 1
# Plain integers, since Numba does not shift the members of an enum.
_PREFLOP, _FOLDS, _NO_BET = map(int, (Tag.PREFLOP, Tag.FOLDS, Tag.NO_BET))

_KINDS_OF_PLACE = {
    Position.CUTOFF: Tag.LATE,
    Position.BUTTON: Tag.LATE,
    Position.SMALL_BLIND: Tag.LATE | Tag.BLIND,
    Position.BIG_BLIND: Tag.BLIND,
}
_PLACES = np.array([Tag[each.name] | _KINDS_OF_PLACE.get(each, 0) for each in Position])


@inline_kernel
def _if(condition: Any, tags: int) -> int:
    return tags | 0 if condition else 0


@inline_kernel
def begin_hand(hand: Hand, replay: Replay) -> None:
    hand.street = PREFLOP
    hand.bets = hand.street_tags = 0
    hand.aggressor = hand.last_aggressor = hand.lead = hand.missed_cbet = NOBODY
    for i in range(replay.table.seats):
        seat = hand.seats[i]
        seat.street_tags = seat.hand_tags = 0
        seat.folded_on = _NEVER
        seat.place = _PLACES[position_in(replay, i)]


@inline_kernel
def read_post(hand: Hand, entry: Record) -> None:
    seat, kind = hand.seats[entry.seat], entry.kind
    if kind == POSTED_BLIND or (kind == DEAD_BLIND and not seat.place & Tag.BLIND):
        seat.hand_tags |= Tag.POSTED


@inline_kernel
def _has_yet_to_act(hand: Hand, table: Table, who: int) -> bool:
    if who == NOBODY or who == table.to_act:
        return False
    return bool((table.with_chips >> who) & 1 and not hand.seats[who].street_tags & Tag.ACTED)


@inline_kernel
def _begin_street(hand: Hand, table: Table) -> None:
    hand.missed_cbet = hand.lead if hand.bets == 0 else NOBODY
    if hand.street == PREFLOP:
        hand.lead = hand.aggressor
    elif hand.bets != 1 or hand.aggressor != hand.lead:
        hand.lead = NOBODY
    hand.last_aggressor, hand.aggressor = hand.aggressor, NOBODY
    hand.street = table.street
    hand.bets = hand.street_tags = 0
    for i in range(table.seats):
        hand.seats[i].street_tags = 0


@inline_kernel
def _spot(hand: Hand, table: Table) -> int:
    actor = table.to_act
    seat = hand.seats[actor]
    tags: int = _PREFLOP << table.street | hand.street_tags | seat.street_tags | seat.place
    tags |= _if(hand.bets < 4, _NO_BET << min(hand.bets, 3)) | _if(table.to_call > 0, Tag.OWES)
    # As in trackers, it does not matter whether a short all-in has reopened the betting.
    tags |= _if(stacks_allow_raise(table, actor), Tag.CAN_RAISE)
    if table.street == PREFLOP:
        return tags
    tags |= Tag.POSTFLOP | _if(table.with_chips >> (actor + 1) == 0, Tag.IN_POSITION)
    tags |= _if(actor == hand.lead, Tag.LEAD) | _if(actor == hand.missed_cbet, Tag.MISSED_CBET)
    if hand.bets == 0:
        tags |= _if(_has_yet_to_act(hand, table, hand.last_aggressor), Tag.DONK_SPOT)
        tags |= _if(_has_yet_to_act(hand, table, hand.missed_cbet), Tag.PROBE_SPOT)
    return tags


@inline_kernel
def _size(table: Table, total: int) -> int:
    if table.street == PREFLOP:
        bet = max(table.top_bet, table.big_blind)
        return _if(total <= 2 * bet, Tag.SMALL) | _if(2 * total > 7 * bet, Tag.LARGE)
    return _if(10 * total < 3 * table.pot, Tag.SMALL) | _if(total >= table.pot, Tag.LARGE)


@inline_kernel
def _note_bet(hand: Hand, actor: int, tags: int) -> None:
    if hand.bets == 0:
        hand.seats[actor].street_tags |= Tag.OPENER
        steal = hand.street == PREFLOP and (tags & (Tag.LATE | Tag.CALLERS)) == Tag.LATE
        hand.street_tags |= _if(steal, Tag.STEAL) | _if(tags & Tag.LEAD, Tag.CBET)
        if tags & Tag.DONK_SPOT:
            hand.seats[hand.last_aggressor].street_tags |= Tag.DONKED
    elif hand.bets == 1:
        hand.seats[actor].street_tags |= Tag.RERAISER
    hand.street_tags &= ~(Tag.CALLERS | 0)
    hand.bets += 1
    hand.aggressor = actor


@inline_kernel
def read_decision(hand: Hand, table: Table, entry: Record) -> int:
    """The moment of a decision, given the table just before it. `hand` moves on past it."""
    if table.street != hand.street:
        _begin_street(hand, table)
    actor, street, kind = table.to_act, table.street, int(entry.kind)
    seat = hand.seats[actor]
    if street == PREFLOP and kind == BET:  # where no blind was posted
        kind = RAISE
    tags = _spot(hand, table) | _FOLDS << kind
    if kind == FOLD:
        seat.folded_on = street
    elif kind == CHECK:
        seat.street_tags |= Tag.CHECKED
        hand.street_tags |= _if(actor == hand.lead, Tag.LEAD_CHECKED)
    elif kind == CALL:
        hand.street_tags |= Tag.CALLERS
    else:
        tags |= _size(table, action_of(table, entry)) | Tag.CAN_RAISE
        _note_bet(hand, actor, tags)
    if street == PREFLOP:
        seat.hand_tags |= Tag.DECIDED | _if(kind >= CALL, Tag.VOLUNTARY)
        seat.hand_tags |= _if(kind == RAISE, Tag.RAISED_PREFLOP)
    seat.street_tags |= Tag.ACTED
    return tags


@inline_kernel
def read_outcome(hand: Hand, table: Table, who: int, net: int) -> int:
    """The moment of one seat when the betting is over and the uncalled bet has gone back."""
    seat, stack = hand.seats[who], table.starting_stacks[who]
    stayed, showdown = is_in_hand(table, who), count_bits(table.in_hand) > 1
    reached = min(seat.folded_on, RIVER if showdown else table.street)
    won = stayed and (not showdown or stack + net > table.stacks[who])
    all_in = stayed and not (table.with_chips >> who) & 1

    tags: int = Tag.HAND | seat.place | seat.hand_tags
    tags |= _if(reached >= FLOP, Tag.SAW_FLOP) | _if(reached > FLOP, Tag.SAW_TURN)
    tags |= _if(reached == RIVER, Tag.SAW_RIVER) | _if(stayed and showdown, Tag.SHOWDOWN)
    tags |= _if(reached >= FLOP and (tags & Tag.VOLUNTARY) != 0, Tag.PAID_FOR_FLOP)
    tags |= _if(won, Tag.WON) | _if(all_in, Tag.ALL_IN)
    tags |= _if(stack < _SHORT_STACK * table.big_blind, Tag.SHORT_STACK)
    tags |= _if(stack >= _FULL_STACK * table.big_blind, Tag.FULL_STACK)
    return tags | _if(table.seats <= _SHORT_HANDED, Tag.SHORT_HANDED)
