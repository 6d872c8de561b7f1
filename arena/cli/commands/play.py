"""`arena play`"""

import contextlib
import itertools
import re
import secrets
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import AGENT_FORMS
from arena.cli.output import say
from arena_envs.errors import InputError


def command(
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help=f"{AGENT_FORMS} [default: shark]"),
    ] = None,
    seats: Annotated[
        int | None, typer.Option(metavar="N", help="The agents take turns to fill the table.")
    ] = None,
    blinds: Annotated[str, typer.Option(metavar="SB/BB", help="In chips.")] = "1/2",
    stack: Annotated[int, typer.Option(metavar="N", help="Each hand starts from this.")] = 200,
    hands: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after N.")] = None,
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="Yours, in the log.")
    ] = "Hero",
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Fixes the cards.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="LOG", help="Add the hands here.")] = Path(
        "runs/play"
    ),
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show the agents' cards and chances after each hand.")
    ] = False,
) -> None:
    """Play against any agents in the terminal. Every finished hand is saved.

    Type f to fold, c to check or call, or q to leave. To raise, type r 12 (to 12 chips), 2.5bb,
    half, pot or all-in.

    \b
    Example:
      arena play aggressive
      arena play shark fish runs/ppo/agent.npz --seats 6
    """
    from arena.cli.human_table import HumanTable
    from arena.cli.seat import TerminalSeat
    from arena.experiment.entrants import check_table
    from arena.experiment.naming import enter_agent, short_name
    from arena.log.writer import LogWriter
    from arena_envs.engine.config import TableConfig
    from arena_envs.settings import SettingError

    agents = agents or ["shark"]
    seats = len(agents) + 1 if seats is None else seats
    if not (stakes := re.fullmatch(r"(\d{1,16})/(\d{1,16})", blinds.strip())):
        raise InputError(f"--blinds: write whole chips as 1/2, not {blinds!r}")
    try:
        config = TableConfig.checked({"seats": seats, "blinds": stakes.groups(), "stack": stack})
    except SettingError as error:
        raise InputError(
            f"--{error.place[0] if error.place else 'blinds'}: {error.cause}"
        ) from None
    if len(agents) >= seats:
        raise InputError(f"--seats: you and {len(agents)} agents need {len(agents) + 1} seats")
    if not (0 < len(name.strip()) <= 100 and name.isprintable()):
        raise InputError("--name: give 1 to 100 printable characters")
    home = Path.cwd()  # an agent may change it
    entrants = (enter_agent(agent, home) for agent in agents)
    resolved = [(short_name(entrant), entrant.blueprint) for entrant in entrants]
    check_table(dict(resolved), config)
    opponents = list(itertools.islice(itertools.cycle(resolved), seats - 1))
    with LogWriter(home / out) as writer:
        say("Shuffling up. The first time takes a few seconds.")
        seed = secrets.randbits(62) if seed is None else seed
        table = HumanTable(name, opponents, config, seed, writer, watches=reveal)
        seat = TerminalSeat(table)
        with table.driver, contextlib.suppress(KeyboardInterrupt, EOFError):
            while table.hands != hands:
                seat.play_hand()
    say(f"\nHands saved in {out}: {table.hands:,}. Your result: {table.net:+,} chips.")
