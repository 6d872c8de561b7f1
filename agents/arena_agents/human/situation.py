"""What the network is told of the public table. Fitting and play both read it from here.

Every feature is bounded, so a bet or a stack unlike any in the logs looks like the largest there.
Saved agents depend on the order.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.pocket import position
from arena_envs.cards.draws import ranks_in, straight_ranks
from arena_envs.cards.evaluator import CARD_MASKS, suit_with, sum_cards
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import (
    ANTE,
    BET,
    CALL,
    CHECK,
    FLOP,
    NOBODY,
    PREFLOP,
    RAISE,
    RIVER,
    STRADDLE,
    TURN,
)
from arena_envs.engine.positions import Position
from arena_envs.engine.rivals import deepest_rival, rivals_behind, seats_behind
from arena_envs.engine.state import Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record

SITUATION_FEATURES = 66

_MOST_SEATS = 9  # in the shared hands
_ACE = 12

# The betting so far, as the seat to act has seen it. A raise may be a bet.
BETTING = np.dtype(
    [
        ("blind", "i8"),  # the big blind, or the straddle
        ("preflop_raises", "i8"),
        ("raises", "i8"),  # on this street
        ("callers", "i8"),  # of the last raise on this street, or of the blind
        ("aggressor", "i8"),  # who raised last
        ("initiative", "i8"),  # who raised last before this street
        ("initiative_street", "i8"),
        ("initiative_size", "f8"),  # the chips of that raise over the pot before it
        ("checked", "i8"),  # the seats that did so on this street
        ("own_kinds", "i8", (4,)),  # by street, a bit for each kind of action taken
        ("own_size", "f8"),  # as `initiative_size`, of its own last raise
        ("own_bets", "i8"),  # these three are after the flop
        ("own_calls", "i8"),
        ("rival_bets", "i8"),
    ],
    align=True,
)
new_betting = local_record(BETTING)


@inline_kernel
def read_betting(table: Table, betting: Record) -> None:
    betting.blind = table.big_blind
    betting.aggressor = betting.initiative = betting.initiative_street = NOBODY
    betting.preflop_raises = betting.raises = betting.callers = betting.checked = 0
    betting.own_bets = betting.own_calls = betting.rival_bets = 0
    betting.initiative_size = betting.own_size = 0.0
    for street in range(4):
        betting.own_kinds[street] = 0
    pot = 0
    for i in range(table.history_size):
        entry = table.history[i]
        if entry.kind == STRADDLE:
            betting.blind = max(betting.blind, entry.amount)
        elif entry.kind < ANTE:
            _add_decision(table, betting, entry, pot)
        pot += entry.amount


@inline_kernel
def _add_decision(table: Table, betting: Record, entry: Record, pot: int) -> None:
    is_own = entry.seat == table.to_act
    is_current = entry.street == table.street
    if is_own:
        betting.own_kinds[entry.street] |= 1 << entry.kind
    if entry.kind == CHECK and is_current:
        betting.checked |= 1 << entry.seat
    elif entry.kind == CALL:
        betting.callers += is_current
        betting.own_calls += is_own and entry.street != PREFLOP
    elif entry.kind >= BET:
        betting.aggressor = entry.seat
        size = entry.amount / max(pot, 1)
        if is_own:
            betting.own_size = size
        if is_current:
            betting.raises += 1
            betting.callers = 0
        else:
            betting.initiative = entry.seat
            betting.initiative_street = entry.street
            betting.initiative_size = size
        if entry.street == PREFLOP:
            betting.preflop_raises += 1
        elif is_own:
            betting.own_bets += 1
        else:
            betting.rival_bets += 1


@inline_kernel
def one_if(condition: bool) -> float:
    return 1.0 if condition else 0.0


@inline_kernel
def _squashed(value: float, half: float) -> float:
    """From 0 to 2, and 1 where the value is `half`."""
    return 2 * value / (value + half)


@inline_kernel
def _seating(table: Table) -> tuple[float, ...]:
    behind = rivals_behind(table, table.to_act)
    rivals = count_bits(table.in_hand) - 1
    waiting = count_bits(table.waiting) - 1
    place = position(table, table.to_act)
    return (
        one_if(table.street == FLOP),
        one_if(table.street == TURN),
        one_if(table.street == RIVER),
        (min(table.seats, _MOST_SEATS) - 2) / 4,
        one_if(table.seats == 2),
        one_if(table.seats == 3),
        _squashed(rivals - 1, 3),
        one_if(rivals == 1),
        _squashed(max(waiting, 0), 3),
        one_if(waiting == 0),
        _squashed(behind, 3),
        one_if(behind == 0),
        one_if(place == Position.BUTTON),
        one_if(place == Position.CUTOFF),
        one_if(place == Position.HIJACK),
        one_if(place == Position.SMALL_BLIND),
        one_if(place == Position.BIG_BLIND),
    )


@inline_kernel
def _money(table: Table, blind: int) -> tuple[float, ...]:
    seat, call = table.to_act, table.to_call
    total = min(table.max_raise_to, max(deepest_rival(table, seat), table.top_bet))
    stack = max(total - table.bets[seat], 1)  # the effective one
    pot = table.pot
    for rival in range(table.seats):
        pot -= max(table.bets[rival] - total, 0)  # what it cannot win
    depth = (table.committed[seat] + stack) / blind
    odds = call / (pot + call)
    return (
        one_if(call > 0),
        4 * odds,
        8 * max(odds - 1 / 3, 0.0),  # beyond a bet of the pot
        _squashed(call / blind, 3),
        _squashed(call / blind, 25),
        2 * call / stack,
        one_if(not table.can_raise),
        _squashed(pot / blind, 4),
        _squashed(pot / blind, 30),
        _squashed(min(depth, 300.0), 60),
        max(0.0, 2 - depth / 15),
        _squashed((stack - call) / (pot + call), 2),
        one_if(table.in_hand != table.with_chips),
    )


@inline_kernel
def _action(table: Table, betting: Record) -> tuple[float, ...]:
    is_postflop = table.street != PREFLOP
    preflop, now = betting.own_kinds[PREFLOP], betting.own_kinds[table.street]
    return (
        one_if(betting.raises == 1),
        one_if(betting.raises == 2),
        one_if(betting.raises > 2),
        one_if(is_postflop and betting.preflop_raises == 0),
        one_if(is_postflop and betting.preflop_raises > 1),
        _squashed(betting.callers, 1),
        float(preflop >> CALL & 1),
        float(preflop >> RAISE & 1),
        float(now >> CHECK & 1),
        one_if(is_postflop and now >> CALL & 1 == 1),
        one_if(is_postflop and now >> BET != 0),
        _squashed(betting.own_bets, 2),
        _squashed(betting.own_calls, 2),
        _squashed(betting.rival_bets, 2),
        _squashed(betting.own_size, 0.6),
    )


@inline_kernel
def _aggressors(table: Table, betting: Record) -> tuple[float, ...]:
    seat, leader, aggressor = table.to_act, betting.initiative, betting.aggressor
    has_rival_led = leader != NOBODY and leader != seat and is_in_hand(table, leader)
    has_checked = has_rival_led and betting.checked >> leader & 1 == 1
    is_rival = aggressor != NOBODY and aggressor != seat
    behind = seats_behind(table, aggressor) if is_rival else 0
    return (
        one_if(leader == seat),
        one_if(has_checked),
        one_if(has_rival_led and not has_checked and betting.raises == 0),
        one_if(has_rival_led and leader == aggressor and betting.raises > 0),
        one_if(table.street > FLOP and betting.initiative_street < table.street - 1),
        _squashed(betting.initiative_size, 0.6),
        _squashed(behind, 2),
        one_if(is_rival and behind >= table.seats - 2),
        one_if(is_rival and behind > seats_behind(table, seat)),
        # People read a short stack as a weak player.
        max(0.0, 1 - table.starting_stacks[aggressor] / (100 * betting.blind)) if is_rival else 0.0,
    )


@inline_kernel
def _texture(table: Table) -> tuple[float, ...]:
    size = table.board_size
    if size == 0:
        return (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    key, cards = sum_cards(table.board, size)
    ranks = ranks_in(cards)
    top = total = 0
    for i in range(size):
        top = max(top, table.board[i] >> 2)
        total += table.board[i] >> 2
    last = table.board[size - 1]
    is_new = size > 3  # the flop's cards have no order
    earlier_ranks = ranks_in(cards ^ CARD_MASKS[last])
    return (
        top / _ACE,
        one_if(top == _ACE),
        total / (size * _ACE),
        float(size - count_bits(ranks)),
        one_if(_flop_suits(table) == 2),
        one_if(suit_with(key, 3) >= 0),
        one_if(suit_with(key, 4) >= 0),
        (count_bits(ranks & ranks >> 1) + count_bits(ranks & ranks >> 2)) / 3,
        float(min(straight_ranks(cards), 2)),
        one_if(is_new and earlier_ranks >> (last >> 2) == 0),
        one_if(is_new and earlier_ranks == ranks),
    )


@inline_kernel
def _flop_suits(table: Table) -> int:
    board = table.board
    return int(count_bits(1 << (board[0] & 3) | 1 << (board[1] & 3) | 1 << (board[2] & 3)))


@inline_kernel
def _put(values: tuple[float, ...], features: NDArray[Any], start: int) -> int:
    for i in range(len(values)):
        features[start + i] = values[i]
    return start + len(values)


@kernel
def describe_situation(table: Table, betting: Record, features: NDArray[Any]) -> None:
    """Fill in the SITUATION_FEATURES of the seat to act, after `read_betting`."""
    end = _put(_seating(table), features, 0)
    end = _put(_money(table, betting.blind), features, end)
    end = _put(_action(table, betting), features, end)
    end = _put(_aggressors(table, betting), features, end)
    _put(_texture(table), features, end)
