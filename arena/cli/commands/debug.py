"""`arena debug`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import JsonFlag
from arena.cli.output import guard_json, print_json


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="As a stopped run names it.")],
    as_json: JsonFlag = False,
) -> None:
    """Replay the decision at which an agent stopped a run, under pdb.

    \b
    Example:
      arena debug /tmp/arena-x1y2z3.case
    """
    from arena.debugging.debugger import debug

    with guard_json(as_json):
        outcome = debug(file)
    if as_json:
        print_json(outcome)
