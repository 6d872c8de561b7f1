"""The outcome of a run, as tables and as JSON."""

from functools import partial
from typing import Any

from arena.log.roster import matchup_title
from arena.results.cells import (
    BLANK,
    NOT_COMPARED,
    Cell,
    counted,
    interval_cell,
    number,
    number_cell,
)
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable, Row, ci95
from arena.runner.standings import Standings

_NOT_MET = BLANK._replace(text=NOT_COMPARED)
_LUCK_COLUMNS = (
    Column("raw", lambda row: number_cell(row["raw"]["bb_per_100"])),
    Column("raw interval", lambda row: interval_cell(row["raw"]["ci95"])),
    Column.count("worth raw hands", "worth_hands"),
)


def standings_document(standings: Standings) -> dict[str, Any]:
    return {
        "hands": standings.hands,
        "seconds": standings.seconds,
        "results": results_table(standings).rows,
        "ranking": ranking_table(standings).rows,
        "cross_table": _rows(standings, "cross_table", "agent", "opponent", "real"),
        "balanced": standings.balanced,
        "not_compared": standings.not_compared,
        "notes": standings.notes,
        "out": standings.folder,
    }


def results_table(standings: Standings) -> ResultTable:
    columns = [
        Column("matchup", lambda row: Cell(matchup_title(row["matchup"]))),
        Column.words("player"),
        Column.count("hands"),
        *WINRATE_COLUMNS,
    ]
    rows = _rows(standings, "results", "matchup", "player", "hands")
    if standings.reduces_luck:
        columns += _LUCK_COLUMNS
        for row, stored in zip(rows, standings.rows["results"], strict=True):
            row["raw"] = _winrate(stored, "raw_")
            row["worth_hands"] = stored["worth_hands"]
    players = len(rows[0]["matchup"])
    return ResultTable(columns, rows, note="Each player of each matchup.", group_size=players)


def ranking_table(standings: Standings) -> ResultTable:
    """It has no rows if no two agents met."""
    rows = _rows(standings, "ranking", "agent", "matchups", "hands")
    title = "Ranking: each agent's mean over its matchups with others"
    if not standings.balanced:
        title = "Ranking: by real head-to-head wins, then by each agent's mean over its matchups"
    return ResultTable(
        [_place_column(rows), Column.words("agent"), Column.count("hands"), *WINRATE_COLUMNS],
        rows,
        title,
        "These winrates have some of the luck taken out." if standings.reduces_luck else "",
    )


def cross_table(standings: Standings) -> ResultTable:
    """A run stores each pair once. Here it stands on both sides of the diagonal."""
    ranking = standings.rows.get("ranking", [])
    pairs = standings.rows.get("cross_table", [])
    cells = {}
    for pair in pairs:
        cells[pair["agent"], pair["opponent"]] = _gap_cell(pair["bb_per_100"], pair["real"])
        cells[pair["opponent"], pair["agent"]] = _gap_cell(-pair["bb_per_100"], pair["real"])

    def against(opponent: str, row: Row) -> Cell:
        return BLANK if opponent == row["agent"] else cells.get((row["agent"], opponent), _NOT_MET)

    columns = [_place_column(ranking), Column.words("agent")]
    for place, row in enumerate(ranking, 1):
        columns.append(Column(row["agent"], partial(against, row["agent"]), f"v {place} "))
    comparisons = counted(len(pairs), "comparison")
    return ResultTable(
        columns,
        ranking,
        f"Cross-table in bb/100; * marks a real difference, allowing for {comparisons}",
        "A figure is half the gap between the row and the column at the same tables, which "
        "heads-up is what the row wins.",
    )


def _gap_cell(gap: float, real: bool) -> Cell:
    mark = "*" if real else " "  # the space keeps the digits in line
    return Cell(number(gap) + mark, gap, strong=real)


def _place_column(ranking: list[Row]) -> Column:
    places = {row["agent"]: place for place, row in enumerate(ranking, 1)}
    return Column("#", lambda row: number_cell(places[row["agent"]], "d"))


def _rows(standings: Standings, table: str, *keys: str) -> list[Row]:
    stored = standings.rows.get(table, [])
    return [{key: row[key] for key in keys} | _winrate(row) for row in stored]


def _winrate(stored: Row, prefix: str = "") -> Row:
    return {
        "bb_per_100": stored[f"{prefix}bb_per_100"],
        "ci95": ci95(stored[f"{prefix}low"], stored[f"{prefix}high"]),
        "se": stored[f"{prefix}se"],
    }
