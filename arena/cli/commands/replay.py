"""`arena replay`"""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, print_table, say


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
    from arena.log.story import find_hands

    hands = find_hands(log, hand_id, filters)
    if as_json:
        print_json({"hands": [_document(hand) for hand in hands]})
        return
    for hand in hands:
        _print(hand)


def _document(hand: Any) -> dict[str, Any]:
    from arena.log.story import steps_of

    fields = {"moves" if name == "history" else name: value for name, value in asdict(hand).items()}
    return fields | {
        "time": hand.time and hand.time.isoformat(),
        "moves": [entry._asdict() for entry in hand.history],
        "steps": [step.text for step in steps_of(hand)],
    }


def _print(hand: Any) -> None:
    from arena.log.story import heading, money, steps_of
    from arena_envs.cards.notation import format_cards

    rows = [
        [
            seat.player,
            "button" if seat is hand.seats[-1] else "",
            format_cards([seat.card1, seat.card2], " "),
            money(hand, seat.stack),
            f"+{money(hand, seat.net)}" if seat.net > 0 else money(hand, seat.net),
        ]
        for seat in hand.seats
    ]
    print_table(["player", "", "cards", "stack", "net"], rows, heading(hand))
    for step in steps_of(hand):
        if step.actor is None:
            say(f"{step.text}  (pot {money(hand, step.pot)})")
        else:
            say(f"  {step.text}")
    say()
