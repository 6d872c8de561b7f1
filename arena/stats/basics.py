"""The few facts behind VPIP, PFR and AGR, for each seat of each hand."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.log.batch import Batch
from arena_envs.engine.codes import BET, CALL, FOLD, PREFLOP, RAISE
from arena_envs.jit.kernels import kernel

COLUMNS = ("seat_player", "action_seat", "action_street", "action_kind")


class Vpip(StrEnum):
    """Whose definition of VPIP to use."""

    DEALT = "dealt"  # a voluntary call or raise before the flop, of all hands dealt
    TRACKER = "tracker"  # the same, of hands in which the player had a decision: no walks
    PAPER = "paper"  # the same and then saw the flop, of all hands dealt


class Basics(NamedTuple):
    """One item for each item of the batch's `seat_*` columns."""

    voluntary: NDArray[np.bool_]  # called or raised before the flop
    raised: NDArray[np.bool_]  # before the flop
    decided: NDArray[np.bool_]  # had a turn before the flop
    saw_flop: NDArray[np.bool_]
    bets: NDArray[np.int16]  # and raises, after the flop
    calls: NDArray[np.int16]  # after the flop

    def vpip(self, definition: Vpip = Vpip.DEALT) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which seats count in VPIP's numerator, and which in its denominator."""
        played = self.voluntary & self.saw_flop if definition == Vpip.PAPER else self.voluntary
        return played, self.decided if definition == Vpip.TRACKER else np.ones_like(played)


def basics_of(batch: Batch) -> Basics:
    """The batch needs COLUMNS."""
    size = batch.seat_offsets[-1]
    voluntary, raised, decided, saw_flop = np.zeros((4, size), bool)
    bets, calls = np.zeros((2, size), np.int16)
    basics = Basics(voluntary, raised, decided, saw_flop, bets, calls)
    actions = batch["action_seat"], batch["action_street"], batch["action_kind"]
    _read(batch.seat_offsets, batch.action_offsets, *actions, basics)
    return basics


def aggression_factor(bets: ArrayLike, calls: ArrayLike) -> NDArray[np.float64]:
    """AGR. With no calls it is infinite (aggressive) after a bet, and else 0 (passive)."""
    top, bottom = np.asarray(bets, float), np.asarray(calls, float)
    factor: NDArray[np.float64] = np.where(top > 0, np.inf, 0.0)
    np.divide(top, bottom, out=factor, where=bottom > 0)
    return factor


@kernel
def _read(
    seat_offsets: NDArray[Any],
    action_offsets: NDArray[Any],
    seats: NDArray[Any],
    streets: NDArray[Any],
    kinds: NDArray[Any],
    out: Basics,
) -> None:
    for hand in range(len(seat_offsets) - 1):
        first, dealt = seat_offsets[hand], seat_offsets[hand + 1] - seat_offsets[hand]
        staying = (1 << dealt) - 1
        for i in range(action_offsets[hand], action_offsets[hand + 1]):
            seat, kind = first + seats[i], kinds[i]
            if streets[i] != PREFLOP:
                out.bets[seat] += kind in (BET, RAISE)
                out.calls[seat] += kind == CALL
            elif kind <= RAISE:
                out.decided[seat] = True
                out.voluntary[seat] |= kind >= CALL
                out.raised[seat] |= kind >= BET
                if kind == FOLD:
                    staying &= ~(1 << seats[i])
        if staying & (staying - 1):
            for seat in range(dealt):
                out.saw_flop[first + seat] = (staying >> seat) & 1
