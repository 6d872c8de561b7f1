"""`arena train`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import JsonFlag
from arena.cli.output import guard_json, print_json, say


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
    """Train an agent by PPO, CFR or Q-learning, or fit bou.

    Example: arena train ppo --out runs/ppo
    """
    from arena.training.train import train

    with guard_json(as_json):
        agents = train(file, out, resume)
    if as_json:
        print_json({"agent": agents[0], "agents": agents})
        return
    for agent in agents:
        say(f"Saved {agent}")
    say(f"See its curves with: tensorboard --logdir {out}")
