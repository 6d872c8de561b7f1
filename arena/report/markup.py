"""Sections as HTML. The templates escape all text."""

import math
import re
from typing import Any

import jinja2

from arena.report.blocks import Citation, Picture
from arena.results.cells import Cell, counted, typeset
from arena.results.table import ResultTable

MOST_ROWS = 50_000  # about 12 MB
_ROWS_AT_FIRST = 10
_MOST_ROWS_SHOWN_WHOLE = 20
_COMMAND = re.compile(r"`(arena [^`]*)`")


def render_page(**parts: Any) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = [cells_of, counted, name_column, note_of, rows_at_first, text_and_commands]
    pages.globals.update({helper.__name__: helper for helper in helpers})
    pages.tests["picture"] = lambda block: isinstance(block, Picture)
    pages.tests["citation"] = lambda block: isinstance(block, Citation)
    return pages.get_template("page.html").render(parts)


def text_and_commands(sentence: str) -> list[str]:
    """The two take turns, starting with text."""
    return _COMMAND.split(sentence)


def note_of(table: ResultTable) -> str:
    if len(table.rows) > MOST_ROWS:
        return f"{table.note} The first {MOST_ROWS:,} of {len(table.rows):,} rows.".lstrip()
    return table.note


def cells_of(table: ResultTable) -> list[list[Cell]]:
    return [[_for_the_page(cell) for cell in row] for row in table.cells(MOST_ROWS)]


def _for_the_page(cell: Cell) -> Cell:
    if cell.value is None:
        return cell
    value = -math.inf if math.isnan(cell.value) else cell.value  # a missing figure sorts lowest
    return Cell(typeset(cell.text), value, cell.strong)


def rows_at_first(count: int) -> int:
    return count if count <= _MOST_ROWS_SHOWN_WHOLE else _ROWS_AT_FIRST


def name_column(row: list[Cell]) -> int:
    """The one that stays in view: the last of the first columns of words."""
    is_words = [cell.value is None for cell in row] + [False]
    first = is_words.index(True) if any(is_words) else 0
    return is_words.index(False, first + 1) - 1
