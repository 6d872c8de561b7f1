"""`arena analyze`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, with_filters
from arena.cli.output import interval, number, print_json, print_table, say, warn

_MOST_ROWS = 40


class Format(StrEnum):
    PNG = "png"
    SVG = "svg"
    PDF = "pdf"


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@with_filters
def command(
    source: Annotated[
        Path, typer.Argument(metavar="LOG|TABLE.csv", help="A log, a payoff table or a matrix.")
    ],
    filters: Any,
    scheme: Annotated[
        str | None,
        _option(
            "NAME",
            "agent (default for a tournament), preflop (default otherwise), postflop, complete, "
            "or a YAML file.",
        ),
    ] = None,
    labels: Annotated[
        str, _option("KIND", "Label a hand from its same-window or its previous-window.")
    ] = "same-window",
    window: Annotated[
        int | None, _option("N", "Hands in a window; 100 unless a file says.")
    ] = None,
    unknown: Annotated[
        str,
        _option("drop|shrink", "Leave out players with few hands, or shrink them to the field."),
    ] = "drop",
    vpip: Annotated[str, _option("dealt|paper", "The paper's VPIP needs a flop seen.")] = "dealt",
    strategies: Annotated[str | None, _option("A,B,C", "Only these strategies.")] = None,
    populations: Annotated[int, _option("1|2", "2: button against big blind, heads-up.")] = 1,
    against: Annotated[Path | None, _option("B.csv", "The second population's matrix.")] = None,
    rake: Annotated[str, _option("spread|keep", "Spread it so that rows sum to zero.")] = "spread",
    payoffs: Annotated[
        str, _option("corrected|raw", "Use luck-corrected values if the log has them.")
    ] = "corrected",
    min_hands: Annotated[int, _option("N", "A row with fewer hands is thin.")] = 50,
    fitness: Annotated[str, _option("exact|paper", "The paper counts an absence as 0.")] = "exact",
    tau: Annotated[float, _option("T", "The temperature of mutation, in bb per hand.")] = 0.1,
    bootstrap: Annotated[int, _option("N", "Draws for the intervals; 0 for none.")] = 200,
    seed: Annotated[int, _option("N", "Of the bootstrap.")] = 0,
    out: Annotated[Path | None, _option("DIR", "Write the table and the pictures here.")] = None,
    formats: Annotated[
        list[Format] | None, typer.Option("--format", help="Of the pictures; default all three.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find which strategies take over a population: payoff table, attractors and basins.

    Example: arena analyze runs/demo --scheme agent --out runs/demo-plots
    """
    from arena.evolution.analysis import analyze
    from arena_envs.errors import InputError

    if out and (out / "table.csv").resolve() in (source.resolve(), (against or source).resolve()):
        raise InputError(f"--out {out}: this would replace the table.csv that is being read")
    analysis = analyze(
        source,
        against,
        filters=filters,
        scheme=scheme,
        labels=labels,
        window=window,
        unknown=unknown,
        vpip=vpip,
        strategies=[name.strip() for name in strategies.split(",")] if strategies else None,
        populations=populations,
        rake=rake,
        payoffs=payoffs,
        min_hands=min_hands,
        fitness=fitness,
        tau=tau,
        bootstrap=bootstrap,
        seed=seed,
    )
    if as_json:
        print_json(analysis.to_dict())
    else:
        _print(analysis)
    for warning in analysis.warnings:
        warn(f"Warning: {warning}")
    if out:
        from arena.plots.evolution import save_figures

        written = analysis.save(out) + save_figures(analysis, out, formats or list(Format))
        warn(f"Wrote to {out}: {', '.join(path.name for path in written)}")


def _print(analysis: Any) -> None:
    for note in analysis.notes:
        say(note)
    say()
    if analysis.hands_used != 0:
        _print_payoffs(analysis.payoff_table)
    if analysis.survey:
        _print_winrates(analysis.survey)
    if analysis.selection:
        _print_rest_points(analysis)
    for name, rest in analysis.without.items():
        _print_rest_points(rest, f", without {name}", attractors_only=True)
    for finding in analysis.findings:
        say(finding)


def _print_payoffs(table: Any) -> None:
    def cell(row: dict[str, Any], name: str) -> str:
        if not row[f"n_{name}"]:
            return ""
        error = row.get(f"se_{name}")
        return number(row[f"u_{name}"], "+.3f") + (f" ±{error:.3f}" if error else "")

    rows, names = table.rows(), table.strategies
    title = "Payoffs" if table.errors is None else "Payoffs in bb per hand, ± one standard error"
    if len(rows) > _MOST_ROWS or len(names) > 6:
        marks = table.status.tolist()
        counts = ", ".join(f"{marks.count(mark):,} {mark}" for mark in sorted(set(marks)))
        say(f"The payoff table has {len(rows):,} rows: {counts}. --out or --json gives them all.\n")
        return
    print_table(
        ["players", *names, "hands", "row"],
        [
            [
                " ".join(str(row[f"n_{name}"]) for name in names),
                *(cell(row, name) for name in names),
                *(number(row.get("hands"), ","), row["status"]),
            ]
            for row in rows
        ],
        title,
    )


def _print_winrates(survey: Any) -> None:
    def cells(winrate: Any) -> list[str]:
        ends = winrate.ci95 or (None, None)
        return [f"{winrate.hands:,}", number(winrate.bb_per_100), interval(*ends)]

    if survey.window is None:
        rows = [[each.strategy, *cells(each.same_window)] for each in survey.winrates]
        header = ["strategy", "hands", "bb/100", "95% interval"]
        print_table(header, rows, "Winrates over all the mixes played")
        return
    print_table(
        ["strategy", "hands", "same-window", "95%", "hands", "previous-window", "95%"],
        [
            [each.strategy, *cells(each.same_window), *cells(each.previous_window)]
            for each in survey.winrates
        ],
        "Winrates in bb/100, over the seats that have both kinds of label",
    )


def _print_rest_points(dynamics: Any, ending: str = "", attractors_only: bool = False) -> None:
    from arena.evolution.findings import dynamic_name, percent

    for portrait in (dynamics.selection, dynamics.selection_mutation):
        points, what = portrait.notable, "Rest points"
        if attractors_only or len(points) > _MOST_ROWS / 2:
            points, what = portrait.attractors, "Attractors"
        rows = []
        for point in points:
            ends = [None] * len(point.x) if point.x_ci95 is None else point.x_ci95
            basin = "-" if point.basin is None else percent(point.basin, point.basin_ci95)
            shares = map(percent, point.x, ends)
            rows.append([point.kind, *shares, basin, number(point.exists, ".0%")])
        title = f"{what} under {dynamic_name(portrait)}{ending}"
        print_table(["kind", *portrait.strategies, "basin", "in draws"], rows, title)
