"""`arena players`."""

from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, print_table, say
from arena.results.cells import interval, number

_MOST_STATS_ACROSS = 8
_TOP = 50


def _list_statistics(asked: bool) -> None:
    if asked:
        from arena.stats.catalogue import STATISTICS

        rows = [(each.name, each.definition) for each in STATISTICS.values()]
        print_table(["statistic", "definition"], rows)
        raise typer.Exit


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    stats: Annotated[
        list[str] | None,
        typer.Option("--stats", "--stat", metavar="A,B", help="More statistics to show, or all."),
    ] = None,
    vpip: Annotated[
        str,
        typer.Option(
            metavar="dealt|tracker|paper",
            help="VPIP of all hands dealt; or leaving out walks; or only if the flop was seen.",
        ),
    ] = "dealt",
    sort: Annotated[
        str, typer.Option(metavar="COLUMN", help="Order by this column or statistic.")
    ] = "hands",
    min_hands: Annotated[int, typer.Option(min=0, help="Leave out players with fewer.")] = 0,
    top: Annotated[
        int | None,
        typer.Option(min=0, help=f"Show this many, or 0 for all. A table shows {_TOP}, JSON all."),
    ] = None,
    list_stats: Annotated[
        bool,
        typer.Option(
            "--list-stats", is_eager=True, callback=_list_statistics, help="Define each statistic."
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the players of a log: hands, winnings, VPIP, PFR, AGR and any tracker statistic.

    Example: arena players runs/mine --stats three_bet,cbet_flop --min-hands 500
    """
    from arena.stats.players import players
    from arena_envs.errors import InputError, suggest

    table = players(log, stats or (), vpip, filters)
    if sort not in table:
        raise InputError(f"--sort: no column {sort!r}; {suggest(sort, table.columns)}")
    table = table[table["hands"] >= min_hands]
    table = table.sort_values(sort, ascending=sort == "player", kind="stable")
    limit = _TOP if top is None and not as_json else top
    rows = _rows(table.head(limit) if limit else table)
    if as_json:
        print_json(rows)
    elif not rows:
        say(f"No named player has {max(min_hands, 1):,} or more hands here.")
    else:
        _print(rows, _statistics_in(table), len(table))


def _statistics_in(table: Any) -> list[str]:
    ending = "_opportunities"
    return [name.removesuffix(ending) for name in table.columns if name.endswith(ending)]


def _rows(table: Any) -> list[dict[str, Any]]:
    def pairs(low: Any, high: Any) -> list[list[float] | None]:
        return [None if a != a else [a, b] for a, b in zip(low, high, strict=True)]

    columns = {name: values.tolist() for name, values in table.items()}
    for key in ["ci95", *(f"{name}_ci95" for name in _statistics_in(table))]:
        columns[key] = pairs(columns.pop(f"{key}_low"), columns.pop(f"{key}_high"))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _net(row: dict[str, Any]) -> str:
    if row["net"] != row["net"]:
        return "-"
    whole = row["currency"] == "chips" and row["net"].is_integer()
    return f"{row['net']:+,.{0 if whole else 2}f} {row['currency']}"


def _print(rows: list[dict[str, Any]], names: list[str], total: int) -> None:
    from arena.stats.intervals import LEAST_DEALS

    def rate(row: dict[str, Any], name: str) -> str:
        return f"{number(row[name], '.1%')} ({row[f'{name}_opportunities']:,})"

    across = names if len(names) <= _MOST_STATS_ACROSS and len(rows) > 1 else []
    print_table(
        ["player", "hands", "net", "bb/100", "95% interval", "VPIP", "PFR", "AGR", *across],
        [
            [
                *(row["player"], f"{row['hands']:,}", _net(row), number(row["bb_per_100"])),
                interval(*(row["ci95"] or (None, None))),
                *(number(row["vpip"], ".1%"), number(row["pfr"], ".1%")),
                f"{row['agr']:.2f}".replace("inf", "∞"),
                *(rate(row, name) for name in across),
            ]
            for row in rows
        ],
    )
    if names and len(rows) == 1:
        row = rows[0]
        ends = {name: row[f"{name}_ci95"] or (None, None) for name in names}
        print_table(
            ["statistic", "rate (opportunities)", "95% interval"],
            [
                [name, rate(row, name), interval(ends[name][0], ends[name][1], ".1%")]
                for name in names
            ],
        )
    elif names and not across:
        print_table(
            ["statistic", *(row["player"] for row in rows)],
            [[name, *(rate(row, name) for row in rows)] for name in names],
        )
    if names and len(rows) > 1:
        say("In brackets: the number of opportunities.")
    if any(row["ci95"] is None for row in rows):
        say(f"No interval under {LEAST_DEALS} deals, or from one session in which an agent learns.")
    if any(row["net"] != row["net"] for row in rows):
        say("No net for a player whose hands mix currencies.")
    if len(rows) < total:
        say(f"Showing {len(rows):,} of {total:,} players; --top 0 shows all.")
