"""The outcome of a run, for the terminal and as JSON."""

import math
from typing import Any

from arena.cli.output import interval, number, print_table, say
from arena.log.roster import matchup_title
from arena.runner.standings import RESULTS_FILE, Row, Standings

_MOST_ROWS = 60
_MOST_CROSSED = 12


def _pair(row: Row, prefix: str = "") -> dict[str, Any]:
    low, high = row[f"{prefix}low"], row[f"{prefix}high"]
    return {
        "bb_per_100": row[f"{prefix}bb_per_100"],
        "ci95": None if math.isnan(low) else [low, high],
        "se": row[f"{prefix}se"],
    }


def standings_document(standings: Standings) -> dict[str, Any]:
    def entries(table: str, *keys: str) -> list[dict[str, Any]]:
        return [
            {key: row[key] for key in keys} | _pair(row) for row in standings.rows.get(table, [])
        ]

    results = entries("results", "matchup", "player", "hands")
    if standings.reduces_luck:
        for entry, row in zip(results, standings.rows["results"], strict=True):
            entry |= {"raw": _pair(row, "raw_"), "worth_hands": row["worth_hands"]}
    return {
        "hands": standings.hands,
        "seconds": standings.seconds,
        "results": results,
        "ranking": entries("ranking", "agent", "matchups", "hands"),
        "cross_table": entries("cross_table", "agent", "opponent", "real"),
        "notes": standings.notes,
        "out": standings.folder,
    }


def print_standings(standings: Standings) -> None:
    results, ranking = standings.rows["results"], standings.rows.get("ranking", [])
    hands, seconds = standings.hands, standings.seconds
    say(f"{standings.name}: {hands:,} hands in {seconds:.2f} s, {hands / seconds:,.0f} a second")
    say()
    if len(results) <= _MOST_ROWS or not ranking:
        _print_results(results, standings.reduces_luck)
    else:
        where = f"{standings.folder / RESULTS_FILE} and " if standings.folder else ""
        say(f"The {len(results):,} results by matchup and player are in {where}--json.")
        say()
    if ranking:
        rows = [
            [i + 1, row["agent"], f"{row['hands']:,}", *_cells(row)]
            for i, row in enumerate(ranking)
        ]
        header = ["#", "agent", "hands", "bb/100", "95% interval"]
        print_table(header, rows, "Ranking: each agent's mean over its matchups with others")
    if 1 < len(ranking) <= _MOST_CROSSED:
        _print_cross_table([row["agent"] for row in ranking], standings.rows["cross_table"])
    for note in standings.notes:
        say(note)
    if standings.folder:
        say(f"Saved in {standings.folder}")


def _cells(row: Row, prefix: str = "") -> list[str]:
    return [number(row[f"{prefix}bb_per_100"]), interval(row[f"{prefix}low"], row[f"{prefix}high"])]


def _print_results(results: list[Row], reduces_luck: bool) -> None:
    header, rows = ["matchup", "player", "hands", "bb/100", "95% interval"], []
    for i, row in enumerate(results):
        title = "" if i % len(row["matchup"]) else matchup_title(row["matchup"])
        rows.append([title, row["player"], f"{row['hands']:,}", *_cells(row)])
        if reduces_luck:
            rows[-1] += [*_cells(row, "raw_"), number(row["worth_hands"], ",.0f")]
    print_table(header + ["raw", "raw interval", "worth raw hands"] * reduces_luck, rows)


def _print_cross_table(agents: list[str], pairs: list[Row]) -> None:
    cells = {}
    for pair in pairs:
        mark = "*" if pair["real"] else " "
        cells[pair["agent"], pair["opponent"]] = number(pair["bb_per_100"]) + mark
        cells[pair["opponent"], pair["agent"]] = number(-pair["bb_per_100"]) + mark
    places = [f"v {i + 1} " for i in range(len(agents))]
    rows = [
        [i + 1, agent, *(cells.get((agent, other), "") for other in agents)]
        for i, agent in enumerate(agents)
    ]
    title = (
        f"Cross-table in bb/100; * marks a real difference, allowing for {len(pairs)} comparison"
    )
    print_table(["#", "agent", *places], rows, title + "s" * (len(pairs) > 1))
