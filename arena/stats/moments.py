"""Reading one hand as tagged moments. `tags.py` says what each tag means."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.stats.tags import Tag
from arena_envs.engine.codes import (
    ANTE,
    BET,
    BIG_BLIND,
    CALL,
    CHECK,
    DEAD_BLIND,
    FLOP,
    FOLD,
    NOBODY,
    POSTED_BLIND,
    PREFLOP,
    RAISE,
    RIVER,
    SMALL_BLIND,
)
from arena_envs.jit.kernels import inline_kernel

# What is known of a seat so far in the hand.
SEAT = np.dtype(
    [
        ("stack", "i8"),
        ("net", "i8"),
        ("spent", "i8"),
        ("bet", "i8"),
        ("place", "i8"),  # tags that last the hand
        ("street_tags", "i8"),
        ("hand_tags", "i8"),
        ("folded_on", "i8"),
    ]
)
HAND = np.dtype(
    [
        (name, "i8")
        for name in (
            *("seats", "big_blind", "street", "pot", "top_bet", "bets", "street_tags"),
            *("aggressor", "last_aggressor", "lead", "missed_cbet"),
        )
    ]
)
Seats = NDArray[Any]
Hand = Any  # one record of HAND

_NEVER = RIVER + 1
# Plain integers, since Numba does not shift the members of an enum.
_PREFLOP, _FOLDS, _NO_BET, _BUTTON = map(int, (Tag.PREFLOP, Tag.FOLDS, Tag.NO_BET, Tag.BUTTON))


@inline_kernel
def _if(condition: Any, tags: int) -> int:
    return tags | 0 if condition else 0


@inline_kernel
def begin_hand(hand: Hand, seats: Seats) -> None:
    """The caller has set the number of seats, the big blind, and each seat's stack and net."""
    hand.street, hand.pot, hand.top_bet, hand.bets, hand.street_tags = PREFLOP, 0, 0, 0, 0
    hand.aggressor = hand.last_aggressor = hand.lead = hand.missed_cbet = NOBODY
    for i in range(hand.seats):
        seat, from_button = seats[i], hand.seats - 1 - i
        seat.spent = seat.bet = seat.street_tags = seat.hand_tags = 0
        seat.folded_on = _NEVER
        seat.place = _BUTTON >> min(from_button, 3) | _if(from_button < 2, Tag.LATE)


@inline_kernel
def _pay(hand: Hand, seat: Any, kind: int, amount: int) -> None:
    seat.spent += amount
    hand.pot += amount
    if kind != ANTE and kind != DEAD_BLIND:
        seat.bet += amount
        hand.top_bet = max(hand.top_bet, seat.bet)


@inline_kernel
def read_post(hand: Hand, seats: Seats, actor: int, kind: int, amount: int) -> None:
    seat = seats[actor]
    _pay(hand, seat, kind, amount)
    if kind == SMALL_BLIND:
        seat.place = Tag.SMALL_BLIND | Tag.BLIND | Tag.LATE
    elif kind == BIG_BLIND:
        seat.place = Tag.BIG_BLIND | Tag.BLIND
    elif kind == POSTED_BLIND or (kind == DEAD_BLIND and not seat.place & Tag.BLIND):
        seat.hand_tags |= Tag.POSTED


@inline_kernel
def _can_act(seat: Any) -> bool:
    return bool(seat.folded_on == _NEVER and seat.spent < seat.stack)


@inline_kernel
def _is_waiting(seats: Seats, who: int) -> bool:
    return who != NOBODY and _can_act(seats[who]) and not seats[who].street_tags & Tag.ACTED


@inline_kernel
def _begin_street(hand: Hand, seats: Seats, street: int) -> None:
    hand.missed_cbet = hand.lead if hand.bets == 0 else NOBODY
    if hand.street == PREFLOP:
        hand.lead = hand.aggressor
    elif hand.bets != 1 or hand.aggressor != hand.lead:
        hand.lead = NOBODY
    hand.last_aggressor, hand.aggressor = hand.aggressor, NOBODY
    hand.street, hand.top_bet, hand.bets, hand.street_tags = street, 0, 0, 0
    for i in range(hand.seats):
        seats[i].bet = seats[i].street_tags = 0


