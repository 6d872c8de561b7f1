"""The frame of `players`, as tables and as JSON."""

import math

import pandas as pd

from arena.results.cells import RATE, Cell, number_cell
from arena.results.table import WINRATE_COLUMNS, Column, Row, Table, with_ci95


def player_rows(players: pd.DataFrame) -> list[Row]:
    return [with_ci95(row, "ci95_low", "ci95_high") for row in players.to_dict("records")]


def players_table(rows: list[Row]) -> Table:
    columns = [
        Column.words("player"),
        Column.count("hands"),
        Column("net", _net_cell),
        *WINRATE_COLUMNS,
        Column.number("VPIP", "vpip", RATE),
        Column.number("PFR", "pfr", RATE),
        Column("AGR", _agr_cell),
    ]
    return Table(columns, rows, note="These winrates are the true chips, luck included.")


def _net_cell(row: Row) -> Cell:
    net = row["net"]
    if math.isnan(net):
        return number_cell(None)
    decimals = 0 if row["currency"] == "chips" and net.is_integer() else 2
    return Cell(f"{net:+,.{decimals}f} {row['currency']}", net)


def _agr_cell(row: Row) -> Cell:
    if math.isinf(row["agr"]):  # bets, and no calls
        return Cell("∞", math.inf)
    return number_cell(row["agr"], ".2f")
