"""The compact observation: what the cards make and what has been bet, as a player would sum it up.

Every number is from 0 to 1. Saved agents depend on this layout.
"""

import math

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.pocket import draws, made_hand, position, strength, strength_on
from arena_envs.cards.draws import ranks_in, straight_ranks
from arena_envs.cards.evaluator import sum_cards
from arena_envs.cards.made_hands import MADE_HANDS
from arena_envs.cards.next_card import next_strengths
from arena_envs.engine.codes import ANTE, BET, CALL, CHECK, FOLD, MAX_SEATS, RIVER
from arena_envs.engine.positions import POSITIONS
from arena_envs.engine.rivals import effective_stack, rivals_behind, seats_behind
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel

Out = NDArray[np.float32]

# Small differences matter most near the nuts, so strength is also given above each of these.
_STRENGTH_FLOORS = (0.0, 0.5, 0.75, 0.9, 0.97)
STRENGTH_WIDTH = len(_STRENGTH_FLOORS)
_DEEPEST = 1000  # big blinds; sizes are logarithms, and reach 1 here
_MOST_COUNTED = 4  # actions of one kind on a street
_CHECKS, _CALLS, _RAISES, _LAST_SIZE, _LEADS, _SIDE_WIDTH = range(6)

PARTS = {
    "high_card": 13,
    "low_card": 13,
    "suited_and_gap": 4,
    "strength": STRENGTH_WIDTH,
    "other_strengths": 4,
    "made_hand": len(MADE_HANDS),
    "draws": 6,
    "texture": 13,
    "street": 4,
    "position": len(POSITIONS),
    "rivals": 4,
    "chips": 7,
    "betting": 4 * 2 * _SIDE_WIDTH,
}
(
    _LOW_CARD,
    _SUITED_AND_GAP,
    _STRENGTH,
    _OTHER_STRENGTHS,
    _MADE_HAND,
    _DRAWS,
    _TEXTURE,
    _STREET,
    _POSITION,
    _RIVALS,
    _CHIPS,
    _BETTING,
    _,
) = np.cumsum(list(PARTS.values())).tolist()


@kernel
def write_compact(table: Table, pocket: Pocket, out: Out) -> None:
    """`out` starts as zeros."""
    _write_hole(pocket, out)
    _write_strengths(table, pocket, out)
    if table.board_size:
        out[_MADE_HAND + made_hand(table, pocket)] = 1
        _write_draws(table, pocket, out[_DRAWS:])
        _write_texture(table, out[_TEXTURE:])
    out[_STREET + table.street] = 1
    out[_POSITION + position(table, pocket.seat)] = 1
    last_raiser = _write_betting(table, pocket.seat, out[_BETTING:])
    _write_rivals(table, pocket.seat, last_raiser, out[_RIVALS:])
    _write_chips(table, pocket.seat, out[_CHIPS:])


@inline_kernel
def _write_hole(pocket: Pocket, out: Out) -> None:
    first, second = pocket.cards[0], pocket.cards[1]
    high, low = max(first, second) >> 2, min(first, second) >> 2
    out[high] = out[_LOW_CARD + low] = 1
    out[_SUITED_AND_GAP] = first & 3 == second & 3
    if high - low < 3:
        out[_SUITED_AND_GAP + 1 + high - low] = 1


@inline_kernel
def write_strength(value: float, out: Out) -> None:
    for i, floor in enumerate(_STRENGTH_FLOORS):
        out[i] = max(0.0, value - floor) / (1 - floor)


@inline_kernel
def _write_strengths(table: Table, pocket: Pocket, out: Out) -> None:
    write_strength(strength(table, pocket), out[_STRENGTH:])
    out[_OTHER_STRENGTHS] = strength_on(table, pocket, 0)
    out[_OTHER_STRENGTHS + 1] = strength_on(table, pocket, table.street - 1)
    if 0 < table.street < RIVER:
        mean, strong = next_strengths(
            pocket.cards[0], pocket.cards[1], table.board, table.board_size
        )
        out[_OTHER_STRENGTHS + 2] = mean
        out[_OTHER_STRENGTHS + 3] = math.sqrt(strong)


@inline_kernel
def _in_suit(table: Table, suit: int) -> int:
    count = 0
    for i in range(table.board_size):
        count += table.board[i] & 3 == suit
    return count


