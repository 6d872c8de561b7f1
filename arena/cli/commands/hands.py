"""`arena hands`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say, show, warn
from arena.results.cells import counted
from arena_envs.errors import InputError

_WHERE = "A condition on the columns of the seats table and on tracker statistics."
_SORT = "Lowest first, or highest as -net_bb. Without it, in time order."
_FORMAT = "As in `arena export`. Without it, by the ending of --out: .txt, .phhs, .csv or .parquet."


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    where: Annotated[str | None, typer.Option(metavar="EXPRESSION", help=_WHERE)] = None,
    sort: Annotated[str | None, typer.Option(metavar="COLUMN", help=_SORT)] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many to list; 0 for all.")] = 20,
    everyone: Annotated[bool, typer.Option("--everyone", help="Search every seat.")] = False,
    replay: Annotated[bool, typer.Option("--replay", help="Replay those listed.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Export those listed.")] = None,
    format: Annotated[str | None, typer.Option(metavar="NAME", help=_FORMAT)] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find hands by any column or tracker statistic, and list, replay or export them.

    Without --player, it searches the seats of the imported hands' owner, if there is one.

    \b
    Example:
      arena hands runs/mine --where "three_bet and net_bb < 0" --sort net_bb
      arena hands runs/mine --where "hand in ('AKs', 'AKo') and position = 'button'" --replay
    """
    from arena.export.exporting import export_hands, format_for
    from arena.frames.result_tables import found_table
    from arena.frames.search import search_hands

    if replay and as_json:
        raise InputError(
            "--replay writes text; `arena replay LOG HAND --json` gives a hand as JSON"
        )
    search = search_hands(log, where, sort, top, filters, everyone)
    if out is not None and search.matches:
        file = export_hands(search.log, format or format_for(out), out, overwrite=overwrite).file
        warn(f"Wrote the hands that are listed to {file}")
    elif out is not None:
        warn(f"Nothing was found, so {out} was not written")
    if as_json:
        print_json(found_table(search).rows)
    else:
        say(_summary(search))
        if search.matches:
            show(found_table(search))
    for note in search.notes:
        warn(note)
    if replay:
        _replay(search)


def _summary(search: Any) -> str:
    among = counted(search.searched, "seat")
    if search.players:
        among = f"the {counted(search.searched, 'hand')} of {' and '.join(search.players)}"
    found = f"Found {search.matches:,} among {among}."
    if len(search.seats) < search.matches:
        return f"{found} Here are the first {len(search.seats):,}; --top 0 gives all."
    return found


def _replay(search: Any) -> None:
    from arena.cli.hand_story import print_story
    from arena.frames.search import hands_found

    hands = hands_found(search)
    for row in search.seats.drop_duplicates(["source", "hand_id"]).itertuples():
        print_story(hands[row.Index], row.seat)
