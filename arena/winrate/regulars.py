"""The field's winning regulars, at the size of table where a player plays most."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
from arena.stats import ledger
from arena.stats.basics import Vpip

# Play loosens quickly as a table empties, so only these are alike.
TABLE_SIZES = (range(2, 3), range(3, 4), range(4, 5), range(5, 7), range(7, 11))
REGULAR_HANDS = 500


class Regulars(NamedTuple):
    """The player's opponents who have REGULAR_HANDS at tables of this `size`."""

    size: range
    number: int
    winners: NDArray[np.int64]  # their ids
    are_named: bool  # false where every opponent is anonymous

    @property
    def tables(self) -> str:
        if len(self.size) == 1:
            return f"tables of {self.size[0]}"
        return f"tables of {self.size[0]} to {self.size[-1]}"


def field_batches(log: Log, size: range, columns: Sequence[str]) -> Iterator[Batch]:
    """Everybody's hands at this size of table."""
    for batch in log.of_everyone().batches(columns, "Reading the field"):
        if len(batch := batch.where(np.isin(batch.seats, size))):
            yield batch


def find_regulars(log: Log, player: int, hands_by_seats: NDArray[Any]) -> Regulars:
    """`hands_by_seats` counts the player's hands by how many were dealt in."""
    size = max(TABLE_SIZES, key=lambda size: hands_by_seats[size].sum())
    book = ledger.Ledger(len(log.players), Vpip.DEALT)
    for batch in field_batches(log, size, ledger.COLUMNS):
        book.add(batch)
    hands, winrates = book.accounts["hands"], book.winrates()
    hands[player] = 0
    is_regular = hands >= REGULAR_HANDS
    judged = np.flatnonzero(is_regular & np.isfinite(winrates.se))
    wins = likely_winners(winrates.bb_per_100[judged], winrates.se[judged])
    return Regulars(size, int(is_regular.sum()), judged[wins], bool(hands.any()))


def likely_winners(rates: NDArray[Any], errors: NDArray[Any]) -> NDArray[np.bool_]:
    """Who is ahead, and still is when pulled towards the rest by how much of a result is luck.

    The spread of true winrates is estimated as by DerSimonian and Laird (1986).
    """
    if len(rates) < 2:
        return rates > 0
    variances = np.maximum(errors**2, 1e-6)  # copies on duplicate deals have no error
    weights = 1 / variances
    scatter = weights @ (rates - np.average(rates, weights=weights)) ** 2
    spread = max(0, scatter - len(rates) + 1) / (weights.sum() - weights @ weights / weights.sum())
    mean = np.average(rates, weights=1 / (variances + spread))
    pulled = mean + (rates - mean) * spread / (spread + variances)
    return np.asarray((rates > 0) & (pulled > 0))
