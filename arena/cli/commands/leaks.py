"""`arena leaks`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import AgentArgument, JsonFlag, SeedOption, StackOption, WorkersOption
from arena.cli.output import guard_json, print_json, say


def command(
    agent: AgentArgument,
    against: Annotated[
        str, typer.Option(metavar="A,B", help="The opponents. Each fills a table of its own.")
    ],
    seats: Annotated[int, typer.Option(metavar="N", help="Players at the table.")] = 2,
    hands: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="In all: half to choose the spots, and half to measure them. "
            "[default: 400,000, or fewer for slow agents]",
        ),
    ] = None,
    stack: StackOption = 200,
    bets: Annotated[
        str, typer.Option(metavar="SIZES", help="To try, as fractions of the pot or all-in.")
    ] = "0.5,1",
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    out: Annotated[
        Path, typer.Option(metavar="LOG", help="Add the hands that show each leak here.")
    ] = Path("runs/leaks"),
    as_json: JsonFlag = False,
) -> None:
    """Find where an agent loses, by playing the same deals again with other actions.

    \b
    Example:
      arena leaks conservative --against shark
      arena leaks my_bots:Tight --against shark,fish --seats 6
    """
    from arena.leaks.analysis import find_leaks
    from arena.leaks.findings import document_of, headline, replay_command

    with guard_json(as_json):
        found = find_leaks(
            agent,
            against,
            seats=seats,
            hands=hands,
            stack=stack,
            bets=bets,
            seed=seed,
            workers=workers,
            out=out,
        )
    if as_json:
        print_json(document_of(found))
        return
    say(headline(found))
    for number, leak in enumerate(found.leaks, 1):
        say(f"\n{number}. {leak.sentence}")
        if leak.examples:
            pairs = ", ".join(f"{each.played} and {each.mended}" for each in leak.examples)
            command = replay_command(found, leak.examples[0].played)
            say(f"   Hands as played and as mended: {pairs}. See `{command}`")
    if found.leaks:
        say(
            "\nEach gain is for that mend alone, against these opponents, and over all hands. It "
            "was measured on other deals than chose the spot, and has its 95% interval."
        )
    for note in found.notes:
        say(note)
