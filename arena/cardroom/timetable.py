"""When each hand is dealt, and at which table. It does not depend on how anyone plays."""

from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.experiment.pool import Pool

_HOUR = 3600
DAY = 24 * _HOUR
_TABLE_LIFE = 300  # the hands that one seat sees before a table breaks, on average
_RING_PACE, _FAST_PACE = 45.0, 15.0  # seconds between one player's hands
_FAST_FOLD_TABLES = 8  # how many tables a fast-fold crowd could fill
_TABLE_LIFE_SHAPE, _PACE_SHAPE = 3, 5  # of their gamma distributions
_BUSIEST_HOUR = 20
_DAILY_SWING = 0.7  # how far traffic rises above its mean at that hour
_WEEKEND_RISE = 0.3
_SATURDAY = 5


class Timetable(NamedTuple):
    """One item for each hand, in time order."""

    seconds: NDArray[np.int64]  # since 1970
    tables: NDArray[np.int32]


def crowd_size(pool: Pool, seats: int) -> int:
    """How many share a table. In fast-fold each hand is dealt to a few of a larger crowd."""
    if not pool.fast_fold:
        return seats
    most = max(pool.players // 4, min(pool.players, 2 * seats))
    return min(_FAST_FOLD_TABLES * seats, most)


def opening_time(pool: Pool) -> int:
    return (pool.start - date(1970, 1, 1)).days * DAY


def _times_dealt(pool: Pool, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """When these shares of all hands have been dealt. Evenings and weekends are busier."""
    hours = np.arange(24 * pool.days)
    weekend = (pool.start.weekday() + hours // 24) % 7 >= _SATURDAY
    traffic = 1 + _DAILY_SWING * np.cos((hours - _BUSIEST_HOUR) * np.pi / 12)
    traffic *= 1 + _WEEKEND_RISE * weekend
    dealt = np.append(0, np.cumsum(traffic)) / traffic.sum()
    seconds = opening_time(pool) + _HOUR * np.interp(shares, dealt, np.arange(len(dealt)))
    return np.asarray(seconds)


def plan_hands(
    pool: Pool, seats: int, hands: int, stretch: tuple[float, float], rng: np.random.Generator
) -> Timetable:
    """The timetable of a stretch of the room's life, given as shares of all its hands."""
    rounds = crowd_size(pool, seats) / seats
    life_scale = _TABLE_LIFE * rounds / _TABLE_LIFE_SHAPE
    lives = np.ceil(rng.gamma(_TABLE_LIFE_SHAPE, life_scale, hands)).astype(np.int64)
    ends = np.cumsum(lives)
    tables = np.searchsorted(ends, np.arange(hands), "right")
    pace = (_FAST_PACE if pool.fast_fold else _RING_PACE) / rounds
    elapsed = np.cumsum(rng.gamma(_PACE_SHAPE, pace / _PACE_SHAPE, hands))
    elapsed -= elapsed[(ends - lives)[tables]]
    openings = _times_dealt(pool, rng.uniform(*stretch, tables[-1] + 1))

    # Stretches are played apart, so a table that outlives this one is cut in two, and its second
    # part opens at the start. Traffic then has no dip where stretches meet.
    begin, end = np.floor(_times_dealt(pool, np.array(stretch)))
    laps, seconds = np.divmod(openings[tables] + elapsed - begin, max(end - begin, 1))
    parts = np.cumsum(np.append(False, (np.diff(tables) > 0) | (np.diff(laps) != 0)))
    order = np.argsort(seconds, kind="stable")
    return Timetable((begin + seconds[order]).astype(np.int64), parts[order].astype(np.int32))
