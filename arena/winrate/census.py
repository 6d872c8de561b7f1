"""A first pass over a player's hands: how many, when, and what the log knows of them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.reader import Log
from arena.log.schema import NO_TIME
from arena_envs.engine.codes import MAX_SEATS

ROLLING_DAYS = 30
_COLUMNS = ("time", "seat_player", "seat_card1", "seat_card2", "seat_corrected")
_DAY = 86_400_000
_FEWEST_DAYS = 5
_MOST_BLOCKS = 400
_BLOCKS_WITHOUT_DAYS = 60


@dataclass(frozen=True)
class Calendar:
    """Hands cut into blocks of time. Block `i` holds the hands `bounds[i]:bounds[i + 1]`."""

    bounds: NDArray[np.int64]
    days: NDArray[np.int64] | None  # each block's last, since 1970; None if hands are the clock

    @classmethod
    def of_hands(cls, hands: int) -> "Calendar":
        return cls(np.unique(np.linspace(0, hands, _BLOCKS_WITHOUT_DAYS + 1).astype(int)), None)

    @classmethod
    def of_days(cls, hands_by_day: Counter[int]) -> "Calendar":
        days = np.array(sorted(hands_by_day))
        ends = np.cumsum([hands_by_day[day] for day in days])
        kept = slice(None, None, -int(np.ceil(len(days) / _MOST_BLOCKS)))
        return cls(np.append(0, ends[kept][::-1]), days[kept][::-1])

    @property
    def hands(self) -> int:
        return int(self.bounds[-1])

    def window_starts(self) -> NDArray[Any]:
        """The first block of the rolling window that ends with each block."""
        if self.days is None:
            blocks = len(self.bounds) - 1
            return np.maximum(0, np.arange(blocks) + 1 - max(1, blocks // 4))
        return self.days.searchsorted(self.days - ROLLING_DAYS, "right")


class Census(NamedTuple):
    calendar: Calendar
    with_cards: int  # the hands in which the log has the player's hole cards
    corrected: int  # and those in which it has their result with luck taken out
    hands_by_seats: NDArray[np.int64]  # by how many were dealt in


def take_census(log: Log, player: int) -> Census:
    hands_by_day: Counter[int] = Counter()
    with_cards = corrected = 0
    hands_by_seats = np.zeros(MAX_SEATS + 1, np.int64)
    for batch in log.batches(_COLUMNS, "Finding hands"):
        hands, seats = batch.seats_of(player)
        days, counts = np.unique(batch["time"][hands] // _DAY, return_counts=True)
        hands_by_day.update(dict(zip(days.tolist(), counts.tolist(), strict=True)))
        with_cards += int((np.minimum(batch["seat_card1"], batch["seat_card2"])[seats] >= 0).sum())
        corrected += int(np.isfinite(batch["seat_corrected"][seats]).sum())
        hands_by_seats += np.bincount(batch.seats[hands].clip(max=MAX_SEATS), None, MAX_SEATS + 1)
    if NO_TIME // _DAY in hands_by_day or len(hands_by_day) < _FEWEST_DAYS:
        calendar = Calendar.of_hands(hands_by_day.total())
    else:
        calendar = Calendar.of_days(hands_by_day)
    return Census(calendar, with_cards, corrected, hands_by_seats)
