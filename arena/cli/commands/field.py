"""`arena field`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say, show, warn


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the map and CSV tables here.")
    ] = None,
    stats: Annotated[
        list[str] | None,
        typer.Option("--stats", "--stat", metavar="A,B", help="The statistics to show, or all."),
    ] = None,
    min_hands: Annotated[
        int | None,
        typer.Option(min=1, help="Hands needed to help set the clusters: 500, or less if few do."),
    ] = None,
    groups: Annotated[
        int | None, typer.Option(metavar="N", help="Cut the field into this many clusters.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Map the players' styles, and read a player from few hands.

    Here --player says whom to read (the owner of the files, by default); the field stays whole.

    Example: arena field runs/mine --player Villain --out runs/mine-field
    """
    from arena.field.analysis import study_field
    from arena.field.read_check import HEADLINE
    from arena.field.result_tables import field_document, groups_table, rates_table, read_table
    from arena.stats.catalogue import find_statistics
    from arena_envs.errors import InputError

    names = [statistic.name for statistic in find_statistics(stats or HEADLINE)]
    if out and out.is_file():
        raise InputError(f"--out {out}: this is a file, not a folder")
    field = study_field(log, filters, min_hands, groups)
    if as_json:
        print_json(field_document(field, names if stats else []))
    else:
        show(groups_table(field))
        show(rates_table(field, names))
        if field.player is not None:
            show(read_table(field, field.player, names))
        for finding in field.findings:
            say(finding)
    if out:
        from arena.cli.field_files import write_field

        warn(f"Wrote {', '.join(path.name for path in write_field(field, out))} to {out}")
