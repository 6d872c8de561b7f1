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
from arena.plots.figures import COLOURS, MUTED, styled
from arena.util.tensorboard import CurveWriter

Curve = dict[str, Any]  # a row of `Standings.rows["curves"]`

_PANELS_A_PAGE = 30
_PANEL_WIDTH = 3.6  # inches
_PANEL_HEIGHT = 2.7
_LONGEST_NAME = 40


def _panels(curves: Sequence[Curve]) -> list[list[Curve]]:
    panels = []
    while curves:
        seats = len(curves[0]["matchup"])
        panels.append(list(curves[:seats]))
        curves = curves[seats:]
    return panels


def bankroll_figures(curves: Sequence[Curve]) -> dict[str, Figure]:
    panels = _panels(curves)
    pages = [panels[i : i + _PANELS_A_PAGE] for i in range(0, len(panels), _PANELS_A_PAGE)]
    return {f"bankroll-{i + 1}" if i else "bankroll": _page(page) for i, page in enumerate(pages)}


def _columns_for(panels: int) -> int:
    if panels == 4:
        return 2
    return min(panels, 3) if panels <= 12 else 5


@styled
def _page(panels: list[list[Curve]]) -> Figure:
    columns = _columns_for(len(panels))
    rows = math.ceil(len(panels) / columns)
    zoom = 1.7 if len(panels) == 1 else 1.0
    width = zoom * _PANEL_WIDTH * columns + 0.4
    height = zoom * _PANEL_HEIGHT * rows + 0.3
    # Fixed margins, since an automatic layout of many panels takes seconds.
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    margins = {"left": 0.95 / width, "right": 1 - 0.2 / width, "bottom": 0.6 / height}
    grid = figure.add_gridspec(
        rows, columns, top=1 - 0.55 / height, hspace=0.5, wspace=0.25, **margins
    )
    agents = list(dict.fromkeys(name for panel in panels for name in panel[0]["matchup"]))
    for i, panel in enumerate(panels):
        palette = (
            agents if len(agents) <= len(COLOURS) else list(dict.fromkeys(panel[0]["matchup"]))
        )
        _draw_panel(figure.add_subplot(grid[i]), panel, palette)
    figure.supxlabel("hands into the session", fontsize=10, y=0.08 / height)
    figure.supylabel("mean bankroll in big blinds, with a 95% band", fontsize=9, x=0.08 / width)
    return figure


def _draw_panel(axes: Axes, panel: list[Curve], palette: list[str]) -> None:
    keys = {}
    for curve in panel:
        agent = agent_of(curve["player"])
        colour = COLOURS[palette.index(agent)]
        hands, mean, low, high = (
            np.append(0, curve[key]) for key in ("hand", "bankroll", "low", "high")
        )
        axes.fill_between(hands, low, high, color=colour, alpha=0.3 / len(panel), linewidth=0)
        axes.plot(hands, mean, color=colour, linewidth=1.3)
        keys[agent[:_LONGEST_NAME]] = Line2D([], [], color=colour)
    axes.axhline(0, color=MUTED, linewidth=0.6)
    axes.set_title(
        textwrap.fill(matchup_title(panel[0]["matchup"]), 44, max_lines=2), fontsize=9, y=1
    )
    axes.legend(keys.values(), keys, fontsize=8, loc="upper left", handlelength=1)
    axes.margins(x=0)
    axes.tick_params(labelsize=8)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(EngFormatter(sep=""))


def write_tensorboard(curves: Sequence[Curve], folder: Path) -> None:
    with CurveWriter(folder) as writer:
        for curve in curves:
            tag = f"bankroll/{' v '.join(curve['matchup'])}/{curve['player']}"
            for hand, bankroll in zip(curve["hand"], curve["bankroll"], strict=True):
                writer.scalar(tag, bankroll, hand)
