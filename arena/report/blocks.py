"""What a section of the report is made of."""

import base64
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from arena.plots.figures import png_of
from arena.results.cells import Cell, typeset
from arena.results.findings import Finding, Kind
from arena.results.table import ResultTable

MOST_ROWS = 200


class Picture:
    def __init__(self, caption: str, figure: Figure) -> None:
        self.caption = caption
        self.png = base64.b64encode(png_of(figure)).decode()
        self.inches = float(figure.get_figwidth())


@dataclass
class Section:
    anchor: str
    title: str
    findings: list[str] = field(default_factory=list)  # these go to the top of the page
    notes: list[str] = field(default_factory=list)
    blocks: list[ResultTable | Picture] = field(default_factory=list)

    def add_findings(self, findings: Iterable[Finding], most_on_top: Mapping[Kind, float]) -> None:
        """So many of each kind go to the top of the page. The others stay here, as notes."""
        room = dict(most_on_top)
        for kind, sentence in findings:
            if room.get(kind, 0) > 0:
                room[kind] -= 1
                self.findings.append(sentence)
            else:
                self.notes.append(sentence)


def caption_of(table: ResultTable) -> str:
    parts = []
    if table.title:
        parts.append(f"{table.title}.")
    if table.note:
        parts.append(table.note)
    if len(table.rows) > MOST_ROWS:
        parts.append(f"The first {MOST_ROWS} of {len(table.rows):,} rows.")
    return " ".join(parts)


def cells_of(table: ResultTable) -> list[list[Cell]]:
    return [[_for_the_page(cell) for cell in row] for row in table.cells(MOST_ROWS)]


def _for_the_page(cell: Cell) -> Cell:
    if cell.value is None:
        return cell
    value = -math.inf if math.isnan(cell.value) else cell.value  # a missing figure sorts lowest
    return Cell(typeset(cell.text), value, cell.strong)
