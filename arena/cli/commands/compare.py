"""`arena compare`"""

from typing import Annotated

import typer

from arena.cli.options import AGENT_FORMS, JsonFlag, SeedOption, StackOption, WorkersOption
from arena.cli.output import guard_json, print_json, say, show, warn
from arena.runner.limits import DEFAULT_COMPARED_HANDS, DEFAULT_MAX_HANDS

UNMET = 3  # the exit status


def command(
    new: Annotated[str, typer.Argument(metavar="NEW", help=AGENT_FORMS)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The version to compare it with.")],
    against: Annotated[
        str, typer.Option(metavar="A,B", help="Opponents. Each fills a table of its own.")
    ],
    seats: Annotated[int, typer.Option(metavar="N", help="At each table.")] = 2,
    hands: Annotated[
        int, typer.Option(metavar="N", help="For each version against each opponent.")
    ] = DEFAULT_COMPARED_HANDS,
    until: Annotated[
        float | None,
        typer.Option(metavar="WIDTH", help="Play on until the interval is within ±WIDTH bb/100."),
    ] = None,
    max_hands: Annotated[
        int, typer.Option(metavar="N", help="The cap of --until, for each opponent.")
    ] = DEFAULT_MAX_HANDS,
    require: Annotated[
        str | None,
        typer.Option(metavar="better|not-worse", help=f"Exit with {UNMET} unless NEW is this."),
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(metavar="LOSS", help="not-worse must rule out a larger loss, in bb/100."),
    ] = None,
    sessions: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fresh agents to share the hands; 30 if one has a memory."),
    ] = None,
    stack: StackOption = 200,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Tell whether a new version of an agent is better than the old, on the same cards.

    \b
    Example:
      arena compare '{type: shark, bet_size: 1}' shark --against fish,rock
      arena compare bot.py:Bot old/bot.py:Bot --against shark --until 2 --require not-worse
    """
    from arena.comparing.compare import compare
    from arena.comparing.comparison import check_requirement
    from arena.comparing.result_tables import (
        comparison_document,
        findings_of,
        gate_sentence,
        opponents_table,
    )

    check_requirement(require, margin)
    with guard_json(as_json):
        comparison = compare(
            new,
            old,
            against,
            seats=seats,
            hands=hands,
            until=until,
            max_hands=max_hands,
            sessions=sessions,
            stack=stack,
            seed=seed,
            workers=workers,
        )
    if as_json:
        print_json(comparison_document(comparison))
    else:
        for finding in findings_of(comparison):
            say(finding.sentence)
        say()
        if len(comparison.rows) > 1:
            show(opponents_table(comparison))
    tell = warn if as_json else say
    for note in comparison.notes:
        tell(note)
    if require:
        tell(gate_sentence(comparison, require, margin))
        if not comparison.meets(require, margin):
            raise typer.Exit(UNMET)
