"""The frame of `players`, as tables and as JSON."""

import math
from collections.abc import Sequence
from functools import partial

import pandas as pd

from arena.log.currencies import money_text
from arena.results.cells import RATE, Cell, interval_cell, number_cell
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable, Row, join_ends
from arena.stats.catalogue import OPPORTUNITIES, STATISTICS


def statistics_in(players: pd.DataFrame) -> list[str]:
    return [name.removesuffix(OPPORTUNITIES) for name in players if name.endswith(OPPORTUNITIES)]


def player_rows(players: pd.DataFrame) -> list[Row]:
    intervals = ["ci95", *(f"{name}_ci95" for name in statistics_in(players))]
    return join_ends(players.to_dict("records"), *intervals)


def style_columns() -> list[Column]:
    return [
        Column.number("VPIP", "vpip", RATE),
        Column.number("PFR", "pfr", RATE),
        Column("AGR", _agr_cell),
    ]


def players_table(rows: list[Row], statistics: Sequence[str] = ()) -> ResultTable:
    columns = [
        Column.words("player"),
        Column.count("hands"),
        Column("net", _net_cell),
        *WINRATE_COLUMNS,
        *style_columns(),
        *(Column(name, partial(_rate_cell, statistic=name)) for name in statistics),
    ]
    return ResultTable(columns, rows, note="These winrates are the true chips, luck included.")


def statistics_table(players: list[Row], statistics: Sequence[str]) -> ResultTable:
    """A row for each statistic. One player alone leaves room for its intervals."""

    def rate(player: Row, row: Row) -> Cell:
        return _rate_cell(player, row["statistic"])

    def interval(player: Row, row: Row) -> Cell:
        return interval_cell(player[f"{row['statistic']}_ci95"], RATE)

    columns = [Column.words("statistic")]
    if len(players) == 1:
        columns.append(Column("rate (opportunities)", partial(rate, players[0])))
        columns.append(Column("95% interval", partial(interval, players[0])))
    else:
        columns += [Column(player["player"], partial(rate, player)) for player in players]
    return ResultTable(columns, [{"statistic": name} for name in statistics])


def definitions_table() -> ResultTable:
    rows = [{"statistic": each.name, "definition": each.definition} for each in STATISTICS.values()]
    return ResultTable([Column.words("statistic"), Column.words("definition")], rows)


def _rate_cell(player: Row, statistic: str) -> Cell:
    cell = number_cell(player[statistic], RATE)
    return cell._replace(text=f"{cell.text} ({player[statistic + OPPORTUNITIES]:,})")


def _net_cell(row: Row) -> Cell:
    net = row["net"]
    if math.isnan(net):
        return number_cell(None)
    return Cell(money_text(net, row["currency"]), net)


def _agr_cell(row: Row) -> Cell:
    if math.isinf(row["agr"]):  # bets, and no calls
        return Cell("∞", math.inf)
    return number_cell(row["agr"], ".2f")
