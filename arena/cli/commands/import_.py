"""`arena import`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import JsonFlag
from arena.cli.output import print_json, print_table, say, warn

_LISTED = 10
_ROUTINE = ("tournament", "another game", "cancelled")


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Hand histories, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(metavar="LOG", help="A new log, or one to add to.")],
    time_zone: Annotated[
        str, typer.Option(metavar="ZONE", help="The clock of the files that name none.")
    ] = "UTC",
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="Of the files that state none, such as cp1252.")
    ] = "utf-8",
    game: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The game definition of ACPC logs.")
    ] = None,
    list_skipped: Annotated[
        bool, typer.Option("--list-skipped", help="List every skipped hand, with file and line.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Check the hand histories of poker sites and programs, and add them to a log.

    Example: arena import ~/HandHistory --out runs/mine
    """
    from arena.formats.importing import import_hands

    result = import_hands(paths, out, time_zone, encoding, game)
    for warning in result.warnings:
        warn(f"Warning: {warning}")
    if as_json:
        print_json(vars(result) | {"skipped": [skip._asdict() for skip in result.skipped]})
        return
    say(
        f"Imported {result.imported:,} hands into {out}. Duplicates: {result.duplicates:,}. "
        f"Skipped: {len(result.skipped):,}. Stray files: {len(result.ignored):,}."
    )
    if result.skipped:
        say()
        print_table(["skipped", "reason"], [(f"{n:,}", why) for why, n in result.causes.items()])
    faults = [skip for skip in result.skipped if skip.cause not in _ROUTINE]
    listed = result.skipped if list_skipped else faults[:_LISTED]
    for skip in listed:
        say(f"{skip.file}:{skip.line}: {skip.reason}")
    if list_skipped:
        for file in result.ignored:
            say(f"{file}: stray file")
    elif len(listed) < len(result.skipped):
        say("--list-skipped lists them all.")
