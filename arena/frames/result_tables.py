"""The seats that a search found, as a table and as JSON."""

from functools import partial

from arena.frames.search import LISTED, Search
from arena.log.currencies import money_text
from arena.results.cells import NO_FIGURE, Cell, number_cell
from arena.results.table import Column, ResultTable, Row, rows_of

_WORDS = ("hand_id", "time", "player", "position", "cards", "board", "pot_type")


def found_table(search: Search) -> ResultTable:
    seats = search.seats.assign(time=search.seats["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ"))
    known = [name for name in _WORDS if seats[name].notna().any()]
    asked = [name for name in seats if name not in LISTED]
    columns = [
        *(Column(name, partial(_cell, name)) for name in known),
        Column.number("pot_bb", form=",.1f"),
        Column("net", lambda row: Cell(money_text(row["net"], row["currency"]), row["net"])),
        Column.number("net_bb"),
        *(Column(name, partial(_cell, name)) for name in asked),
    ]
    return ResultTable(columns, rows_of(seats))


def _cell(name: str, row: Row) -> Cell:
    value = row[name]
    if value is None:
        return Cell(NO_FIGURE)
    if name == "time":
        return Cell(value[: len("2024-03-31T12:00")].replace("T", " "))
    if isinstance(value, bool):
        return Cell("yes" if value else "no")
    if isinstance(value, str):
        return Cell(value)
    return number_cell(value, ",.2f" if isinstance(value, float) else ",d")
