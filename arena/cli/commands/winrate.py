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
    """Say what one player won, whether that is skill, and where their leaks are.

    Without --player, it is the owner of the imported hands.

    Example: arena winrate runs/mine --player Hero --out pictures
    """
    from arena.cli.caveats import warn_of_winrates
    from arena.winrate.analysis import estimate_winrate
    from arena.winrate.result_tables import save_tables, winrate_document
    from arena_envs.errors import InputError

    if out is not None and out.is_file():
        raise InputError(f"--out: {out} is a file, and a folder is needed")
    report = estimate_winrate(log, filters=filters, l1_ratio=elastic_net)
    if as_json:
        print_json(winrate_document(report))
    else:
        _print(report)
    warn_of_winrates(log, replace(filters, player=report.player))
    if out is not None:
        from arena.plots.winrate import save_figures

        save_figures(report, out)
        save_tables(report, out)
        warn(f"Saved the pictures and tables in {out}")
    elif not as_json:
        say("`arena breakdown` splits the result, and `arena hands` finds the hands behind it.")
        say("--out DIR saves the pictures: winnings, the winrate over time, starting hands.")


def _print(report: Any) -> None:
    """The answer and the leaks come first, and the methods last."""
    from arena.results.findings import Kind, sentences
    from arena.winrate import result_tables as tables

    findings = report.findings_with_kinds
    _say_all(sentences(findings, Kind.ANSWER))
    _say_all(sentences(findings, Kind.LEAK) + sentences(findings, Kind.TOO_LITTLE_DATA))
    _say_all(sentences(findings, Kind.DETAIL))
    for table in (
        tables.money_table,
        tables.habits_table,
        tables.estimators_table,
        tables.effects_table,
    ):
        if (shown := table(report)).rows:
            show(shown)


def _say_all(sentences: list[str]) -> None:
    for sentence in sentences:
        say(textwrap.fill(sentence, _LINE_WIDTH, subsequent_indent="  "))
    if sentences:
        say()
