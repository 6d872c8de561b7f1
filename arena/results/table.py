"""A table of results."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from arena.results.cells import COUNT, WINRATE, Cell, interval_cell, number_cell

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


@dataclass(frozen=True)
class Column:
    """The class methods show one key of each row. Any other column brings its own `cell`."""

    heading: str
    cell: Callable[[Row], Cell]
    short_heading: str | None = None  # for the terminal, which cannot scroll sideways

    @classmethod
    def words(cls, heading: str, key: str = "") -> Self:
        return cls(heading, lambda row: Cell(str(row[key or heading])))

    @classmethod
    def number(cls, heading: str, key: str = "", form: str = WINRATE) -> Self:
        return cls(heading, lambda row: number_cell(row[key or heading], form))

    @classmethod
    def count(cls, heading: str, key: str = "") -> Self:
        return cls.number(heading, key, COUNT)

    @classmethod
    def interval(
        cls, heading: str = "95% interval", key: str = "ci95", form: str = WINRATE
    ) -> Self:
        return cls(heading, lambda row: interval_cell(row[key], form))


WINRATE_COLUMNS = (Column.number("bb/100", "bb_per_100"), Column.interval())


@dataclass(frozen=True)
class ResultTable:
    """Rows hold plain values, and may hold more than the columns show, so they can be the JSON."""

    columns: Sequence[Column]
    rows: Sequence[Row]
    title: str = ""
    note: str = ""  # more of a caption, for a page that is passed on without the manual
    group_size: int = 1  # so many rows share a first cell, which the terminal shows only once

    def cells(self, most_rows: int | None = None) -> list[list[Cell]]:
        return [[column.cell(row) for column in self.columns] for row in self.rows[:most_rows]]


def ci95(low: float, high: float) -> list[float] | None:
    """An interval as rows hold it."""
    return [low, high] if math.isfinite(low) else None


def join_ends(rows: list[Row], *intervals: str) -> list[Row]:
    """Make each of these one key, where a frame has NAME_low and NAME_high."""
    for row in rows:
        for key in intervals:
            row[key] = ci95(row.pop(f"{key}_low"), row.pop(f"{key}_high"))
    return rows


def rows_of(frame: "pd.DataFrame") -> list[Row]:
    """With None for what is missing."""
    rows: list[Row] = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return rows
