"""An analysis as tables."""

from dataclasses import asdict
from functools import partial

from arena.evolution.findings import dynamic_name, percent
from arena.evolution.portrait import Portrait, RestPoint
from arena.evolution.survey import Survey
from arena.evolution.table import PayoffTable
from arena.results.cells import BLANK, COUNT, Cell, interval_cell, number_cell
from arena.results.table import Column, ResultTable, Row

_MOST_REST_POINTS = 20


def payoffs_table(payoffs: PayoffTable) -> ResultTable:
    names = payoffs.strategies
    columns = [
        Column("players", lambda row: Cell(" ".join(str(row[f"n_{name}"]) for name in names))),
        *(Column(name, partial(_payoff_cell, name)) for name in names),
        Column("hands", lambda row: number_cell(row.get("hands"), COUNT)),
        Column.words("row", "status"),
    ]
    title = "Payoffs" if payoffs.errors is None else "Payoffs in bb per hand, ± one standard error"
    note = "A row is a mix of players: so many of each strategy, in the order of the columns."
    return ResultTable(columns, payoffs.rows(), title, note)


def _payoff_cell(strategy: str, row: Row) -> Cell:
    if not row[f"n_{strategy}"]:
        return BLANK
    cell = number_cell(row[f"u_{strategy}"], "+.3f")
    if error := row.get(f"se_{strategy}"):
        return cell._replace(text=f"{cell.text} ±{error:.3f}")
    return cell


def winrates_table(survey: Survey) -> ResultTable:
    columns = [Column.words("strategy")]
    if survey.window is None:
        title = "Winrates over all the mixes played"
        columns += _winrate_columns("same_window", "bb/100", "95% interval")
    else:
        title = "Winrates in bb/100, over the seats that have both kinds of label"
        columns += _winrate_columns("same_window", "same-window", "95%")
        columns += _winrate_columns("previous_window", "previous-window", "95%")
    return ResultTable(columns, [asdict(comparison) for comparison in survey.winrates], title)


def _winrate_columns(labels: str, heading: str, interval_heading: str) -> list[Column]:
    return [
        Column("hands", lambda row: number_cell(row[labels]["hands"], COUNT)),
        Column(heading, lambda row: number_cell(row[labels]["bb_per_100"])),
        Column(interval_heading, lambda row: interval_cell(row[labels]["ci95"])),
    ]


def rest_points_table(portrait: Portrait, without: str | None = None) -> ResultTable:
    """Those that the data support: only the attractors, if they are many or `without` is given."""
    if without is None and len(portrait.shown) <= _MOST_REST_POINTS:
        return _points_table(
            portrait, portrait.shown, f"Rest points under {dynamic_name(portrait)}"
        )
    title = f"Attractors under {dynamic_name(portrait)}"
    if without is not None:
        title += f", without {without}"
    return _points_table(portrait, portrait.shown_attractors, title)


def _points_table(portrait: Portrait, points: list[RestPoint], title: str) -> ResultTable:
    columns = [
        Column.words("kind"),
        *(Column(name, partial(_share_cell, i)) for i, name in enumerate(portrait.strategies)),
        Column("basin", _basin_cell),
        Column.number("in draws", "exists", ".0%"),
    ]
    return ResultTable(columns, [vars(point) for point in points], title)


def _share_cell(strategy: int, point: Row) -> Cell:
    share = point["x"][strategy]
    ends = None if point["x_ci95"] is None else point["x_ci95"][strategy]
    return Cell(percent(share, ends), share)


def _basin_cell(point: Row) -> Cell:
    if point["basin"] is None:
        return number_cell(None)
    return Cell(percent(point["basin"], point["basin_ci95"]), point["basin"])
