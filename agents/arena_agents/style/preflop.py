"""How a style agent plays before the flop.

A range is the best share of all starting hands. Position and earlier raises widen or narrow it,
around a base that is solved so that the average over a typical table is the target.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.style.sizing import raise_or_shove
from arena_envs.agent.choices import check_or_fold, offer
from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import CALL, CALL_ACTION, MAX_SEATS, RAISE
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

UNRAISED, RAISED, RERAISED = range(3)
_HEADS_UP = 2  # the parameters are by seats, from this many up

# How far a range widens, in units of the agent's `swing`.
_BY_RAISES = np.array([0.2, -0.2, -0.6])
_ON_BUTTON = 0.45  # and it narrows as far under the gun
_IN_SMALL_BLIND, _IN_BIG_BLIND = 0.1, 0.5
_WIDEST_SWING = 0.22
_RAMP = 0.8  # the width of a range's soft edge, as a share of the range or of the rest

# Raised after it has entered, it scales its range by the pot odds and the number of raises.
_DEFENCE_AT_NO_PRICE, _DEFENCE_PER_POT_ODDS = 1.9, 3.2
_WIDEST_DEFENCE = 1.3
_RERAISES_KEPT = 0.3
_DEEP_CALL = 18.0  # in big blinds; above it a range shrinks with the price
_PREMIUM_RANGE = 0.03  # and it shrinks no further than this
_SMALL_SIZE, _LARGE_SIZE = 0.8, 1.2  # multiples of `raise_size`, each used half the time

# A typical opponent: how often they open, raise a raise, and fold when nobody has entered.
_OPENS, _RERAISES, _FOLDS = 0.285, 0.19, 0.57
_TINY = 1e-9


def _by_position() -> NDArray[np.float64]:
    """By seats and turn to act: wider towards the button, and for the big blind's discount."""
    shifts = np.zeros((MAX_SEATS + 1, MAX_SEATS))
    for seats in range(_HEADS_UP + 1, MAX_SEATS + 1):
        small_blind = seats - 2
        # Spaced from the button, which is alone before the blinds at a table of three.
        shifts[seats, :small_blind] = np.linspace(_ON_BUTTON, -_ON_BUTTON, small_blind)[::-1]
        shifts[seats, small_blind:seats] = _IN_SMALL_BLIND, _IN_BIG_BLIND
    return shifts


_BY_POSITION = _by_position()


def _typical_first_decisions() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The chance of each (seats, turn, raises) in which playing costs chips, and of a free flop."""
    paying = np.zeros((MAX_SEATS + 1, MAX_SEATS, len(_BY_RAISES)))
    free = np.zeros(MAX_SEATS + 1)
    step = np.array([[1 - _OPENS, _OPENS, 0], [0, 1 - _RERAISES, _RERAISES], [0, 0, 1]])
    for seats in range(_HEADS_UP, MAX_SEATS + 1):
        for turn in range(seats):
            paying[seats, turn] = np.linalg.matrix_power(step, turn)[UNRAISED] / seats
        big_blind = seats - 1
        walks = _FOLDS**big_blind / seats
        free[seats] = paying[seats, big_blind, UNRAISED] - walks
        paying[seats, big_blind, UNRAISED] = 0
    return paying[_HEADS_UP:], free[_HEADS_UP:]


_PAYING, _FREE = _typical_first_decisions()
_SHIFTS = _BY_POSITION[_HEADS_UP:, :, None] + _BY_RAISES


def preflop_params(vpip: float, pfr: float) -> dict[str, Any]:
    """The base range, and the share of it that raises, for each number of seats."""
    swing = min(vpip, 1 - vpip, _WIDEST_SWING)
    from_shifts = swing * (_PAYING * _SHIFTS).sum((1, 2))
    base = (vpip - _FREE * pfr - from_shifts) / _PAYING.sum((1, 2))
    ranges = np.clip(base[:, None, None] + swing * _SHIFTS, 0, 1)
    entered = (_PAYING * ranges).sum(1)
    # With a share s of raises on average, s² raise a raise, and opening makes up the difference.
    raises = pfr * (1 - _FREE)
    share = np.clip(raises / np.maximum(entered.sum(1), _TINY), 0, 1)
    reraising = share**2
    opens = raises - reraising * entered[:, RAISED:].sum(1)
    opening = np.clip(opens / np.maximum(entered[:, UNRAISED], _TINY), 0, 1)
    return {"swing": swing, "base": base, "opening": opening, "reraising": reraising}


@inline_kernel
def _within(rank: float, width: float) -> float:
    """The probability of playing the hand at `rank` (0 is best). A range's edge is soft."""
    ramp = _RAMP * min(width, 1 - width)
    if ramp <= 0:
        return 1.0 if width >= 1 else 0.0
    return max(0.0, min(1.0, 0.5 + (width - rank) / ramp))


@inline_kernel
def _read_betting(table: Table, seat: int) -> tuple[int, bool]:
    """The number of raises so far, and whether a seat has chosen to put chips in."""
    raises = 0
    entered = False
    for i in range(table.history_size):
        entry = table.history[i]
        raises += entry.kind == RAISE
        entered |= entry.seat == seat and CALL <= entry.kind <= RAISE
    return raises, entered


@inline_kernel
def _turn_to_act(table: Table, seat: int) -> int:
    """0 for the first to act: the seat after the two blinds, or heads-up the button."""
    first = table.button + 3 if table.seats > _HEADS_UP else table.button
    turn = seat - first
    while turn < 0:
        turn += table.seats
    return int(turn)


@inline_kernel
def _ranges(table: Table, seat: int, params: Record) -> tuple[float, float]:
    """The shares of all starting hands that it plays here, and that it raises."""
    raises, entered = _read_betting(table, seat)
    size = table.seats - _HEADS_UP
    shift = _BY_POSITION[table.seats, _turn_to_act(table, seat)]
    shift += _BY_RAISES[UNRAISED if entered else min(raises, RERAISED)]
    playing = params.base[size] + params.swing * shift
    raised_share = params.reraising[size] if raises else params.opening[size]
    if entered:
        pot_odds = table.to_call / (table.pot + table.to_call)
        defence = (_DEFENCE_AT_NO_PRICE - _DEFENCE_PER_POT_ODDS * pot_odds) / max(raises, 1)
        playing *= min(_WIDEST_DEFENCE, defence)
        raised_share = _RERAISES_KEPT * params.reraising[size]
    deep_call = _DEEP_CALL * table.big_blind
    if table.to_call > deep_call and params.swing > 0:
        playing = max(playing * deep_call / table.to_call, min(playing, _PREMIUM_RANGE))
    raising = raised_share * min(playing, 1.0) if table.to_call else params.pfr
    return playing, raising


@inline_kernel
def offer_preflop(table: Table, pocket: Pocket, params: Record, choices: Choices) -> None:
    playing, raising = _ranges(table, pocket.seat, params)
    rank = 1 - strength(table, pocket)
    raised = _within(rank, raising)
    played = max(raised, _within(rank, playing))
    offer(choices, check_or_fold(table), 1 - played)
    offer(choices, CALL_ACTION, played - raised)
    if raised > 0:
        offer(choices, raise_or_shove(table, params.raise_size * _SMALL_SIZE), raised / 2)
        offer(choices, raise_or_shove(table, params.raise_size * _LARGE_SIZE), raised / 2)
