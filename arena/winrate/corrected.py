"""A player's winrate with the luck taken out by the run that dealt their hands."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
from arena.stats.intervals import Winrate, degrees_of_freedom, mean_of_winrates, winrate_of
from arena.stats.samples import RUNNING_SUMS, add_hand, closed
from arena_envs.jit.kernels import kernel

_COLUMNS = (
    "sample",
    "session",
    "learning",
    "big_blind",
    "seat_player",
    "seat_net",
    "seat_corrected",
)
_UNCORRECTED = 0  # the stratum of the hands that have no correction


class Corrected(NamedTuple):
    """A hand with no correction counts at its real result."""

    winrate: Winrate
    degrees: float  # of freedom
    luck: NDArray[Any]  # the SUMS of the real results less the corrected ones


def corrected_of(log: Log, player: int) -> Corrected:
    """Each matchup is a stratum, as in the run's ranking: who met whom was not left to chance."""
    matchups: dict[frozenset[int], int] = {}
    by_stratum = np.zeros(1, RUNNING_SUMS)
    overall = np.zeros(2, RUNNING_SUMS)
    for batch in log.batches(_COLUMNS, "Adding up corrected hands"):
        hands, seats = batch.seats_of(player)
        raw = batch["seat_net"][seats] / batch["big_blind"][hands]
        corrected = batch["seat_corrected"][seats] / batch["big_blind"][hands]
        known = ~np.isnan(corrected)
        strata = np.full(len(hands), _UNCORRECTED)
        strata[known] = _matchups_of(batch, hands[known], matchups)
        new_strata = np.zeros(1 + len(matchups) - len(by_stratum), RUNNING_SUMS)
        by_stratum = np.append(by_stratum, new_strata)
        won = np.where(known, corrected, raw)
        _add(
            batch["sample"][hands], batch["learning"][hands], strata, won, raw, by_stratum, overall
        )
    pooled, luck = closed(overall)
    sums = closed(by_stratum)
    sums = sums[sums["hands"] > 0]
    if np.isnan(degrees_of_freedom(sums)).any():
        sums = np.array([pooled])  # a stratum is too small for an error of its own
    winrate, degrees = mean_of_winrates(winrate_of(sums), degrees_of_freedom(sums), sums["hands"])
    return Corrected(winrate, degrees, luck)


def _matchups_of(
    batch: Batch, hands: NDArray[np.int64], matchups: dict[frozenset[int], int]
) -> NDArray[np.int64]:
    """Each hand's number in `matchups`, which start from 1 and gain any that are new."""
    _, firsts, sessions = np.unique(batch["session"][hands], return_index=True, return_inverse=True)
    numbers = []
    for hand in hands[firsts]:
        players = batch["seat_player"][batch.seat_offsets[hand] : batch.seat_offsets[hand + 1]]
        numbers.append(matchups.setdefault(frozenset(players.tolist()), len(matchups) + 1))
    return np.array(numbers, np.int64)[sessions]


@kernel
def _add(
    samples: NDArray[Any],
    learning: NDArray[Any],
    strata: NDArray[Any],
    won: NDArray[Any],
    raw: NDArray[Any],
    by_stratum: NDArray[Any],
    overall: NDArray[Any],
) -> None:
    for i in range(len(samples)):
        add_hand(by_stratum[strata[i]], samples[i], learning[i], won[i])
        add_hand(overall[0], samples[i], learning[i], won[i])
        add_hand(overall[1], samples[i], learning[i], raw[i] - won[i])
