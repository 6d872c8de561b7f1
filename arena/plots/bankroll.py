"""Mean bankrolls over a session, one panel for each matchup."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from arena.log.roster import agent_of, matchup_title
from arena.plots.figures import MUTED, Look, styled
from arena.util.tensorboard import CurveWriter

Curve = dict[str, Any]  # a row of `Standings.rows["curves"]`

_PANELS_A_PAGE = 30
_PANEL_WIDTH = 3.3  # inches
_PANEL_HEIGHT = 2.7
_LONGEST_NAME = 28
_TITLE_LETTERS = 36


def panels_of(curves: Sequence[Curve]) -> list[list[Curve]]:
    """The curves of each matchup."""
    panels = []
    while curves:
        seats = len(curves[0]["matchup"])
        panels.append(list(curves[:seats]))
        curves = curves[seats:]
    return panels


def bankroll_figures(curves: Sequence[Curve]) -> dict[str, Figure]:
    panels = panels_of(curves)
    look = Look(agents=frozenset(agent_of(curve["player"]) for curve in curves))
    pages = [panels[i : i + _PANELS_A_PAGE] for i in range(0, len(panels), _PANELS_A_PAGE)]
    return {
        f"bankroll-{i + 1}" if i else "bankroll": bankroll_figure(page, look)
        for i, page in enumerate(pages)
    }


def _columns_for(panels: int) -> int:
    if panels == 4:
        return 2
    return min(panels, 3) if panels <= 12 else 5


@styled
def bankroll_figure(panels: list[list[Curve]], look: Look) -> Figure:
    columns = 1 if look.narrow else _columns_for(len(panels))
    rows = math.ceil(len(panels) / columns)
    zoom = 1.7 if len(panels) == 1 and not look.narrow else 1.0
    width = look.width(zoom * _PANEL_WIDTH * columns + 0.4)
    height = zoom * _PANEL_HEIGHT * rows + 0.3
    # Fixed margins, since an automatic layout of many panels takes seconds.
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    margins = {"left": 0.8 / width, "right": 1 - 0.2 / width, "bottom": 0.6 / height}
    grid = figure.add_gridspec(
        rows, columns, top=1 - 0.55 / height, hspace=0.4, wspace=0.25, **margins
    )
    colours = look.colours
    for i, panel in enumerate(panels):
        _draw_panel(figure.add_subplot(grid[i]), panel, colours)
    figure.supxlabel("hands into the session", fontsize=10, y=0.08 / height)
    figure.supylabel("mean bankroll in big blinds, with a 95% band", fontsize=9, x=0.08 / width)
    return figure


def _draw_panel(axes: Axes, panel: list[Curve], colours: dict[str, str]) -> None:
    keys = {}
    for curve in panel:
        agent = agent_of(curve["player"])
        colour = colours[agent]
        hands, mean, low, high = (
            np.append(0, curve[key]) for key in ("hand", "bankroll", "low", "high")
        )
        axes.fill_between(hands, low, high, color=colour, alpha=0.3 / len(panel), linewidth=0)
        axes.plot(hands, mean, color=colour, linewidth=1.3)
        keys[agent[:_LONGEST_NAME]] = Line2D([], [], color=colour)
    axes.axhline(0, color=MUTED, linewidth=0.6)
    title = textwrap.fill(matchup_title(panel[0]["matchup"]), _TITLE_LETTERS, max_lines=2)
    axes.set_title(title, fontsize=9, y=1)
    axes.legend(keys.values(), keys, fontsize=9, loc="upper left", handlelength=1)
    axes.margins(x=0)
    axes.tick_params(labelsize=9)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(EngFormatter(sep=""))


def write_tensorboard(curves: Sequence[Curve], folder: Path) -> None:
    with CurveWriter(folder) as writer:
        for curve in curves:
            tag = f"bankroll/{' v '.join(curve['matchup'])}/{curve['player']}"
            for hand, bankroll in zip(curve["hand"], curve["bankroll"], strict=True):
                writer.scalar(tag, bankroll, hand)
