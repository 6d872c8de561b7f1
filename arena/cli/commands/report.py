"""`arena report`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page. [default: LOG/report.html]")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write one offline HTML page: findings, tables, pictures and a hand replayer.

    \b
    Example:
      arena report runs/demo --out demo.html
      arena report runs/mine --from 2024-01-01
    """
    from arena.report.page import write_report

    out = out or log / "report.html"
    findings = write_report(log, out, filters)
    if as_json:
        print_json({"report": out, "findings": findings})
        return
    for finding in findings:
        say(finding)
    say(f"\nWrote {out}")
