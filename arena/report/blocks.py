"""What a section of the report is made of."""

import base64
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from matplotlib.figure import Figure

from arena.plots.figures import png_of

MOST_ROWS = 200


class Cell(NamedTuple):
    text: str
    value: float | None = None  # to sort by; None for words
    strong: bool = False


def figure_cell(value: float | None, form: str = "+,.1f", strong: bool = False) -> Cell:
    if value is None or math.isnan(value):
        return Cell("–", -math.inf)
    return Cell(format(value, form).replace("-", "−").replace("inf", "∞"), float(value), strong)


def interval_cell(low: float, high: float) -> Cell:
    if math.isnan(low):
        return figure_cell(None)
    return Cell(f"{figure_cell(low).text} to {figure_cell(high).text}", float(low))


class Table:
    def __init__(self, caption: str, header: Sequence[str], rows: Iterable[Sequence[Cell | str]]):
        every = [[each if isinstance(each, Cell) else Cell(each) for each in row] for row in rows]
        cut = f" The first {MOST_ROWS} of {len(every):,} rows." if len(every) > MOST_ROWS else ""
        self.caption, self.header, self.rows = caption + cut, header, every[:MOST_ROWS]


class Picture:
    def __init__(self, caption: str, figure: Figure) -> None:
        self.caption, self.png = caption, base64.b64encode(png_of(figure)).decode()
        self.inches = float(figure.get_figwidth())


@dataclass
class Section:
    """`findings` also go to the top of the page."""

    anchor: str
    title: str
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    blocks: list[Table | Picture] = field(default_factory=list)
