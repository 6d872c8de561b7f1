"""Printing results. Users' text is never read as markup or as a terminal's control codes."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from arena.util.json_text import json_text

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER_LIKE = re.compile(r"[-+−±\[(]?[\d$€£.][^×]*|-?")


def printable(text: object) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(text: object = "") -> None:
    print(printable(text))


def warn(text: object) -> None:
    print(printable(text), file=sys.stderr)


def print_json(document: Any) -> None:
    print(json_text(document, indent=1))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are already formatted. Columns of numbers line up on the right; none is cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[printable(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i, name in enumerate(header):
        numbers = all(_NUMBER_LIKE.fullmatch(row[i]) for row in cells)
        table.add_column(Text(printable(name)), justify="right" if numbers else "left")
    for row in cells:
        table.add_row(*map(Text, row))
    if title:
        say(title)
    Console(width=10_000, highlight=False).print(table)
    say()


def number(value: float | None, form: str = "+,.1f") -> str:
    """A formatted number, or a dash where there is none."""
    return "-" if value is None or not math.isfinite(value) else format(value, form)


def interval(low: float | None, high: float | None, form: str = "+,.1f") -> str:
    return "-" if number(low, form) == "-" else f"{number(low, form)} to {number(high, form)}"
