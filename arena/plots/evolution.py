"""The pictures of an evolutionary analysis."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arena.evolution import notes
from arena.evolution.analysis import Analysis
from arena.evolution.dynamics import Dynamics
from arena.evolution.findings import dynamic_name, not_conclusive
from arena.evolution.portrait import Portrait
from arena.plots import shares, simplex
from arena.plots.figures import ALONE, INK, MUTED, Look, save, styled

# In inches. Panels are laid out by hand: their captions vary in length and must not resize them.
_PANEL_WIDTH = 5.0
_SMALL_PANEL_WIDTH = 3.2
_TITLE_HEIGHT = 0.4
_LEGEND_HEIGHT = 0.4
_LEGEND_LINE_HEIGHT = 0.19
_LINE_HEIGHT = simplex.LINE_POINTS / 72
_MARGIN = 0.12

_PANEL_SHAPE = 0.83  # height over width
_HEADER_LETTERS_AN_INCH = 12
_ALERT = "#A31515"


def evolution_figures(analysis: Analysis, arrows: bool = True) -> dict[str, Figure]:
    """The pictures that suit the number of strategies, by name; none with too little data.

    `simplex` has trajectories and `arrows` an arrow field, for two to four strategies. Four also
    get `triangles` and `triangle-arrows`, with each left out in turn. Any number gets `shares`.
    """
    return dict(_figures(analysis, arrows))


def save_figures(analysis: Analysis, folder: Path, kinds: Sequence[str]) -> list[Path]:
    figures = _figures(analysis, arrows=True)
    return [path for name, figure in figures for path in save(figure, folder, name, kinds)]


def main_figure(analysis: Analysis, look: Look) -> Figure:
    """The simplex if there is one, or else the shares. The analysis must have had enough data."""
    assert analysis.selection is not None and analysis.selection_mutation is not None
    whole = Dynamics(analysis.selection, analysis.selection_mutation)
    if simplex.shape_of(whole.selection) in simplex.CORNERS:
        return _panels(analysis, [whole], arrows=False, look=look)
    return _shares(analysis, whole, look)


def _figures(analysis: Analysis, arrows: bool) -> Iterator[tuple[str, Figure]]:
    if analysis.selection is None or analysis.selection_mutation is None:
        return
    whole = Dynamics(analysis.selection, analysis.selection_mutation)
    if simplex.shape_of(whole.selection) in simplex.CORNERS:
        yield "simplex", _panels(analysis, [whole], arrows=False)
        if arrows and len(analysis.strategies) > 2:
            yield "arrows", _panels(analysis, [whole], arrows=True)
    if triangles := list(analysis.without.values()):
        yield "triangles", _panels(analysis, triangles, arrows=False)
        if arrows:
            yield "triangle-arrows", _panels(analysis, triangles, arrows=True)
    yield "shares", _shares(analysis, whole)


def _headed_figure(analysis: Analysis, width: float, height: float, note: str = "") -> Figure:
    """So many empty inches, under the hands and the labels that they rest on and any doubt."""
    letters = int(width * _HEADER_LETTERS_AN_INCH)
    source = notes.source(analysis.payoff_table, analysis.survey, analysis.options)
    lines = [(line, simplex.SMALL_PRINT) for line in textwrap.wrap(f"{source} {note}", letters)]
    if analysis.doubt:
        doubt = not_conclusive(analysis.doubt, analysis.survey)
        lines += [(line, _ALERT) for line in textwrap.wrap(doubt, letters)]
    height += 2 * _MARGIN + len(lines) * _LINE_HEIGHT
    figure = Figure(figsize=(width, height), layout="none")  # type: ignore[arg-type]
    for number, (line, colour) in enumerate(lines):
        top = 1 - (_MARGIN + number * _LINE_HEIGHT) / height
        figure.text(0.5, top, line, color=colour, size=10, ha="center", va="top")
    return figure


def _title(portrait: Portrait) -> str:
    name = dynamic_name(portrait)
    return name[0].upper() + name[1:]


def _legend_height(key: Sequence[Artist], look: Look) -> float:
    """On a phone each entry has a line to itself."""
    return _LEGEND_HEIGHT + (_LEGEND_LINE_HEIGHT * (len(key) - 1) if look.narrow else 0)


def _legend(figure: Figure, key: Sequence[Artist], look: Look) -> None:
    if key:
        figure.legend(
            handles=key,
            loc="lower center",
            ncols=1 if look.narrow else len(key),
            labelcolor=simplex.SMALL_PRINT,
            fontsize=9,
            handletextpad=0.4,
            columnspacing=1.2,
        )


@styled
def _panels(analysis: Analysis, games: list[Dynamics], arrows: bool, look: Look = ALONE) -> Figure:
    """Selection beside selection-mutation, or above it on a phone or with several games."""
    portraits = [game.selection for game in games] + [game.selection_mutation for game in games]
    rows, columns = (1, 2) if len(games) == 1 and not look.narrow else (2, len(games))
    column_width = look.width(_PANEL_WIDTH if len(games) == 1 else _SMALL_PANEL_WIDTH)
    key = _key(portraits, arrows)
    legend_height = _legend_height(key, look)
    caption_lines = max(len(simplex.caption(each, column_width, look)) for each in portraits)
    caption_height = 0.15 + caption_lines * _LINE_HEIGHT
    panel_width = column_width
    panel_height = _PANEL_SHAPE * column_width
    indent = 0.0
    if len(portraits[0].strategies) == 2:  # a line, whose axes need room for their labels
        panel_width -= 1.2
        panel_height = 2.5
        indent = 0.85
        caption_height += 0.35
    row_height = _TITLE_HEIGHT + panel_height + caption_height
    note = ""
    if len(games) > 1 and analysis.hands_used:
        note = "A triangle uses those among its three strategies."
    figure = _headed_figure(
        analysis, column_width * columns, row_height * rows + legend_height, note
    )
    width, height = figure.get_size_inches()
    for number, portrait in enumerate(portraits):
        row, column = divmod(number, columns)
        left = column_width * column + indent
        bottom = legend_height + row_height * (rows - 1 - row) + caption_height
        box = (left / width, bottom / height, panel_width / width, panel_height / height)
        axes = figure.add_axes(box)
        simplex.draw(axes, portrait, arrows, column_width, look)
        axes.set_title(_title(portrait), color=INK, size=12 if len(games) == 1 else 10.5)
    _legend(figure, key, look)
    return figure


def _key(portraits: list[Portrait], arrows: bool) -> list[Line2D]:
    points = [point for portrait in portraits for point in portrait.shown]
    attractors = [point for point in points if point.kind == "attractor"]
    key = [
        Line2D([], [], ls="", label=kind, **mark)
        for kind, mark in simplex.MARKS.items()
        if any(point.kind == kind for point in points)
    ]
    clouds = any(point.cloud is not None for point in attractors)
    if clouds or any(map(simplex.has_ends_cloud, portraits)):
        key.append(Line2D([], [], ls="", marker=".", color=MUTED, label="end in a bootstrap draw"))
    shape = simplex.shape_of(portraits[0])
    if shape == (4,):
        if not arrows:
            key.append(Line2D([], [], ls="", marker=simplex.START, color=MUTED, label="start"))
        if attractors:
            key.append(Line2D([], [], ls=":", lw=1, color=INK, label="height above the floor"))
    elif shape != (2,):
        shading = "deeper where change is faster"
        label = f"colour: basin, {shading}" if attractors else f"shade: {shading}"
        key.append(Line2D([], [], ls="", label=label))
    return key


@styled
def _shares(analysis: Analysis, whole: Dynamics, look: Look = ALONE) -> Figure:
    """Each dynamic in a block of its own, with a panel for each strategy."""
    block_width, block_height = shares.size_of(len(analysis.strategies), look)
    key = shares.key(analysis, look)
    legend_height = _legend_height(key, look)
    row_height = _TITLE_HEIGHT + block_height
    figure = _headed_figure(analysis, block_width, 2 * row_height + legend_height)
    height = figure.get_figheight()
    for number, portrait in enumerate(whole):
        bottom = legend_height + (1 - number) * row_height
        top = (bottom + block_height) / height
        figure.text(0.5, top, _title(portrait), color=INK, size=12, ha="center", va="bottom")
        shares.draw(figure, bottom, analysis, portrait, look)
    _legend(figure, key, look)
    return figure
