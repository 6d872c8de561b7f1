"""A first pass over a player's hands: how many, when, and what the log knows of them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.reader import Log
from arena.log.schema import NO_TIME
from arena.winrate.blocks import Calendar
from arena_envs.engine.codes import MAX_SEATS

_COLUMNS = ("time", "seat_player", "seat_card1", "seat_card2", "seat_corrected")
_DAY = 86_400_000
_FEWEST_DAYS = 5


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
