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
_UNSEEN_RAKE = 0.05  # in bb/100, which are shown to one decimal
_LUCK_COLUMNS = (
    Column("raw", lambda row: number_cell(row["raw"]["bb_per_100"])),
    Column("raw interval", lambda row: interval_cell(row["raw"]["ci95"])),
    Column.count("worth raw hands", "worth_hands"),
)


def standings_document(standings: Standings) -> dict[str, Any]:
    return {
        "best": standings.best,
        "hands": standings.hands,
        "seconds": standings.seconds,
        "results": results_rows(standings),
        "ranking": ranking_table(standings).rows,
        "cross_table": _rows(standings, "cross_table", "agent", "opponent", "real"),
        "balanced": standings.balanced,
        "not_compared": standings.not_compared,
        "notes": standings.notes,
        "out": standings.folder,
    }


def results_rows(standings: Standings) -> list[Row]:
    """One for each player of each matchup."""
    rows = _rows(standings, "results", "matchup", "player", "hands")
    for row, stored in zip(rows, standings.rows["results"], strict=True):
        row["faults"] = stored["faults"]
        row["seconds_per_decision"] = stored["seconds_per_decision"]
        if standings.reduces_luck:
            row["raw"] = _winrate(stored, "raw_")
            row["worth_hands"] = stored["worth_hands"]
    return rows


def results_table(standings: Standings) -> ResultTable:
    """Where one player's result is the other's mirrored, only the winner has a row."""
    columns = [
        Column("matchup", lambda row: Cell(matchup_title(row["matchup"]))),
        Column.words("player"),
        Column.count("hands"),
        *WINRATE_COLUMNS,
    ]
    if standings.reduces_luck:
        columns += _LUCK_COLUMNS
    rows = results_rows(standings)
    players = len(rows[0]["matchup"])
    if players == 2 and "ranking" in standings.rows:  # a card room's rows are no matchup
        duels = list(zip(rows[::2], rows[1::2], strict=True))
        if all(_are_mirrored(*duel) for duel in duels):
            winners = [max(duel, key=lambda row: row["bb_per_100"]) for duel in duels]
            return ResultTable(columns, winners, note="The other player loses as much.")
    return ResultTable(columns, rows, note="Each player of each matchup.", group_size=players)


def _are_mirrored(first: Row, second: Row) -> bool:
    return bool(abs(first["bb_per_100"] + second["bb_per_100"]) < _UNSEEN_RAKE)


def ranking_table(standings: Standings, with_pairs: bool = True) -> ResultTable:
    """It has no rows if no two agents met.

    An agent's worst result is one pair's, and so is its Nash average where one agent is the whole
    mix. Without `with_pairs`, such a figure gets no second, wider interval here.
    """
    rows = _rows(standings, "ranking", "agent", "matchups", "hands")
    for row, stored in zip(rows, standings.rows.get("ranking", []), strict=True):
        for key in ("nash", "worst"):
            row[key] = stored[key]
            row[f"{key}_ci95"] = ci95(stored[f"{key}_low"], stored[f"{key}_high"])
        row["nash_weight"] = stored["nash_weight"]
        row["worst_opponent"] = stored["worst_opponent"]
    columns = [_place_column(rows), Column.words("agent")]
    if standings.not_compared:
        title = "Ranking in bb/100: by real head-to-head wins, then by the mean"
    else:
        title = "Ranking in bb/100: by real head-to-head wins, then by Nash average"
        columns.append(Column.number("Nash", "nash"))
        if with_pairs or sum(row["nash_weight"] > 0 for row in rows) > 1:
            columns.append(Column.interval(key="nash_ci95"))
    if with_pairs:
        columns += [Column.number("worst"), Column.interval(key="worst_ci95")]
        columns.append(Column.words("against", "worst_opponent"))
    columns += [Column.number("mean", "bb_per_100"), Column.interval()]
    note = (
        "A Nash average is the result against the mix of these agents that none of them beats. "
        "The mean is over an agent's matchups with others, so it rewards beating the weakest."
    )
    if standings.reduces_luck:
        note += " These winrates have some of the luck taken out."
    return ResultTable(columns, rows, title, note)


def cross_table(standings: Standings, mirrored: bool = True) -> ResultTable:
    """A run stores each pair once. If `mirrored`, it stands on both sides of the diagonal."""
    ranking = standings.rows.get("ranking", [])
    pairs = standings.rows.get("cross_table", [])
    cells = {}
    for pair in pairs:
        cells[pair["agent"], pair["opponent"]] = _gap_cell(pair["bb_per_100"], pair["real"])
        cells[pair["opponent"], pair["agent"]] = _gap_cell(-pair["bb_per_100"], pair["real"])

    places = {row["agent"]: place for place, row in enumerate(ranking)}

    def against(opponent: str, row: Row) -> Cell:
        agent = row["agent"]
        if opponent == agent or (places[opponent] < places[agent] and not mirrored):
            return BLANK
        return cells.get((agent, opponent), _NOT_MET)

    columns = [_place_column(ranking), Column.words("agent")]
    for place, row in enumerate(ranking, 1):
        if mirrored or place > 1:
            columns.append(Column(row["agent"], partial(against, row["agent"]), f"v {place} "))
    comparisons = counted(len(pairs), "comparison")
    return ResultTable(
        columns,
        ranking if mirrored else ranking[:-1],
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
