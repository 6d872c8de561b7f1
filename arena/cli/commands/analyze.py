"""`arena analyze`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, with_filters
from arena.cli.output import print_json, warn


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
    strategies: Annotated[list[str] | None, _option("A,B,C", "Only these strategies.")] = None,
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
    from arena.cli.caveats import warn_of_winrates
    from arena.cli.evolution import print_analysis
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
        strategies=[name.strip() for name in ",".join(strategies).split(",")]
        if strategies
        else None,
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
        print_analysis(analysis)
    for warning in analysis.warnings:
        warn(f"Warning: {warning}")
    if source.is_dir():
        warn_of_winrates(source, filters)
    if out:
        from arena.plots.evolution import save_figures

        written = analysis.save(out) + save_figures(analysis, out, formats or list(Format))
        warn(f"Wrote to {out}: {', '.join(path.name for path in written)}")
