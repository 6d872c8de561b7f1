"""When each hand is dealt, at which table and to how many. It is planned before any play."""

from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.cardroom.site import LINE_UP, Site
from arena.experiment.pool import Pool

_HOUR = 3600
DAY = 24 * _HOUR
_TABLE_LIFE = 300  # the hands that one seat sees before a table breaks, on average
_RING_PACE, _FAST_PACE = 45.0, 15.0  # seconds between one player's hands
_TABLE_LIFE_SHAPE, _PACE_SHAPE = 3, 5  # of their gamma distributions
_BUSIEST_HOUR = 20
_DAILY_SWING = 0.7  # how far traffic rises above its mean at that hour
_WEEKEND_RISE = 0.3
_SATURDAY = 5


class Timetable(NamedTuple):
    """One item for each hand, in time order."""

    seconds: NDArray[np.int64]  # since 1970
    tables: NDArray[np.int32]
    line_ups: NDArray[Any]
    closing: int  # the end of the stretch, in seconds since 1970

    def retimed(self, durations: NDArray[np.float64]) -> NDArray[np.int64]:
        """The `seconds` if the hands take so long. A table hurries if it would pass the closing."""
        by_table = pd.DataFrame({"planned": self.seconds, "takes": durations}).groupby(self.tables)
        opening = by_table["planned"].transform("first")
        elapsed = by_table["takes"].cumsum() - durations
        haste = ((self.closing - opening) / by_table["takes"].transform("sum")).clip(0, 1)
        return np.asarray(opening + elapsed * haste, np.int64)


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


def _table_lives(
    site: Site, hands: int, rng: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """How many hands each of more than enough tables deals, and the first hands' line-ups."""
    if site.real_tables is None:
        life_scale = _TABLE_LIFE * site.at_once / _TABLE_LIFE_SHAPE
        lives = np.ceil(rng.gamma(_TABLE_LIFE_SHAPE, life_scale, hands)).astype(np.int64)
        return lives, np.zeros(hands, LINE_UP)
    real_lives, line_ups = site.real_tables
    # Each is drawn once before any is drawn again, which keeps the mix of sizes close to the real.
    rounds = [rng.permutation(len(real_lives)) for _ in range(hands // len(line_ups) + 1)]
    models = np.concatenate(rounds)
    lives = real_lives[models]
    shifts = np.repeat(np.cumsum(real_lives)[models] - np.cumsum(lives), lives)[:hands]
    return lives, line_ups[np.arange(hands) + shifts]


def plan_hands(
    pool: Pool, site: Site, hands: int, stretch: tuple[float, float], rng: np.random.Generator
) -> Timetable:
    """The timetable of a stretch of the room's life, given as shares of all its hands."""
    lives, line_ups = _table_lives(site, hands, rng)
    ends = np.cumsum(lives)
    tables = np.searchsorted(ends, np.arange(hands), "right")
    pace = (_FAST_PACE if site.fast_fold else _RING_PACE) / site.at_once
    if site.pace is not None:
        pace = site.pace.mean / site.at_once
    elapsed = np.cumsum(rng.gamma(_PACE_SHAPE, pace / _PACE_SHAPE, hands))
    elapsed -= elapsed[(ends - lives)[tables]]
    openings = _times_dealt(pool, rng.uniform(*stretch, tables[-1] + 1))

    # Stretches are played apart, so a table that outlives this one is cut in two, and its second
    # part opens at the start. Traffic then has no dip where stretches meet.
    begin, end = np.floor(_times_dealt(pool, np.array(stretch)))
    laps, seconds = np.divmod(openings[tables] + elapsed - begin, max(end - begin, 1))
    parts = np.cumsum(np.append(False, (np.diff(tables) > 0) | (np.diff(laps) != 0)))
    order = np.argsort(seconds, kind="stable")
    planned = (begin + seconds[order]).astype(np.int64)
    return Timetable(planned, parts[order].astype(np.int32), line_ups[order], int(end))
