"""Shares over time under one dynamic. Each strategy has a panel, so that no band hides another."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.evolution import gaps
from arena.evolution.analysis import Analysis
from arena.evolution.orbits import trajectories
from arena.evolution.portrait import Portrait, interval_around
from arena.evolution.table import PayoffTable
from arena.plots.figures import INK, MUTED, Look, short
from arena.util.arrays import Floats

_DRAWS_SHOWN = 100
_MOST_COLUMNS = 5
_MOST_NARROW_COLUMNS = 2

# In inches.
_WIDTH = 10.0
_ROW_HEIGHT = 2.25
_ABOVE = 0.35
_BELOW = 0.5
_LEFT = 0.8
_RIGHT = 0.2

# For the analysis's own labels, and for the previous-window labels that check them.
_OWN: dict[str, Any] = {"lw": 1.8}
_OWN_BAND: dict[str, Any] = {"lw": 0, "alpha": 0.16}
_BLIND: dict[str, Any] = {"color": INK, "lw": 1.8, "ls": "--"}
_BLIND_BAND: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": ":"}


def _grid(strategies: int, look: Look) -> tuple[int, int]:
    rows = math.ceil(strategies / (_MOST_NARROW_COLUMNS if look.narrow else _MOST_COLUMNS))
    return rows, math.ceil(strategies / rows)


def size_of(strategies: int, look: Look) -> tuple[float, float]:
    """In inches."""
    return look.width(_WIDTH), _grid(strategies, look)[0] * _ROW_HEIGHT


def draw(figure: Figure, bottom: float, analysis: Analysis, portrait: Portrait, look: Look) -> None:
    """`bottom` is in inches."""
    start = _start(portrait)
    times = np.linspace(0, _settling_time(portrait, start), 300)
    versions = []
    for table in _tables(analysis):
        games = table.games(paper_fitness=analysis.options.fitness == "paper")
        games = replace(games[: 1 + _DRAWS_SHOWN], tau=portrait.games.tau)
        each = np.arange(len(games))
        versions.append(trajectories(games, start.repeat(len(games), axis=0), times, each))

    rows, columns = _grid(len(portrait.strategies), look)
    panel_height = _ROW_HEIGHT - _ABOVE - _BELOW
    grid = figure.add_gridspec(
        rows,
        columns,
        left=_LEFT / figure.get_figwidth(),
        right=1 - _RIGHT / figure.get_figwidth(),
        bottom=(bottom + _BELOW) / figure.get_figheight(),
        top=(bottom + rows * _ROW_HEIGHT - _ABOVE) / figure.get_figheight(),
        hspace=(_ABOVE + _BELOW) / panel_height,
        wspace=0.12,
    )
    for i, name in enumerate(portrait.strategies):
        axes = figure.add_subplot(grid[i])
        (colour,) = look.colours_for([name])
        _panel(axes, times, [shares[:, :, i] for shares in versions], colour)
        axes.set_title(short(name), size=10, weight="bold", y=1)
        if i % columns:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel("share")


def _panel(axes: Axes, times: Floats, versions: list[Floats], colour: str) -> None:
    """Each version is [game, time]: the estimate, and then any draws."""
    own, *checks = versions
    axes.plot(times, own[0], color=colour, **_OWN)
    if len(own) > 1:
        axes.fill_between(times, *interval_around(own[0], own[1:]), color=colour, **_OWN_BAND)
    for blind in checks:
        axes.plot(times, blind[0], **_BLIND)
        if len(blind) > 1:
            axes.plot(times, interval_around(blind[0], blind[1:]).T, **_BLIND_BAND)
    axes.set(xlim=(0, times[-1]), ylim=(-0.03, 1.03), yticks=[0, 0.5, 1], xlabel="time")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.set_axisbelow(True)
    axes.grid(axis="y")


def key(analysis: Analysis, look: Look) -> list[Artist]:
    colour = MUTED if look.agents else look.spare_colours(1)[0]
    tables = _tables(analysis)
    band = "95% of draws"
    marks: list[Artist] = []
    if len(tables) > 1:
        marks.append(Line2D([], [], label="same-window labels", color=colour, **_OWN))
    if tables[0].draws is not None:
        marks.append(Patch(label=band, color=colour, **_OWN_BAND))
    for blind in tables[1:]:
        marks.append(Line2D([], [], label="previous-window labels, blind to luck", **_BLIND))
        if blind.draws is not None:
            marks.append(Line2D([], [], label=band, **_BLIND_BAND))
    return marks


def _tables(analysis: Analysis) -> list[PayoffTable]:
    blind = analysis.survey.blind_table if analysis.survey else None
    if blind is None or gaps.shortfall(blind, analysis.options.min_hands):
        return [analysis.payoff_table]
    return [analysis.payoff_table, blind]


def _start(portrait: Portrait) -> Floats:
    """An even mix, unless that is at rest."""
    games = portrait.games
    even = games.normalised(np.ones((1, games.strategies)))
    if np.abs(games.growth(np.log(even), np.zeros(1, np.int64))).max() > 1e-9:
        return even
    return games.normalised(np.linspace(1.5, 0.5, games.strategies)[None])


def _settling_time(portrait: Portrait, start: Floats) -> float:
    """A little longer than the shares take to stop, or a few turns if they never do."""
    times = np.linspace(0, 80 / portrait.games.scale[0], 800)
    path = trajectories(portrait.games, start, times)[0]
    moving = np.abs(path - path[-1]).max(axis=1) > 0.005
    travelled = np.abs(np.diff(path, axis=0, prepend=path[:1])).sum(axis=1).cumsum()
    return float(min(times[travelled < 12][-1], 1.4 * times[moving].max(initial=times[10])))
