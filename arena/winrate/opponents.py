"""The types of a player's opponents, read from their earlier hands only.

A label taken from the same hands would mislead: an opponent who is dealt good cards both looks
aggressive and wins.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.schema import ANONYMOUS
from arena.stats.basics import Basics, basics_of
from arena.stats.styles import STYLES, style_of
from arena_envs.jit.kernels import kernel

TYPES = (*STYLES, "stranger")
STRANGER = TYPES.index("stranger")
HANDS_FOR_A_READ = 30

# For people to read. Agents bear the styles' own names, and may be seen to play another style.
TYPE_WORDS = {
    "rock": "tight-passive players",
    "shark": "tight-aggressive players",
    "fish": "loose-passive players",
    "gambler": "loose-aggressive players",
    "stranger": "strangers",
}

_SEEN = np.dtype([(name, "i8") for name in ("hands", "played", "bets", "calls")], align=True)


class Reads:
    """What has been seen of each player so far. Give it the batches in order."""

    def __init__(self, players: int) -> None:
        self._seen = np.zeros(players, _SEEN)

    def shares(self, batch: Batch, hands: NDArray[Any], seats: NDArray[Any]) -> NDArray[Any]:
        """For each of `hands`, each type's share of the players other than the one in `seats`."""
        shares = np.zeros((len(hands), len(TYPES)))
        players, basics = batch["seat_player"], basics_of(batch)
        _read(batch.seat_offsets, players, basics, hands, seats, self._seen, shares)
        return shares


@kernel
def _read(
    seat_offsets: NDArray[Any],
    players: NDArray[Any],
    basics: Basics,
    hands: NDArray[Any],
    own_seats: NDArray[Any],
    everyone: NDArray[Any],
    shares: NDArray[Any],
) -> None:
    for row in range(len(hands)):
        first, end = seat_offsets[hands[row]], seat_offsets[hands[row] + 1]
        for seat in range(first, end):
            if seat == own_seats[row]:
                continue
            kind = STRANGER
            if players[seat] != ANONYMOUS:
                seen = everyone[players[seat]]
                if seen.hands >= HANDS_FOR_A_READ:
                    kind = style_of(seen.played / seen.hands, seen.bets, seen.calls)
                seen.hands += 1
                seen.played += basics.voluntary[seat]
                seen.bets += basics.bets[seat]
                seen.calls += basics.calls[seat]
            shares[row, kind] += 1 / (end - first - 1)
