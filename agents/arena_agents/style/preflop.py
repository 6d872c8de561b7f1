"""How a style agent plays before the flop.

A range is the best share of all starting hands. Position and earlier raises widen or narrow it,
around a base that is solved so that the average over a typical table is the target.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.choices import check_or_fold, offer
from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import CALL, CALL_ACTION, MAX_SEATS, RAISE
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

UNRAISED, RAISED, RERAISED = range(3)
# How far each moves a range, in units of `swing`.
_BY_RAISES = np.array([0.2, -0.2, -0.6])
_WIDEST_SWING = 0.22
_DEEP_CALL = 18.0  # in big blinds; above it a range shrinks with the price
_SHORT_STACK = 0.45  # a raise of this share of the stack might as well be all of it

# A typical opponent: how often they open, raise a raise, and fold when nobody has entered.
_OPENS, _RERAISES, _FOLDS = 0.285, 0.19, 0.57


def _by_position() -> NDArray[np.float64]:
    """By seats and turn to act: wider towards the button, and for the big blind's discount."""
    shifts = np.zeros((MAX_SEATS + 1, MAX_SEATS))
    for seats in range(3, MAX_SEATS + 1):
        shifts[seats, : seats - 2] = np.linspace(0.45, -0.45, seats - 2)[::-1]  # ends at the button
        shifts[seats, seats - 2 : seats] = 0.1, 0.5
    return shifts


_BY_POSITION = _by_position()


def _typical_spots() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The chance of each (seats, turn, raises) in which playing costs chips, and of a free flop."""
    paying = np.zeros((MAX_SEATS + 1, MAX_SEATS, 3))
    free = np.zeros(MAX_SEATS + 1)
    step = np.array([[1 - _OPENS, _OPENS, 0], [0, 1 - _RERAISES, _RERAISES], [0, 0, 1]])
    for seats in range(2, MAX_SEATS + 1):
        for turn in range(seats):
            paying[seats, turn] = np.linalg.matrix_power(step, turn)[UNRAISED] / seats
        free[seats] = paying[seats, seats - 1, UNRAISED] - _FOLDS ** (seats - 1) / seats
        paying[seats, seats - 1, UNRAISED] = 0
    return paying[2:], free[2:]


_PAYING, _FREE = _typical_spots()
_SHIFTS = _BY_POSITION[2:, :, None] + _BY_RAISES


def preflop_params(vpip: float, pfr: float) -> dict[str, Any]:
    """The base range, and the share of it that raises, for each number of seats."""
    swing = min(vpip, 1 - vpip, _WIDEST_SWING)
    base = (vpip - _FREE * pfr - swing * (_PAYING * _SHIFTS).sum((1, 2))) / _PAYING.sum((1, 2))
    entered = (_PAYING * np.clip(base[:, None, None] + swing * _SHIFTS, 0, 1)).sum(1)
    # With a share s of raises on average, s² raise a raise, and opening makes up the difference.
    share = np.clip(pfr * (1 - _FREE) / np.maximum(entered.sum(1), 1e-9), 0, 1)
    reraising = share**2
    left = pfr * (1 - _FREE) - reraising * entered[:, RAISED:].sum(1)
    opening = np.clip(left / np.maximum(entered[:, UNRAISED], 1e-9), 0, 1)
    return {"swing": swing, "base": base, "opening": opening, "reraising": reraising}


@inline_kernel
def _within(rank: float, width: float) -> float:
    """The chance of playing the hand at `rank` (0 is best). A range's edge is soft."""
    edge = 0.8 * min(width, 1 - width)
    if edge <= 0:
        return 1.0 if width >= 1 else 0.0
    return max(0.0, min(1.0, 0.5 + (width - rank) / edge))


@inline_kernel
def sized(table: Table, fraction: float) -> int:
    """A raise by a fraction of the pot, or all-in if it would leave little behind."""
    action = pot_raise(table, fraction)
    if action > _SHORT_STACK * table.max_raise_to and table.street == 0:
        return int(table.max_raise_to)
    return int(table.max_raise_to) if action > 0.75 * table.max_raise_to else action


@inline_kernel
def offer_preflop(table: Table, pocket: Pocket, params: Record, choices: Choices) -> None:
    raises, entered = 0, False
    for i in range(table.history_size):
        entry = table.history[i]
        raises += entry.kind == RAISE
        entered |= entry.seat == pocket.seat and CALL <= entry.kind <= RAISE
    seats = table.seats
    turn = pocket.seat - table.button - (3 if seats > 2 else 0)
    while turn < 0:
        turn += seats
    shift = _BY_POSITION[seats, turn] + _BY_RAISES[UNRAISED if entered else min(raises, RERAISED)]
    playing = params.base[seats - 2] + params.swing * shift
    raising = params.reraising[seats - 2] if raises else params.opening[seats - 2]
    if entered:
        price = table.to_call / (table.pot + table.to_call)
        playing *= min(1.3, (1.9 - 3.2 * price) / max(raises, 1))
        raising = 0.3 * params.reraising[seats - 2]
    deep_call = _DEEP_CALL * table.big_blind
    if table.to_call > deep_call and params.swing > 0:
        playing = max(playing * deep_call / table.to_call, min(playing, 0.03))
    raising = raising * min(playing, 1.0) if table.to_call else params.pfr

    rank = 1 - strength(table, pocket)
    raised = _within(rank, raising)
    played = max(raised, _within(rank, playing))
    offer(choices, check_or_fold(table), 1 - played)
    offer(choices, CALL_ACTION, played - raised)
    if raised > 0:
        offer(choices, sized(table, params.raise_size * 0.8), raised * 0.5)
        offer(choices, sized(table, params.raise_size * 1.2), raised * 0.5)
