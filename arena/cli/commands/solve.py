"""`arena solve`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import JsonFlag, WorkersOption
from arena.cli.output import print_json, say, show, warn
from arena.solving.limits import DEFAULT_ACCURACY, DEFAULT_MAX_ITERATIONS

if TYPE_CHECKING:
    from arena.solving.solution import Solution


def command(
    file: Annotated[
        Path, typer.Argument(metavar="SPOT.yaml", help="The board, ranges, pot, stack and sizes.")
    ],
    accuracy: Annotated[
        float,
        typer.Option(
            metavar="PERCENT",
            help="The most that the two best responses may gain together, in percent of the pot.",
        ),
    ] = DEFAULT_ACCURACY,
    line: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ACTIONS",
            help="Show the decision after these actions and cards. Give it again for another.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each strategy as CSV and a picture.")
    ] = None,
    max_iterations: Annotated[
        int, typer.Option(metavar="N", help="Stop here, whatever the exploitability.")
    ] = DEFAULT_MAX_ITERATIONS,
    workers: WorkersOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Solve a heads-up flop, turn or river between two ranges.

    \b
    Example:
      arena solve examples/turn.yaml
      arena solve examples/turn.yaml --line "check, bet 50, call, 7h" --out solved
    """
    from arena.solving.lines import follow
    from arena.solving.result_tables import actions_table, chart_table, findings_of, summary_of
    from arena.solving.solver import solve
    from arena.solving.spot import read_spot

    # Solving may take minutes, so a bad line or folder is found first.
    spot = read_spot(file)
    lines = [""]
    if line:
        nodes = spot.tree()
        lines = [follow(spot, nodes, each).line for each in line]
    if out:
        out.mkdir(parents=True, exist_ok=True)
    solution = solve(spot, accuracy=accuracy, max_iterations=max_iterations, workers=workers)
    if 2 * solution.exploitability > accuracy:
        warn(f"It stopped at --max-iterations, short of {accuracy:g}% of the pot.")
    if out:
        _write(solution, lines, out)
    if as_json:
        print_json(summary_of(solution))
        return
    for finding in findings_of(solution):
        say(finding.sentence)
    say()
    for each in lines:
        show(actions_table(solution, each))
        show(chart_table(solution, each))
    if out:
        say(f"Wrote the strategy to {out}")


def _write(solution: "Solution", lines: list[str], folder: Path) -> None:
    from arena.plots.figures import save
    from arena.plots.strategy import strategy_chart
    from arena.solving.result_tables import summary_of
    from arena.util.json_text import json_text
    from arena.util.spreadsheet import csv_text
    from arena_envs.files import write_whole

    write_whole(folder / "solution.json", json_text(summary_of(solution), indent=1) + "\n")
    for line in dict.fromkeys(["", *lines]):
        name = "-".join(["strategy", *line.replace(",", "").split()])
        write_whole(folder / f"{name}.csv", csv_text(solution.strategy(line).reset_index(), ".6g"))
        save(strategy_chart(solution, line), folder, name)
