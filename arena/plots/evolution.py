"""The pictures of an evolutionary analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from arena.evolution.analysis import Analysis, Dynamics
from arena.evolution.findings import dynamic_name
from arena.evolution.game import Floats
from arena.evolution.orbits import trajectories
from arena.evolution.portrait import Portrait
from arena.plots import simplex
from arena.plots.figures import COLOURS, INK, MUTED, save, styled
from arena_envs.errors import InputError

_DRAWS_SHOWN = 100

# In inches. Panels are laid out by hand: their captions vary in length and must not resize them.
_PANEL_WIDTH = 5.0
_TITLE_HEIGHT = 0.4
_LEGEND_HEIGHT = 0.4
_POINTS_AN_INCH = 72


def evolution_figures(analysis: Analysis, arrows: bool = True) -> dict[str, Figure]:
    """The pictures that suit the number of strategies, by name; none with too little data.

    `simplex` has trajectories and `arrows` an arrow field, for two to four strategies. Four also
    get `triangles` and `triangle-arrows`, with each left out in turn. Any number gets `shares`.
    """
    return dict(_figures(analysis, arrows))


def save_figures(analysis: Analysis, folder: Path, kinds: Sequence[str]) -> list[Path]:
    try:
        figures = _figures(analysis, arrows=True)
        return [path for name, figure in figures for path in save(figure, folder, name, kinds)]
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _figures(analysis: Analysis, arrows: bool) -> Iterator[tuple[str, Figure]]:
    if analysis.selection is None or analysis.selection_mutation is None:
        return
    whole = Dynamics(analysis.selection, analysis.selection_mutation)
    if simplex.shape_of(whole.selection) in simplex.CORNERS:
        yield "simplex", _panels([whole], arrows=False)
        if arrows and len(analysis.strategies) > 2:
            yield "arrows", _panels([whole], arrows=True)
    if triangles := list(analysis.without.values()):
        yield "triangles", _panels(triangles, arrows=False)
        if arrows:
            yield "triangle-arrows", _panels(triangles, arrows=True)
    yield "shares", _shares(analysis, whole)


def _title(axes: Axes, portrait: Portrait) -> None:
    name = dynamic_name(portrait)
    axes.set_title(name[0].upper() + name[1:], color=INK, size=12)


@styled
def _panels(games: list[Dynamics], arrows: bool) -> Figure:
    """Selection beside selection-mutation, or above it if there are several games."""
    portraits = [game.selection for game in games] + [game.selection_mutation for game in games]
    rows, columns = (1, 2) if len(games) == 1 else (2, len(games))
    caption_lines = max(len(simplex.caption(portrait)) for portrait in portraits)
    caption_height = 0.15 + caption_lines * simplex.LINE_POINTS / _POINTS_AN_INCH
    panel_width = _PANEL_WIDTH
    panel_height = 4.15
    indent = 0.0
    if len(portraits[0].strategies) == 2:  # a line, whose axes need room for their labels
        panel_width -= 1.2
        panel_height = 2.5
        indent = 0.85
        caption_height += 0.35
    row_height = _TITLE_HEIGHT + panel_height + caption_height
    width = _PANEL_WIDTH * columns
    height = row_height * rows + _LEGEND_HEIGHT
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    for number, portrait in enumerate(portraits):
        row, column = divmod(number, columns)
        left = _PANEL_WIDTH * column + indent
        bottom = height - row_height * row - _TITLE_HEIGHT - panel_height
        box = (left / width, bottom / height, panel_width / width, panel_height / height)
        axes = figure.add_axes(box)
        simplex.draw(axes, portrait, arrows)
        _title(axes, portrait)

    points = [point for portrait in portraits for point in portrait.notable]
    key = [
        Line2D([], [], ls="", label=kind, **mark)
        for kind, mark in simplex.MARKS.items()
        if any(point.kind == kind for point in points)
    ]
    if any(point.cloud is not None for point in points):
        key.append(Line2D([], [], ls="", marker=".", color=MUTED, label="bootstrap draw"))
    if simplex.shape_of(portraits[0]) in ((3,), (2, 2)):
        key.append(Line2D([], [], ls="", label="colour: basin, deeper where change is faster"))
    style = {
        "labelcolor": simplex.SMALL_PRINT,
        "fontsize": 9,
        "handletextpad": 0.2,
        "columnspacing": 1.2,
    }
    figure.legend(handles=key, loc="lower center", ncols=len(key), **style)
    return figure


@styled
def _shares(analysis: Analysis, whole: Dynamics) -> Figure:
    """From an even mix, with the middle 95% of the bootstrap draws as bands."""
    figure = Figure(figsize=(10, 3.8))
    few = len(analysis.strategies) <= len(COLOURS)
    colours = COLOURS if few else matplotlib.colormaps["tab20"](range(20))
    every = analysis.payoff_table.games(paper_fitness=analysis.options.fitness == "paper")
    for number, portrait in enumerate((whole.selection, whole.selection_mutation), 1):
        games = replace(every[: 1 + _DRAWS_SHOWN], tau=portrait.games.tau)
        start = games.normalised(np.ones((1, games.strategies)))
        if np.abs(games.growth(np.log(start), np.zeros(1, np.int64))).max() < 1e-9:
            start = games.normalised(np.linspace(1.5, 0.5, games.strategies)[None])  # it would rest
        times = np.linspace(0, _settling_time(portrait, start), 300)
        shares = trajectories(games, start.repeat(len(games), axis=0), times, np.arange(len(games)))
        axes = figure.add_subplot(1, 2, number)
        for i in range(games.strategies):
            axes.plot(times, shares[0, :, i], color=colours[i % len(colours)], lw=2)
            if len(games) > 1:
                band = np.quantile(shares[1:, :, i], [0.025, 0.975], axis=0)
                axes.fill_between(times, *band, color=colours[i % len(colours)], alpha=0.15, lw=0)
        axes.set(xlim=(0, times[-1]), ylim=(-0.02, 1.02), xlabel="time", ylabel="share")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        _title(axes, portrait)
    names = [simplex.short(name) for name in analysis.strategies]
    figure.legend(axes.lines, names, loc="outside right center", ncols=1 + len(names) // 17)
    return figure


def _settling_time(portrait: Portrait, start: Floats) -> float:
    """A little longer than the shares take to stop, or a few turns if they never do."""
    times = np.linspace(0, 80 / portrait.games.scale[0], 800)
    path = trajectories(portrait.games, start, times)[0]
    moving = np.abs(path - path[-1]).max(axis=1) > 0.005
    travelled = np.abs(np.diff(path, axis=0, prepend=path[:1])).sum(axis=1).cumsum()
    return float(min(times[travelled < 12][-1], 1.4 * times[moving].max(initial=times[10])))
