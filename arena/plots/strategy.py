"""A solved spot's strategy, as the 13 × 13 chart of starting hands."""

import textwrap
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from arena.plots.figures import INK, MUTED, styled
from arena.solving.lines import Line
from arena.solving.result_tables import RARE
from arena.solving.solution import Solution

_SIZE = 13
_PASSIVE_COLOURS = {"fold": "#8FC1E8", "check": "#8ED1B5", "call": "#8ED1B5"}
_EMPTY = "#F2F2F2"


@styled
def strategy_chart(solution: Solution, line: Line = "") -> Figure:
    """Each hand's square is split among the actions, and filled as high as its weight."""
    chart, frequencies = solution.chart(line), solution.frequencies(line)
    colours = _colours(list(frequencies))
    rows, columns = np.divmod(np.arange(len(chart)), _SIZE)
    bottoms = _SIZE - 1 - rows
    heights = (chart["weight"] / chart["weight"].max()).to_numpy()

    figure = Figure(figsize=(7.5, 8.8))
    axes = figure.add_subplot(aspect="equal", xlim=(0, _SIZE), ylim=(0, _SIZE), facecolor=_EMPTY)
    lefts = columns.astype(float)
    for action, colour in colours.items():
        widths = chart[action].fillna(0).to_numpy()
        bars: dict[str, Any] = {
            "width": widths,
            "bottom": bottoms,
            "align": "edge",
            "color": colour,
        }
        axes.bar(lefts, heights >= RARE, alpha=0.25, **bars)
        axes.bar(lefts, heights, **bars)
        lefts = lefts + widths
    for hand, column, bottom, height in zip(chart.index, columns, bottoms, heights, strict=True):
        ink = INK if height >= RARE else MUTED
        axes.text(column + 0.5, bottom + 0.5, hand, ha="center", va="center", size=9, color=ink)
    axes.hlines(range(_SIZE + 1), 0, _SIZE, color="white")
    axes.vlines(range(_SIZE + 1), 0, _SIZE, color="white")
    caption = [textwrap.fill(part, 80) for part in solution.caption(line).splitlines()]
    axes.set(xticks=[], yticks=[], title="\n".join(caption))
    axes.spines[:].set_visible(False)
    axes.set_xlabel("The solid part of a square is as high as the hand's weight.", color=MUTED)
    patches = [
        Patch(color=colours[action], label=f"{action}: {frequency:.1%}")
        for action, frequency in frequencies.items()
    ]
    figure.legend(handles=patches, loc="outside lower center", ncols=min(len(patches), 4))
    return figure


def _colours(actions: list[str]) -> dict[str, str]:
    """The larger a bet, the darker."""
    bets = [action for action in actions if action not in _PASSIVE_COLOURS]
    shades = matplotlib.colormaps["OrRd"](np.linspace(0.66, 0.3, len(bets))[::-1])
    colours = _PASSIVE_COLOURS | dict(zip(bets, map(to_hex, shades), strict=True))
    return {action: colours[action] for action in actions}
