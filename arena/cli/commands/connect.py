"""`arena connect`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import AgentArgument, JsonFlag
from arena.cli.output import guard_json, print_json, say, show


def command(
    agent: AgentArgument,
    host: Annotated[str, typer.Argument(metavar="HOST", help="The dealer's name or address.")],
    port: Annotated[int, typer.Argument(metavar="PORT", help="The dealer's port for this seat.")],
    game: Annotated[Path, typer.Option(metavar="FILE", help="The dealer's game file.")],
    seed: Annotated[int, typer.Option(metavar="N", help="For the agent's dice.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Seat an agent at an ACPC dealer's table, and play until the match ends.

    \b
    Example:
      arena connect cfr localhost 18791 --game holdem.nolimit.2p.reverse_blinds.game
    """
    from arena.connecting.client import connect
    from arena.connecting.result import findings_of, match_table

    with guard_json(as_json):
        match = connect(agent, host, port, game, seed)
    table = match_table(match)
    if as_json:
        print_json(table.rows[0])
        return
    show(table)
    for finding in findings_of(match):
        say(finding.sentence)
