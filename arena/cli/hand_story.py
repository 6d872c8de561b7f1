"""One logged hand in the terminal."""

from arena.cli.output import print_table, say
from arena.log.hand import Hand
from arena.log.story import gain, heading, money, steps_of
from arena_envs.cards.notation import format_cards


def print_story(hand: Hand, owner: int | None) -> None:
    rows = [
        [
            seat.player,
            "button" if seat is hand.seats[-1] else "",
            format_cards([seat.card1, seat.card2], " "),
            money(hand, seat.stack),
            gain(hand, seat.net),
        ]
        for seat in hand.seats
    ]
    print_table(["player", "", "cards", "stack", "net"], rows, heading(hand))
    for step in steps_of(hand, owner):
        if step.actors:
            say(f"  {step.text}")
        else:
            say(f"{step.text}  (pot {money(hand, step.pot)})")
    say()
