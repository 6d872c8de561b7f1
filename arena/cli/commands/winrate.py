"""`arena winrate`."""

import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say, show, warn

_LINE_WIDTH = 96


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the pictures and tables here.")
    ] = None,
    elastic_net: Annotated[
        float,
        typer.Option(
            metavar="L1", help="The L1 share of the penalty: 1 is the Lasso, 0.5 an elastic net."
        ),
    ] = 1.0,
    as_json: JsonFlag = False,
) -> None:
    """Estimate one player's true winrate, with honest errors, and look for their leaks.

    Without --player, it is the owner of the imported hands.

    Example: arena winrate runs/mine --player Hero --out pictures
    """
    from arena.cli.caveats import warn_of_winrates
    from arena.winrate.analysis import estimate_winrate
    from arena.winrate.result_tables import effects_table, estimators_table, winrate_document
    from arena_envs.errors import InputError

    if out is not None and out.is_file():
        raise InputError(f"--out: {out} is a file, and a folder is needed")
    report = estimate_winrate(log, filters=filters, l1_ratio=elastic_net)
    if as_json:
        print_json(winrate_document(report))
    else:
        show(estimators_table(report))
        if len(report.effects):
            show(effects_table(report))
        for finding in report.findings:
            say(textwrap.fill(finding, _LINE_WIDTH, subsequent_indent="  "))
    warn_of_winrates(log, replace(filters, player=report.player))
    if out is not None:
        from arena.plots.winrate import save_winrate

        save_winrate(report, out)
        warn(f"Saved the pictures and tables in {out}")
    elif not as_json:
        say("\n--out DIR saves the pictures: CENTREWIRE over time, intervals, starting hands.")
