"""What a player won in money, in all and as it grew."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.frames.seats import Seats
from arena.util.arrays import Flags, Floats

BIG_BLINDS = "bb"
LINES = {
    "net": "Net",
    "adjusted": "All-in adjusted",
    "showdown": "At showdown",
    "non_showdown": "Without showdown",
}

_MOST_POINTS = 1000
_MOST_DECIMALS = 6  # beyond them, a sum of cents has only the noise of floating point


@dataclass(frozen=True)
class Money:
    """`totals` has a row for each currency: `hands`, the LINES, `rake` and `unknown_rake` (hands).

    `graph` has the LINES as running totals, after so many `hands` and at that `time`. Its `unit`
    is the currency, or BIG_BLINDS where there are several.
    """

    totals: pd.DataFrame
    graph: pd.DataFrame
    unit: str


class MoneyTally:
    """Of one player's hands, given in time order. `hands` is how many they have."""

    def __init__(self, hands: int) -> None:
        marks = np.unique(np.linspace(1, hands, _MOST_POINTS).astype(int))
        self._totals = pd.DataFrame()
        self._in_money, self._in_big_blinds = _Graph(marks), _Graph(marks)

    def add(self, seats: Seats, adjusted_nets: Floats) -> None:
        lines = _lines(seats["net"], seats.in_money(adjusted_nets), seats["showdown"])
        lines_bb = _lines(seats["net_bb"], seats.in_big_blinds(adjusted_nets), seats["showdown"])
        self._in_money.add(lines, seats)
        self._in_big_blinds.add(lines_bb, seats)
        rake = seats["rake_paid"]
        rows = lines.assign(rake=rake, unknown_rake=np.isnan(rake), hands=1)
        sums = rows.groupby(seats["currency"].to_pandas(), observed=True).sum()
        sums = sums.set_axis(sums.index.astype(str))
        self._totals = pd.concat([self._totals, sums]).groupby(level=0).sum()

    def money(self) -> Money:
        totals = self._totals[["hands", *LINES, "rake", "unknown_rake"]].round(_MOST_DECIMALS)
        totals = totals.sort_values("hands", ascending=False).rename_axis("currency").reset_index()
        if len(totals) > 1:
            return Money(totals, self._in_big_blinds.frame(), BIG_BLINDS)
        return Money(totals, self._in_money.frame(), totals["currency"][0])


def _lines(won: Floats, adjusted: Floats, showdown: Flags) -> pd.DataFrame:
    lines = (won, adjusted, np.where(showdown, won, 0.0), np.where(showdown, 0.0, won))
    return pd.DataFrame(dict(zip(LINES, lines, strict=True)))


class _Graph:
    """Running totals, kept only after the numbers of hands in `marks`."""

    def __init__(self, marks: np.ndarray) -> None:
        self._marks = marks
        self._hands = 0
        self._so_far = pd.Series(0.0, list(LINES))
        self._points: list[pd.DataFrame] = []

    def add(self, lines: pd.DataFrame, seats: Seats) -> None:
        running = lines.cumsum() + self._so_far
        self._so_far = running.iloc[-1].copy()
        running.insert(0, "time", seats["time"].to_pandas())
        running.insert(0, "hands", self._hands + 1 + np.arange(len(lines)))
        self._hands += len(lines)
        self._points.append(running[running["hands"].isin(self._marks)])

    def frame(self) -> pd.DataFrame:
        start = self._points[0][:1].assign(hands=0, **dict.fromkeys(LINES, 0.0))
        return pd.concat([start, *self._points], ignore_index=True)
