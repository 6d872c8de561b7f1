"""`arena run`"""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import JsonFlag, WorkersOption
from arena.cli.output import guard_json, print_json, warn
from arena.runner.limits import DEFAULT_MAX_HANDS


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A YAML file, or a bundled name.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder. [default: runs/FILE]")
    ] = None,
    hands: Annotated[int | None, typer.Option(metavar="N", help="Hands in each session.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Overrides the file's.")] = None,
    workers: WorkersOption = None,
    no_log: Annotated[bool, typer.Option("--no-log", help="Keep no hands.")] = False,
    until: Annotated[
        float | None,
        typer.Option(
            metavar="WIDTH", help="Add sessions until intervals are within ±WIDTH bb/100."
        ),
    ] = None,
    max_hands: Annotated[
        int, typer.Option(metavar="N", help="The cap of --until, for each matchup.")
    ] = DEFAULT_MAX_HANDS,
    resume: Annotated[bool, typer.Option("--resume", help="Finish an interrupted run.")] = False,
    allow_changes: Annotated[
        bool,
        typer.Option(
            "--allow-changes",
            help="With --resume: play only the matchups of agents that were changed or added.",
        ),
    ] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    tensorboard: Annotated[
        bool, typer.Option("--tensorboard", help="Also write bankroll curves for TensorBoard.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Play a tournament, and print winrates with 95% intervals.

    \b
    Example:
      arena run demo --out runs/demo
      arena run my-bot.yaml --until 5
    """
    from arena.cli.standings import print_standings
    from arena.runner.result_tables import standings_document
    from arena.running import run

    if out is None and (tensorboard or not no_log):
        out = _default_folder(Path(file).stem, resume)
    with guard_json(as_json):
        standings = run(
            file,
            out,
            hands=hands,
            seed=seed,
            workers=workers,
            log=not no_log,
            until=until,
            max_hands=max_hands,
            resume=resume,
            cluster=cluster,
            tensorboard=tensorboard,
            allow_changes=allow_changes,
        )
    if as_json:
        for note in standings.notes:
            warn(note)
        print_json(standings_document(standings))
    else:
        print_standings(standings)


def _default_folder(name: str, resume: bool) -> Path:
    """The first of runs/NAME, runs/NAME-2, ... that is free; to resume, the last that is not."""
    folders = (Path("runs", name if i == 1 else f"{name}-{i}") for i in itertools.count(1))
    last_used = None
    while (folder := next(folders)).exists():
        last_used = folder
    return last_used if resume and last_used else folder
