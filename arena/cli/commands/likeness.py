"""`arena likeness`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say, show


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    against: Annotated[Path, typer.Option(metavar="LOG", help="The other log.")],
    hands: Annotated[int, typer.Option(help="The most hands to compare of each.")] = 20_000,
    seed: Annotated[int, typer.Option(help="Picks the hands and the splits.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Measure how far two logs can be told apart, and by what.

    The filters apply to both logs.

    Example: arena likeness runs/mine --against runs/card-room
    """
    from arena.likeness.analysis import tell_apart
    from arena.likeness.result import TESTS
    from arena.likeness.result_tables import likeness_document, tells_table, tests_table

    found = tell_apart(log, against, filters, hands, seed)
    if as_json:
        print_json(likeness_document(found))
        return
    for finding in found.findings:
        say(finding)
    say()
    show(tests_table(found))
    for test in TESTS:
        if (table := tells_table(found, test)).rows:
            show(table)
