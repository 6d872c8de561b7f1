"""Sums over independent samples, from which a winrate and its interval are worked out.

A sample is a deal with all its rotations, or a whole session where something carries over from
hand to hand. A card room's table counts as a session. The sums add up across batches, and their
size does not depend on the hands played.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

# A sample won `won` big blinds in `hands` hands. `sessions` counts the samples that are sessions.
_FIELDS = ("samples", "sessions", "hands", "won", "hands_squared", "won_squared", "won_hands")
SUMS = np.dtype([(name, "f8") for name in _FIELDS], align=True)

# For results that come a hand at a time: the sums so far, and the sample that is still open.
RUNNING_SUMS = np.dtype(
    [*SUMS.descr, ("open_sample", "i8"), ("open_hands", "f8"), ("open_won", "f8")], align=True
)


def sums_of(won: ArrayLike, hands: ArrayLike = 1, *, sessions: bool = False) -> NDArray[Any]:
    """The SUMS of samples. `sessions` says that each is a session, and not a deal."""
    gains, counts = np.broadcast_arrays(np.asarray(won, float), np.asarray(hands, float))
    sums = np.zeros((), SUMS)
    sums["samples"] = len(gains)
    sums["sessions"] = len(gains) if sessions else 0
    sums["hands"] = counts.sum()
    sums["won"] = gains.sum()
    sums["hands_squared"] = counts @ counts
    sums["won_squared"] = gains @ gains
    sums["won_hands"] = gains @ counts
    return sums


def sums_of_totals(
    samples: int, hands_each: int, won: float, won_squared: float, *, sessions: bool
) -> NDArray[Any]:
    """The SUMS of samples of one length, whose winnings and their squares are added up already."""
    sums = np.zeros((), SUMS)
    sums["samples"] = samples
    sums["sessions"] = samples if sessions else 0
    sums["hands"] = samples * hands_each
    sums["won"] = won
    sums["hands_squared"] = sums["hands"] * hands_each
    sums["won_squared"] = won_squared
    sums["won_hands"] = won * hands_each
    return sums


def add_sums(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    total = np.array(first)
    for name in _FIELDS:
        total[name] += second[name]
    return total


@inline_kernel
def add_hand(running: Record, sample: int, in_session: bool, won: float) -> None:
    """Add a hand's result to RUNNING_SUMS. The hands of a sample come one after another."""
    if running.samples == 0 or sample != running.open_sample:
        running.hands += running.open_hands
        running.won += running.open_won
        running.hands_squared += running.open_hands * running.open_hands
        running.won_squared += running.open_won * running.open_won
        running.won_hands += running.open_won * running.open_hands
        running.samples += 1
        running.sessions += in_session
        running.open_sample = sample
        running.open_hands = 0.0
        running.open_won = 0.0
    running.open_hands += 1
    running.open_won += won


def closed(running: NDArray[Any]) -> NDArray[Any]:
    """The SUMS of an array of RUNNING_SUMS, with the samples that are still open."""
    sums = running[list(_FIELDS)].astype(SUMS)
    hands, won = running["open_hands"], running["open_won"]
    sums["hands"] += hands
    sums["won"] += won
    sums["hands_squared"] += hands * hands
    sums["won_squared"] += won * won
    sums["won_hands"] += won * hands
    return sums
