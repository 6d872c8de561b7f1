"""A player's report, as tables, CSV files and JSON."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from arena.log.currencies import money_text
from arena.results.cells import COUNT, Cell, interval_cell, number_cell
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable, Row, ci95, join_ends
from arena.winrate.habits import HABITS
from arena.winrate.money import LINES
from arena.winrate.names import ESTIMATOR_NAMES
from arena.winrate.regression import in_words
from arena.winrate.report import WinrateReport
from arena_envs.files import write_whole

_COUNTLESS = 100_000_000  # near a winrate of zero the hands needed run away


def save_tables(report: WinrateReport, folder: Path) -> None:
    write_whole(folder / "winnings.csv", report.money.graph.to_csv(index=False))
    write_whole(folder / "estimators.csv", report.estimators.to_csv())
    write_whole(folder / "centrewire.csv", report.centrewire.to_csv(index=False))
    write_whole(folder / "regression.csv", report.regression.to_csv(index=False))
    if report.starting_hands is not None:
        write_whole(folder / "starting-hands.csv", report.starting_hands.to_csv(index=False))


def winrate_document(report: WinrateReport) -> dict[str, Any]:
    starting_hands = report.starting_hands
    return {
        "player": report.player,
        "hands": report.hands,
        "samples": report.samples,
        "all_ins": report.all_ins,
        "hidden_all_ins": report.hidden_all_ins,
        "corrected_hands": report.corrected_hands,
        "headline": report.headline,
        "estimators": dict(zip(report.estimators.index, _rows(report.estimators), strict=True)),
        "left_out": report.left_out,
        "money": money_table(report).rows,
        "findings": report.findings,
        "leaks": leaks_table(report).rows,
        "habits": habits_table(report).rows,
        "regression": _rows(report.regression),
        "starting_hands": None if starting_hands is None else _rows(starting_hands),
    }


def estimators_table(report: WinrateReport) -> ResultTable:
    def name(row: Row) -> Cell:
        return Cell(ESTIMATOR_NAMES[row["estimator"]], strong=row["estimator"] == report.headline)

    def advice(row: Row) -> Cell:
        if not row["reliable"]:
            return Cell("unreliable")
        return Cell("quote this" if row["estimator"] == report.headline else "")

    columns = [
        Column("estimator", name),
        Column.number("bb/100", "bb_per_100", "+z,.1f"),
        Column.number("error", "se", form=",.1f"),
        Column.interval(),
        Column("more hands", _more_hands_cell),
        Column("note", advice, short_heading=""),
    ]
    note = (
        "Estimates of the true winrate, each with its standard error and with how many more "
        "hands would settle whether this player wins."
    )
    return ResultTable(columns, _rows(report.estimators.reset_index()), note=note)


def _more_hands_cell(row: Row) -> Cell:
    hands = row["more_hands"]
    if hands > _COUNTLESS:
        return Cell(f"{_COUNTLESS:,}+", hands)
    if hands == 0:
        return Cell("0 (settled)", hands)
    return number_cell(hands, COUNT)


def effects_table(report: WinrateReport) -> ResultTable:
    columns = [
        Column("all else being equal", lambda row: Cell(f"{row['factor']}: {row['level']}")),
        Column.words("against"),
        Column.count("hands"),
        *WINRATE_COLUMNS,
    ]
    return ResultTable(columns, _rows(in_words(report.effects)))


def leaks_table(report: WinrateReport) -> ResultTable:
    columns = [
        Column.words("hand"),
        Column.count("dealt"),
        Column.number("bb/100", "actual"),
        Column.number("cost in bb/100 overall", "cost", ",.1f"),
    ]
    return ResultTable(columns, _rows(report.leaks), "Leaks")


def habits_table(report: WinrateReport) -> ResultTable:
    def habit(row: Row) -> Cell:
        return Cell(HABITS[row["statistic"]].measures, strong=bool(row["leak"]))

    def winners(row: Row) -> Cell:
        return interval_cell((row["regulars_low"], row["regulars_high"]), ".0%")

    columns = [
        Column("how often the player", habit),
        Column.number("rate", form=".0%"),
        Column("winning regulars", winners),
        Column("leak", lambda row: Cell(row["leak"] and f"too {row['leak']}", strong=True)),
        Column.interval("the rate's 95% interval", form=".0%"),
        Column.count("chances", "opportunities"),
    ]
    note = (
        f"At {report.regulars.tables}. A leak lies well outside the regulars' range, by more than "
        "luck explains among this many statistics."
    )
    return ResultTable(columns, _rows(report.habits), note=note)


def money_table(report: WinrateReport) -> ResultTable:
    def rake(row: Row) -> Cell:
        if row["unknown_rake"] == row["hands"]:
            return Cell("unknown", math.nan)
        paid = money_text(row["rake"], row["currency"], signed=False)
        return Cell(f"at least {paid}" if row["unknown_rake"] else paid, row["rake"])

    columns = [
        Column.count("hands"),
        *(_money_column(heading.lower(), key) for key, heading in LINES.items()),
        Column("rake paid", rake),
    ]
    note = "The rake paid is what the house took from the pots that this player won."
    return ResultTable(columns, _rows(report.money.totals), note=note)


def breakdown_table(groups: pd.DataFrame, by: str) -> ResultTable:
    """Of the frame from `break_down`."""
    rows = join_ends(_rows(groups), "net_ci95", "ci95")
    columns = [
        Column.words(by, "group"),
        Column.count("hands"),
        _money_column("net", "net"),
        Column.interval("expected net (95%)", "net_ci95", "+z,.0f"),
        *WINRATE_COLUMNS,
        Column.number("bb/100 of all hands", "contribution", "+z,.1f"),
    ]
    title = f"{groups.attrs['player']}: result by {by}"
    return ResultTable(columns, rows, title, " ".join(groups.attrs["notes"]))


def _money_column(heading: str, key: str) -> Column:
    return Column(heading, lambda row: Cell(money_text(row[key], row["currency"]), row[key]))


def _rows(frame: pd.DataFrame) -> list[Row]:
    rows: list[Row] = frame.to_dict("records")
    if "low" in frame:
        for row in rows:
            row["ci95"] = ci95(row.pop("low"), row.pop("high"))
    return rows
