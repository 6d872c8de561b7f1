"""A table from one seat, as text or as a picture. Cards that the seat cannot see stay hidden."""

import math
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.view import HandResult, View
from arena_envs.cards.notation import RANKS, UNKNOWN, format_cards
from arena_envs.engine.codes import NOBODY, STREETS
from arena_envs.engine.state import Game

_SUITS = (("♣", "#15803d"), ("♦", "#1d4ed8"), ("♥", "#dc2626"), ("♠", "#111827"))


class _Seat(NamedTuple):
    name: str
    cards: Sequence[int]
    stack: int
    status: str


def render(
    mode: str | None, game: Game, seat: int, names: Sequence[str]
) -> str | NDArray[np.uint8] | None:
    view = View(game, seat)
    seats = _seats(view, HandResult(game, seat), names)
    if mode == "rgb_array":
        return _picture(view, seats)
    if mode == "ansi":
        return _text(view, seats)
    if mode == "human":
        print(_text(view, seats), end="\n\n")
    else:
        warnings.warn("render() needs a render_mode: ansi, human or rgb_array", stacklevel=3)
    return None


def _seats(view: View, result: HandResult, names: Sequence[str]) -> list[_Seat]:
    known = {**result.shown, view.seat: view.hole}
    seats = []
    for seat, name in enumerate(names):
        hidden = (UNKNOWN, UNKNOWN) if view.in_hand[seat] else ()
        notes = {
            "folded": not view.in_hand[seat],
            f"bet {view.bets[seat]}": view.bets[seat] > 0,
            "all-in": view.stacks[seat] == 0 and view.to_act != NOBODY,
            "to act": seat == view.to_act,
            f"net {result.nets[seat]:+}": view.to_act == NOBODY,
        }
        status = ", ".join(note for note, holds in notes.items() if holds)
        seats.append(_Seat(name, known.get(seat, hidden), view.stacks[seat], status))
    return seats


def _heading(view: View) -> str:
    return f"Hand {view.hand_number}, {STREETS[view.street]}, pot {view.pot}"


def _text(view: View, seats: list[_Seat]) -> str:
    lines = [_heading(view) + (f", board {format_cards(view.board, ' ')}" if view.board else "")]
    width = max(len(seat.name) for seat in seats)
    for number, (name, cards, stack, status) in enumerate(seats):
        button = "D" if number == view.button else " "
        lines.append(f"{button} {name:{width}}  {format_cards(cards, ' '):5} {stack:>7}  {status}")
    for street, title in enumerate(STREETS):
        moves = [
            f"{seats[entry.seat].name} {entry.kind} {entry.amount or ''}".rstrip()
            for entry in view.history
            if entry.street == street
        ]
        if moves:
            lines.append(f"{title}: {', '.join(moves)}")
    return "\n".join(line.rstrip() for line in lines)


def _picture(view: View, seats: list[_Seat]) -> NDArray[np.uint8]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.patches import Ellipse

    from arena_envs.fonts import add_fallback_fonts

    figure = Figure(figsize=(8, 5.6), dpi=100, facecolor="#1f2937")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-4, 4), ylim=(-2.8, 2.8))
    axes.set_axis_off()
    axes.add_patch(Ellipse((0, 0), 5.2, 2.9, facecolor="#166534", edgecolor="#713f12", linewidth=6))
    _write(axes, 0, 0.5, _heading(view), 11)
    _draw_cards(axes, 0, -0.1, view.board)
    for number, (name, cards, stack, status) in enumerate(seats):
        angle = -2 * math.pi * (number / len(seats) + 0.25)  # clockwise from the bottom
        x, y = 3.35 * math.cos(angle), 2.12 * math.sin(angle)
        _draw_cards(axes, x, y + 0.3, cards)
        colour = "#fde047" if number == view.to_act else "white"
        _write(axes, x, y - 0.27, f"{name[:16]}\n{stack:,}\n{status}", 9, colour)
        if number == view.button:
            _write(axes, 0.66 * x, 0.54 * y, "D", 9, "black", {"boxstyle": "circle", "fc": "white"})
    add_fallback_fonts(figure)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3].copy()


def _write(
    axes: Any, x: float, y: float, text: str, size: int, colour: str = "white", box: Any = None
) -> None:
    axes.text(
        x, y, text, size=size, color=colour, bbox=box, ha="center", va="center", parse_math=False
    )


def _draw_cards(axes: Any, x: float, y: float, cards: Sequence[int]) -> None:
    from matplotlib.patches import Rectangle

    for index, card in enumerate(cards):
        centre = x + 0.46 * (index - (len(cards) - 1) / 2)
        face = "#991b1b" if card == UNKNOWN else "white"
        axes.add_patch(Rectangle((centre - 0.2, y - 0.26), 0.4, 0.52, facecolor=face, ec="white"))
        if card != UNKNOWN:
            symbol, colour = _SUITS[card & 3]
            _write(axes, centre, y, RANKS[card >> 2] + symbol, 13, colour)
