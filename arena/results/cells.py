"""One figure, as its reader sees it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# Formats, in the language of `format`.
WINRATE = "+,.1f"
COUNT = ",.0f"
RATE = ".1%"

NO_FIGURE = "-"
NOT_COMPARED = "not compared"  # in place of a figure, for two that never met


class Cell(NamedTuple):
    text: str
    value: float | None = None  # to sort by; None for words, and NaN where a figure is missing
    strong: bool = False


BLANK = Cell("", math.nan)  # where no figure belongs, as for an agent against itself


def number(value: float | None, form: str = WINRATE) -> str:
    """A formatted number, or a dash where there is none."""
    if value is None or not math.isfinite(value):
        return NO_FIGURE
    return format(value, form)


def interval(low: float | None, high: float | None, form: str = WINRATE) -> str:
    if number(low, form) == NO_FIGURE:
        return NO_FIGURE
    return f"{number(low, form)} to {number(high, form)}"


def typeset(figures: str) -> str:
    """With true minus signs and dashes, for a page. Not for a name, which may have hyphens."""
    return "–" if figures == NO_FIGURE else figures.replace("-", "−")


def counted(count: int, noun: str) -> str:
    """As in "1 hand" and "2,500 hands"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def number_cell(value: float | None, form: str = WINRATE) -> Cell:
    return Cell(number(value, form), math.nan if value is None else float(value))


def interval_cell(ends: Sequence[float] | None, form: str = WINRATE) -> Cell:
    """It sorts by its lower end."""
    if ends is None:
        return number_cell(None)
    low, high = ends
    return Cell(interval(low, high, form), float(low))


def listed(parts: list[str]) -> str:
    """As in "a, b and c"."""
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
