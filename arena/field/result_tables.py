"""A field, as tables and as JSON."""

from typing import Any

from arena.field.result import Field
from arena.results.cells import COUNT, RATE, Cell, interval_cell, number_cell
from arena.results.table import Column, ResultTable, Row, rows_of


def field_document(field: Field, statistics: list[str]) -> dict[str, Any]:
    """Each player's row has their rates for these statistics."""
    players = field.players.join(field.rates[statistics], on="player")
    for part in ("opportunities", "imputed", "predicted"):
        columns = getattr(field, part)[statistics].add_suffix(f"_{part}")
        players = players.join(columns, on="player")
    read = None
    if field.player is not None:
        read = rows_of(field.read(field.player).reset_index())
    read_check = None
    if check := field.read_check:
        read_check = vars(check) | {"statistics": rows_of(check.statistics.reset_index())}
    return {
        "players": rows_of(players),
        "clusters": groups_table(field).rows,
        "structure": field.structure,
        "min_hands": field.min_hands,
        "statistics": rows_of(field.statistics.reset_index()),
        "player": field.player,
        "read": read,
        "read_check": read_check,
        "findings": field.findings,
    }


def groups_table(field: Field) -> ResultTable:
    columns = [
        Column.count("cluster"),
        Column.words("style"),
        Column.count("players"),
        Column.number("VPIP", "vpip", RATE),
        Column.number("PFR", "pfr", RATE),
        Column.number("3-bet", "three_bet", RATE),
        Column.number("aggression", form=RATE),
        Column.number("WTSD", "went_to_showdown", RATE),
    ]
    return ResultTable(columns, rows_of(field.groups), "Clusters, with their median rates")


def rates_table(field: Field, statistics: list[str]) -> ResultTable:
    chosen = field.statistics.loc[statistics]
    title = "The field's rates"
    columns = [
        Column.words("statistic"),
        Column.number("field", "rate", RATE),
        Column.count("opportunities"),
    ]
    if chosen["hands_needed"].notna().any():
        title += ", and the hands for a 95% chance of one opportunity"
        columns.append(Column.count("hands to see it", "hands_needed"))
        columns.append(_interval_column("hands_needed", COUNT))
    return ResultTable(columns, rows_of(chosen.reset_index()), title)


def read_table(field: Field, player: str, statistics: list[str]) -> ResultTable:
    read = field.read(player).loc[statistics]
    title = f"A read on {player}"
    if read["imputed"].any():
        title += " (* never seen: imputed)"
    columns = [
        Column.words("statistic"),
        Column("so far", _so_far_cell),
        Column.count("opportunities"),
        Column.number("long run", "predicted", RATE),
        _interval_column("ci95", RATE),
        Column.number("others", form=RATE),
    ]
    return ResultTable(columns, rows_of(read.reset_index()), title)


def _so_far_cell(row: Row) -> Cell:
    cell = number_cell(row["rate"], RATE)
    return cell._replace(text=f"{cell.text}*") if row["imputed"] else cell


def _interval_column(stem: str, form: str) -> Column:
    """A field's JSON keeps the two ends apart, as STEM_low and STEM_high."""

    def cell(row: Row) -> Cell:
        if row[f"{stem}_low"] is None:
            return interval_cell(None)
        return interval_cell([row[f"{stem}_low"], row[f"{stem}_high"]], form)

    return Column("95% interval", cell)
