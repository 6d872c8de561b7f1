"""`arena export`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say


@with_filters
def command(
    log: LogArgument,
    format: Annotated[
        str, typer.Option(metavar="phh|pokerstars|csv|decisions", help="What to write.")
    ],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write.")],
    filters: Any,
    hero: Annotated[
        str | None, typer.Option(metavar="NAME", help="Hide the cards this player did not see.")
    ] = None,
    anonymize: Annotated[bool, typer.Option("--anonymize", help="Replace the names.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a log as PHH, as PokerStars text for trackers, as CSV, or as decisions in Parquet.

    Example: arena export runs/demo --format pokerstars --hero aggressive --out demo.txt
    """
    from arena.export.exporting import DECISIONS, export_hands

    result = export_hands(log, format, out, filters, hero, anonymize, overwrite)
    if as_json:
        print_json({"exported": result.exported, "file": str(result.file)})
    else:
        what = DECISIONS if format == DECISIONS else "hands"
        say(f"Wrote {result.exported:,} {what} to {result.file}")
