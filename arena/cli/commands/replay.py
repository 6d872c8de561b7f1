"""`arena replay`"""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json


@with_filters
def command(
    log: LogArgument,
    hand_id: Annotated[
        str, typer.Argument(metavar="HAND", help="The site's id. Simulated hands count from 1.")
    ],
    filters: Any,
    as_json: JsonFlag = False,
) -> None:
    """Show one hand of a log, action by action.

    \b
    Example:
      arena replay runs/demo 17
    """
    from arena.cli.hand_story import print_story
    from arena.log.reader import open_log
    from arena.log.story import find_hands, owner_seat

    opened = open_log(log, filters)
    hands = find_hands(opened, hand_id)
    if as_json:
        print_json({"hands": [_document(hand, owner_seat(opened, hand)) for hand in hands]})
        return
    for hand in hands:
        print_story(hand, owner_seat(opened, hand))


def _document(hand: Any, owner: int | None) -> dict[str, Any]:
    from arena.log.story import steps_of

    fields = {"moves" if name == "history" else name: value for name, value in asdict(hand).items()}
    return fields | {
        "time": hand.time and hand.time.isoformat(),
        "moves": [entry._asdict() for entry in hand.history],
        "steps": [step.text for step in steps_of(hand, owner)],
    }