@inline_kernel
def _spot(hand: Hand, seats: Seats, actor: int) -> int:
    seat, owed = seats[actor], hand.top_bet - seats[actor].bet
    rival_has_more = behind = False
    for i in range(hand.seats):
        if i != actor and _can_act(seats[i]):
            rival_has_more |= seats[i].bet + seats[i].stack - seats[i].spent > hand.top_bet
            behind |= i > actor
    tags: int = _PREFLOP << hand.street | hand.street_tags | seat.street_tags | seat.place
    tags |= _if(hand.bets < 4, _NO_BET << min(hand.bets, 3)) | _if(owed > 0, Tag.OWES)
    tags |= _if(rival_has_more and seat.stack - seat.spent > owed, Tag.CAN_RAISE)
    if hand.street == PREFLOP:
        return tags
    tags |= Tag.POSTFLOP | _if(not behind, Tag.IN_POSITION)
    tags |= _if(actor == hand.lead, Tag.LEAD) | _if(actor == hand.missed_cbet, Tag.MISSED_CBET)
    if hand.bets == 0:
        donk = actor != hand.last_aggressor and _is_waiting(seats, hand.last_aggressor)
        probe = actor != hand.missed_cbet and _is_waiting(seats, hand.missed_cbet)
        tags |= _if(donk, Tag.DONK_SPOT) | _if(probe, Tag.PROBE_SPOT)
    return tags


@inline_kernel
def _size(hand: Hand, total: int) -> int:
    if hand.street == PREFLOP:
        bet = max(hand.top_bet, hand.big_blind)
        return _if(total <= 2 * bet, Tag.SMALL) | _if(2 * total > 7 * bet, Tag.LARGE)
    return _if(10 * total < 3 * hand.pot, Tag.SMALL) | _if(total >= hand.pot, Tag.LARGE)


@inline_kernel
def _note_bet(hand: Hand, seats: Seats, actor: int, tags: int) -> None:
    if hand.bets == 0:
        seats[actor].street_tags |= Tag.OPENER
        steal = hand.street == PREFLOP and (tags & (Tag.LATE | Tag.CALLERS)) == Tag.LATE
        hand.street_tags |= _if(steal, Tag.STEAL) | _if(tags & Tag.LEAD, Tag.CBET)
        if tags & Tag.DONK_SPOT:
            seats[hand.last_aggressor].street_tags |= Tag.DONKED
    elif hand.bets == 1:
        seats[actor].street_tags |= Tag.RERAISER
    hand.street_tags &= ~(Tag.CALLERS | 0)
    hand.bets += 1
    hand.aggressor = actor


@inline_kernel
def read_decision(hand: Hand, seats: Seats, actor: int, street: int, kind: int, amount: int) -> int:
    """The moment of one decision. The hand moves on past it."""
    if street != hand.street:
        _begin_street(hand, seats, street)
    seat = seats[actor]
    if street == PREFLOP and kind == BET:  # where no blind was posted
        kind = RAISE
    tags = _spot(hand, seats, actor) | _FOLDS << kind
    if kind == FOLD:
        seat.folded_on = street
    elif kind == CHECK:
        seat.street_tags |= Tag.CHECKED
        hand.street_tags |= _if(actor == hand.lead, Tag.LEAD_CHECKED)
    elif kind == CALL:
        hand.street_tags |= Tag.CALLERS
    else:
        tags |= _size(hand, seat.bet + amount) | Tag.CAN_RAISE
        _note_bet(hand, seats, actor, tags)
    if street == PREFLOP:
        seat.hand_tags |= Tag.DECIDED | _if(kind >= CALL, Tag.VOLUNTARY)
        seat.hand_tags |= _if(kind == RAISE, Tag.RAISED_PREFLOP)
    seat.street_tags |= Tag.ACTED
    _pay(hand, seat, kind, amount)
    return tags


@inline_kernel
def read_outcome(hand: Hand, seats: Seats, who: int) -> int:
    """The moment of one seat when the hand is over."""
    seat, left = seats[who], 0
    for i in range(hand.seats):
        left += seats[i].folded_on == _NEVER
    stayed = seat.folded_on == _NEVER
    reached = min(seat.folded_on, RIVER if left > 1 else hand.street)
    matched = 0
    for i in range(hand.seats):
        if i != who:
            matched = max(matched, seats[i].bet)
    uncalled = max(seat.bet - matched, 0)
    won = stayed and (left == 1 or seat.net + seat.spent > uncalled)

    tags: int = Tag.HAND | seat.place | seat.hand_tags
    tags |= _if(reached >= FLOP, Tag.SAW_FLOP) | _if(reached > FLOP, Tag.SAW_TURN)
    tags |= _if(reached == RIVER, Tag.SAW_RIVER) | _if(stayed and left > 1, Tag.SHOWDOWN)
    tags |= _if(reached >= FLOP and (tags & Tag.VOLUNTARY) != 0, Tag.PAID_FOR_FLOP)
    tags |= _if(won, Tag.WON) | _if(seat.spent >= seat.stack, Tag.ALL_IN)
    tags |= _if(seat.stack < 60 * hand.big_blind, Tag.SHORT_STACK)
    tags |= _if(seat.stack >= 100 * hand.big_blind, Tag.FULL_STACK)
    return tags | _if(hand.seats <= 4, Tag.SHORT_HANDED)
