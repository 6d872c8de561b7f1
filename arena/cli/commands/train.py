"""`arena train`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import JsonFlag
from arena.cli.output import guard_json, print_json, say, show


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A training file, or a bundled one's name.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the agent, checkpoints and curves.")
    ],
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the last checkpoint in DIR.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Train an agent by PPO, CFR or Q-learning, or fit bou or human.

    Example: arena train ppo --out runs/ppo
    """
    from arena.train_file.training import train_with_judges

    with guard_json(as_json):
        agents, judges = train_with_judges(file, out, resume)
        winrates = [judges.judge_result(agent) for agent in agents]
    if as_json:
        rows = [
            {"agent": agent} | row
            for agent, table in zip(agents, winrates, strict=True)
            for row in table.rows
        ]
        print_json({"agent": agents[0], "agents": agents, "winrates": rows})
        return
    for agent, table in zip(agents, winrates, strict=True):
        say(f"Saved {agent}")
        if table.rows:
            say()
            show(table)
    say(f"See its curves with: tensorboard --logdir {out}")
