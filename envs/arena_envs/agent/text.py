"""A hand in play, in words that a person or a language model can read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from numpy.typing import NDArray

from arena_envs.cards.notation import format_cards
from arena_envs.engine import codes
from arena_envs.engine.positions import POSITIONS, position_of
from arena_envs.engine.replay import new_replay, play_next, start_replay_of
from arena_envs.engine.state import Table

_VERBS = {
    codes.FOLD: "folds",
    codes.CHECK: "checks",
    codes.CALL: "calls {added}",
    codes.BET: "bets {added}",
    codes.RAISE: "raises to {total}",
    codes.POSTED_BLIND: "posts a blind of {added}",
}


class Told(NamedTuple):
    """An entry of a history in words."""

    seat: int
    street: int
    words: str


def last_entry_words(table: Table, spell: Callable[[int], str] = str) -> str:
    """What follows a player's name, as in `raises to 12`. `spell` writes an amount."""
    added, seat, _, kind = table["history"][table["history_size"] - 1].item()
    verb = _VERBS.get(kind, f"posts the {codes.KINDS[kind]} of {{added}}")
    words = verb.format(added=spell(added), total=spell(int(table["bets"][seat])))
    return f"{words}, all-in" if table["stacks"][seat] == 0 else words


def told_history(table: Table, spell: Callable[[int], str] = str) -> Iterator[Told]:
    replay = new_replay()
    start_replay_of(replay, table)
    for entry in table["history"][: table["history_size"]]:
        play_next(replay)
        words = last_entry_words(replay["table"], spell)
        yield Told(int(entry["seat"]), int(entry["street"]), words)


def table_text(table: Table, known: Mapping[int, Sequence[int]], you: int | None = None) -> str:
    """The board, the seats and the betting so far. `known` has the hole cards to show, by seat."""
    board = format_cards(table["board"][: table["board_size"]], " ") or "none yet"
    lines = [
        f"Hand {table['hand_number']}, {codes.STREETS[table['street']]}. "
        f"Board: {board}. Pot: {table['pot']}.",
        *_seat_lines(table, known, you),
    ]
    for street, entries in groupby(told_history(table), lambda told: told.street):
        moves = "; ".join(f"seat {told.seat} {told.words}" for told in entries)
        lines.append(f"{codes.STREETS[street].title()}: {moves}.")
    return "\n".join(lines)


def _seat_lines(table: Table, known: Mapping[int, Sequence[int]], you: int | None) -> list[str]:
    seats, button = int(table["seats"]), int(table["button"])
    history: NDArray[Any] = table["history"][: table["history_size"]]
    heading, amounts = ("net", table["net"]) if table["finished"] else ("bet", table["bets"])
    rows = [("seat", "position", "cards", "stack", heading, "")]
    for seat in range(seats):
        in_hand = table["in_hand"] >> seat & 1
        notes = {
            "you": seat == you,
            "folded": not in_hand,
            "all-in": in_hand and table["stacks"][seat] == 0 and not table["finished"],
            "to act": seat == table["to_act"],
        }
        rows.append(
            (
                str(seat),
                POSITIONS[position_of(seat, button, seats, history)],
                format_cards(known.get(seat, (-1, -1)), " "),
                str(table["stacks"][seat]),
                str(amounts[seat]),
                ", ".join(note for note, holds in notes.items() if holds),
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
