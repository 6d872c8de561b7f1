"""`arena winrate`."""

import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import interval, number, print_json, print_table, say, warn

_COUNTLESS = 100_000_000  # near a winrate of zero the hands needed run away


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
    from arena.winrate.analysis import estimate_winrate
    from arena_envs.errors import InputError

    if out is not None and out.is_file():
        raise InputError(f"--out: {out} is a file, and a folder is needed")
    report = estimate_winrate(log, filters=filters, l1_ratio=elastic_net)
    if as_json:
        print_json(_document(report))
    else:
        _print(report)
    if out is not None:
        from arena.plots.winrate import save_winrate

        save_winrate(report, out)
        warn(f"Saved the pictures and tables in {out}")
    elif not as_json:
        say("\n--out DIR saves the pictures: CENTREWIRE over time, intervals, starting hands.")


def _records(table: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = table.to_dict("records")
    for row in rows:
        if "low" in row:
            low, high = row.pop("low"), row.pop("high")
            row["ci95"] = None if number(low) == "-" else [low, high]
    return rows


def _document(report: Any) -> dict[str, Any]:
    counts = ("player", "hands", "samples", "all_ins", "hidden_all_ins", "headline")
    hands = report.starting_hands
    return {name: getattr(report, name) for name in counts} | {
        "estimators": dict(zip(report.estimators.index, _records(report.estimators), strict=True)),
        "left_out": report.left_out,
        "findings": report.findings,
        "leaks": _records(report.leaks),
        "regression": _records(report.regression),
        "starting_hands": None if hands is None else _records(hands),
    }


def _print(report: Any) -> None:
    def settles(row: Any) -> str:
        if row.more_hands > _COUNTLESS:
            return f"{_COUNTLESS:,}+"
        return "0 (settled)" if row.more_hands == 0 else number(row.more_hands, ",.0f")

    def note(row: Any) -> str:
        if not row.reliable:
            return "unreliable"
        return "quote this" if row.Index == report.headline else ""

    print_table(
        ["estimator", "bb/100", "se", "95% interval", "more hands", ""],
        [
            [
                *(row.Index, number(row.bb_per_100, "+z,.1f"), number(row.se, ",.1f")),
                *(interval(row.low, row.high), settles(row), note(row)),
            ]
            for row in report.estimators.itertuples()
        ],
    )
    effects = report.regression[report.regression["factor"] != "starting hand"].dropna(subset="se")
    if len(effects):
        print_table(
            ["all else being equal", "against", "hands", "bb/100", "95% interval"],
            [
                [
                    *(f"{row.factor}: {row.level}", row.against, f"{row.hands:,}"),
                    *(number(row.bb_per_100), interval(row.low, row.high)),
                ]
                for row in effects.itertuples()
            ],
        )
    for finding in report.findings:
        say(textwrap.fill(finding, 96, subsequent_indent="  "))