@inline_kernel
def _write_draws(table: Table, pocket: Pocket, out: Out) -> None:
    found = draws(table, pocket)
    for bit in range(3):
        out[bit] = found >> bit & 1
    top_rank = table.board[: table.board_size].max() >> 2
    suited = pocket.cards[0] & 3 == pocket.cards[1] & 3
    for card in pocket.cards:
        on_board = _in_suit(table, card & 3)
        if table.board_size == 3 and on_board + suited == 2:
            out[3] = 1  # a backdoor flush draw
        if on_board >= 2:  # how good a flush it draws to, or blocks
            out[4] = max(out[4], (((card >> 2) + 1) / 13) ** 2)
        out[5] += 0.5 * (card >> 2 > top_rank)


@inline_kernel
def _write_texture(table: Table, out: Out) -> None:
    size = table.board_size
    cards, earlier = sum_cards(table.board, size)[1], sum_cards(table.board, size - 1)[1]
    suited = max(_in_suit(table, 0), _in_suit(table, 1), _in_suit(table, 2), _in_suit(table, 3))
    for i in range(3):
        out[i] = suited >= i + 2
    ranks = ranks_in(cards)
    out[3] = count_bits(ranks) < size
    out[4] = count_bits(ranks) < size - 1
    out[5] = (table.board[:size].max() >> 2) / 12
    out[6] = (table.board[:size].min() >> 2) / 12
    for low in range(9):  # three ranks close enough for a straight
        if count_bits(ranks >> low & 0b11111) >= 3:
            out[7] = min(1.0, out[7] + 1 / 3)
    out[8] = min(straight_ranks(cards), 2) / 2
    if size > 3:
        last = table.board[size - 1]
        out[9] = (last >> 2) / 12
        out[10] = ranks_in(earlier) >> (last >> 2) == 0  # an overcard
        out[11] = ranks_in(earlier) == ranks
        out[12] = _in_suit(table, last & 3) >= 3


@inline_kernel
def _write_betting(table: Table, me: int, out: Out) -> int:
    """For each street, this seat's play and then the others'. Returns the last to raise, or -1."""
    pot, last_raiser = 0, -1
    for i in range(table.history_size):
        entry = table.history[i]
        pot += entry.amount
        if entry.kind >= ANTE or entry.kind == FOLD:
            continue
        street_at = 2 * _SIDE_WIDTH * entry.street
        at = street_at + _SIDE_WIDTH * (entry.seat != me)
        kind = _CHECKS if entry.kind == CHECK else _CALLS if entry.kind == CALL else _RAISES
        out[at + kind] = min(1.0, out[at + kind] + 1 / _MOST_COUNTED)
        if entry.kind >= BET:
            last_raiser = entry.seat
            out[street_at + _LEADS] = out[street_at + _SIDE_WIDTH + _LEADS] = 0
            out[at + _LEADS] = 1
            out[at + _LAST_SIZE] = entry.amount / pot
    return last_raiser


@inline_kernel
def _write_rivals(table: Table, me: int, last_raiser: int, out: Out) -> None:
    others = ~(1 << me)
    out[0] = math.sqrt(max(0, count_bits(table.in_hand & others) - 1) / MAX_SEATS)
    out[1] = math.sqrt(count_bits(table.waiting & others) / MAX_SEATS)
    out[2] = math.sqrt(rivals_behind(table, me) / MAX_SEATS)
    if last_raiser >= 0:
        out[3] = (table.seats - seats_behind(table, last_raiser)) / table.seats


@inline_kernel
def _size(table: Table, chips: int) -> float:
    return min(1.0, math.log1p(chips / table.big_blind) / math.log1p(_DEEPEST))


@inline_kernel
def _write_chips(table: Table, me: int, out: Out) -> None:
    stack = effective_stack(table, me)
    to_call = table.to_call if table.to_act == me else 0
    called_pot = table.pot + to_call
    out[0] = _size(table, table.pot)
    out[1] = _size(table, stack)
    out[2] = _size(table, to_call)
    out[3] = min(1.0, 2 * to_call / called_pot)
    out[4] = called_pot / (called_pot + max(0, stack - to_call))
    out[5] = to_call > 0
    out[6] = to_call > 0 and to_call >= stack
