"""`arena players`."""

from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say, show

_TOP = 50


def _list_statistics(asked: bool) -> None:
    if asked:
        from arena.stats.result_tables import definitions_table

        show(definitions_table())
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

    Repeat --player to set several side by side.

    Example: arena players runs/mine --stats three_bet,cbet_flop --min-hands 500
    """
    from arena.cli.caveats import warn_of_winrates
    from arena.cli.players import print_players
    from arena.stats.players import players
    from arena.stats.result_tables import player_rows
    from arena_envs.errors import InputError, suggest

    table = players(log, stats or (), vpip, filters)
    if sort not in table:
        raise InputError(f"--sort: no column {sort!r}; {suggest(sort, table.columns)}")
    table = table[table["hands"] >= min_hands]
    table = table.sort_values(sort, ascending=sort == "player", kind="stable")
    limit = _TOP if top is None and not as_json else top
    shown = table.head(limit) if limit else table
    if as_json:
        print_json(player_rows(shown))
    elif shown.empty:
        say(f"No named player has {max(min_hands, 1):,} or more hands here.")
    else:
        print_players(shown, len(table))
    warn_of_winrates(log, filters)
