"""Printing results. Users' text is never read as markup or as a terminal's control codes."""

import contextlib
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from arena.results.cells import NOT_COMPARED
from arena.results.table import ResultTable
from arena.util.json_text import json_text
from arena_envs.errors import printable as printable
from arena_envs.files import naming

STANDARD_OUTPUT = "standard output"

_NUMBER_LIKE = re.compile(rf"[-+−±\[(]?[\d$€£.][^×]*|-?|{NOT_COMPARED}")
_UNLIMITED_WIDTH = 10_000


def say(text: object = "") -> None:
    with naming(STANDARD_OUTPUT):
        print(printable(text))


def warn(text: object) -> None:
    print(printable(text), file=sys.stderr)


def print_json(document: Any) -> None:
    with naming(STANDARD_OUTPUT):
        print(json_text(document, indent=1))


def guard_json(as_json: bool) -> contextlib.AbstractContextManager[object]:
    """For a command that runs agents: what one prints must not get into the JSON."""
    return contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout)


def show(table: ResultTable) -> None:
    header = [
        column.heading if column.short_heading is None else column.short_heading
        for column in table.columns
    ]
    rows = [[cell.text for cell in row] for row in table.cells()]
    for i, row in enumerate(rows):
        if i % table.group_size:
            row[0] = ""
    print_table(header, rows, table.title)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are already formatted. Columns of numbers line up on the right; none is cut short."""
    import rich.table
    from rich import box
    from rich.console import Console
    from rich.text import Text

    cells = [[printable(cell) for cell in row] for row in rows]
    grid = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for i, name in enumerate(header):
        numbers = all(_NUMBER_LIKE.fullmatch(row[i]) for row in cells)
        grid.add_column(Text(printable(name)), justify="right" if numbers else "left")
    for row in cells:
        grid.add_row(*map(Text, row))
    if title:
        say(title)
    with naming(STANDARD_OUTPUT):
        Console(width=_UNLIMITED_WIDTH, highlight=False).print(grid)
    say()
