"""A decision as small numbers. They come from the table and the agent's own cards alone."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.pocket import draws, made_hand, position, strength
from arena_envs.cards.draws import ranks_in
from arena_envs.cards.evaluator import suit_with, sum_cards
from arena_envs.engine.codes import (
    BET,
    CALL,
    CALL_ACTION,
    FOLD_ACTION,
    NOBODY,
    PREFLOP,
    RAISE,
)
from arena_envs.engine.rivals import rivals_behind
from arena_envs.engine.sizes import raise_fraction
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel


class Feature(IntEnum):
    STREET = 0
    MOVE = 1  # what the agent did; every other feature is of the spot
    BETTING = 2
    ACTS_LAST = 3
    POSITION = 4
    MULTIWAY = 5
    PREFLOP_RAISES = 6
    RAISED_PREFLOP = 7
    LAST_STREET = 8
    POT = 9
    ODDS = 10
    PAIRED_BOARD = 11
    SUITED_BOARD = 12
    HOLE = 13
    HIGH_CARD = 14
    MADE_HAND = 15
    DRAWS = 16
    STRENGTH = 17


class Move(IntEnum):
    FOLD = 0
    CALL = 1
    SMALL_RAISE = 2
    USUAL_RAISE = 3
    LARGE_RAISE = 4


class Betting(IntEnum):
    """On this street. From OWES_BLIND on there is something to call."""

    FIRST_TO_ACT = 0
    CHECKED_TO = 1
    OWES_BLIND = 2
    LIMPERS = 3
    ONE_BET = 4  # before the flop, one raise
    TWO_BETS = 5
    MORE_BETS = 6


class Lead(IntEnum):
    """Who made a street's last bet or raise."""

    NOBODY = 0
    AGENT = 1
    OPPONENT = 2


class Hole(IntEnum):
    OFFSUIT = 0
    SUITED = 1
    PAIR = 2


FEATURES = len(Feature)
VALUES = 32  # a feature is below this, so that a set of values fits in a mask

SMALL_BELOW, LARGE_FROM = 0.3, 2.0  # a bet's share of the pot
# A feature with edges counts those that it has reached.
POT_EDGES = (5, 10, 20, 40, 80)  # big blinds
ODDS_EDGES = (1.5, 2.0, 2.5, 3.0, 4.0)  # the pot over the call
STRENGTH_EDGES = (*(step / 20 for step in range(1, 20)), 0.98)


@inline_kernel
def move_of(table: Table, action: int) -> int:
    if action == FOLD_ACTION:
        return Move.FOLD.value
    if action == CALL_ACTION:
        return Move.CALL.value
    fraction = raise_fraction(table, action)
    if fraction < SMALL_BELOW:
        return Move.SMALL_RAISE.value
    return Move.USUAL_RAISE.value if fraction < LARGE_FROM else Move.LARGE_RAISE.value


@inline_kernel
def _reached(edges: tuple[float, ...], value: float) -> int:
    count = 0
    for edge in edges:
        count += value >= edge
    return count


@inline_kernel
def _raises_on(table: Table, street: int) -> tuple[int, int]:
    """The street's bets and raises, and who made the last."""
    count, seat = 0, NOBODY
    for i in range(table.history_size):
        entry = table.history[i]
        if entry.street == street and entry.kind in (BET, RAISE):
            count += 1
            seat = entry.seat
    return count, seat


@inline_kernel
def _betting(table: Table) -> int:
    if table.to_call == 0:
        is_first = table.history[table.history_size - 1].street < table.street
        return Betting.FIRST_TO_ACT.value if is_first else Betting.CHECKED_TO.value
    raises = _raises_on(table, table.street)[0]
    if raises:
        return min(Betting.ONE_BET.value + raises - 1, Betting.MORE_BETS.value)
    for i in range(table.history_size):
        if table.history[i].kind == CALL:
            return Betting.LIMPERS.value
    return Betting.OWES_BLIND.value


@inline_kernel
def _lead_on(table: Table, street: int) -> int:
    seat = _raises_on(table, street)[1]
    if seat == NOBODY:
        return Lead.NOBODY.value
    return Lead.AGENT.value if seat == table.to_act else Lead.OPPONENT.value


@inline_kernel
def _describe_cards(table: Table, pocket: Pocket, features: NDArray[np.uint8]) -> None:
    key, board = sum_cards(table.board, table.board_size)
    features[Feature.PAIRED_BOARD.value] = count_bits(ranks_in(board)) < table.board_size
    features[Feature.SUITED_BOARD.value] = suit_with(key, 3) >= 0
    first, second = pocket.cards[0], pocket.cards[1]
    hole = Hole.SUITED.value if (first & 3) == (second & 3) else Hole.OFFSUIT.value
    features[Feature.HOLE.value] = Hole.PAIR.value if first >> 2 == second >> 2 else hole
    features[Feature.HIGH_CARD.value] = max(first, second) >> 2
    features[Feature.MADE_HAND.value] = made_hand(table, pocket)
    features[Feature.DRAWS.value] = draws(table, pocket)
    features[Feature.STRENGTH.value] = _reached(STRENGTH_EDGES, strength(table, pocket))


@kernel
def describe(table: Table, pocket: Pocket, action: int, features: NDArray[np.uint8]) -> None:
    """Fill `features` for the seat to act, which has chosen `action`."""
    features[Feature.STREET.value] = table.street
    features[Feature.MOVE.value] = move_of(table, action)
    features[Feature.BETTING.value] = _betting(table)
    features[Feature.ACTS_LAST.value] = rivals_behind(table, table.to_act) == 0
    features[Feature.POSITION.value] = position(table, table.to_act)
    features[Feature.MULTIWAY.value] = count_bits(table.in_hand) > 2
    features[Feature.PREFLOP_RAISES.value] = min(_raises_on(table, PREFLOP)[0], 2)
    features[Feature.RAISED_PREFLOP.value] = _lead_on(table, PREFLOP) == Lead.AGENT.value
    features[Feature.LAST_STREET.value] = _lead_on(table, table.street - 1)
    features[Feature.POT.value] = _reached(POT_EDGES, table.pot / table.big_blind)
    features[Feature.ODDS.value] = _reached(ODDS_EDGES, table.pot / table.to_call)
    _describe_cards(table, pocket, features)
