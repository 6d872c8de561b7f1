"""One dynamic on one pair of axes: a line, a triangle, a square or a tetrahedron."""

import itertools
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon

from arena.evolution.findings import (
    UNDETERMINED,
    fates_in_words,
    percent,
    restless_in_words,
    shares_in_words,
)
from arena.evolution.portrait import Portrait
from arena.plots import streamlines
from arena.plots.figures import INK, MUTED, Look, short
from arena.util.arrays import Floats

FLOW = "#2F3E4E"
SMALL_PRINT = "#555555"
LINE_POINTS = 13
START = "x"
MARKS: dict[str, dict[str, Any]] = {
    "attractor": {"marker": "o", "ms": 12, "mfc": INK, "mec": "white", "mew": 1.6},
    "saddle": {"marker": "D", "ms": 6.5, "mfc": "#B8BEC6", "mec": INK, "mew": 1.0},
    "repeller": {"marker": "o", "ms": 8, "mfc": "white", "mec": INK, "mew": 1.2},
    "neutral": {"marker": "s", "ms": 7, "mfc": "#F0E442", "mec": INK, "mew": 1.0},
}

# Where each strategy's corner lies, by the sizes of the populations: a mix is at shares @ corners.
_HEIGHT = np.sqrt(3) / 2
CORNERS: dict[tuple[int, ...], Floats] = {
    (2,): np.array([[1.0, 0], [0, 0]]),
    (3,): np.array([[0.5, _HEIGHT], [0, 0], [1, 0]]),
    (4,): np.array([[0.55, _HEIGHT], [0, 0.24], [0.65, 0], [1, 0.38]]),
    (2, 2): np.array([[_HEIGHT, 0], [0, 0], [0, _HEIGHT], [0, 0]]),
}
_PIXELS = 121
_MOST_CAPTIONED = 4  # attractors
_LETTERS_AN_INCH = 13
_LONGEST_PATH = 1.3  # in a tetrahedron, whose edges are about 1


def shape_of(portrait: Portrait) -> tuple[int, ...]:
    return tuple(np.bincount(portrait.games.population).tolist())


def draw(axes: Axes, portrait: Portrait, arrows: bool, inches: float, look: Look) -> None:
    """Trajectories or an arrow field, with the basins and rest points that the data support."""
    shape = shape_of(portrait)
    corners = CORNERS[shape]
    colours = _basin_colours(portrait, look)
    axes.set_axis_off()
    if shape == (2,):
        _line(axes, portrait, colours)
    else:
        if shape == (4,):
            _tetrahedron(axes, portrait, colours, arrows)
        else:
            _plane(axes, portrait, colours, arrows)
        _name_corners(axes, portrait, inches)
        axes.set(xlim=(-0.14, corners.max() + 0.14), ylim=(-0.1, _HEIGHT + 0.1), aspect="equal")
    if has_ends_cloud(portrait):
        assert portrait.ends is not None
        each = np.arange(len(portrait.ends))
        ends = portrait.ends[each, each % portrait.ends.shape[1]]
        _cloud(axes, ends @ corners, look.spare_colours(1)[0])
    for rank, point in enumerate(portrait.notable):
        if point.supported is False:
            continue
        attracts = point.kind == "attractor"
        place = point.x @ corners
        axes.plot(*place, ls="", zorder=6 if attracts else 5, clip_on=False, **MARKS[point.kind])
        if attracts:
            axes.plot(*place, "o", ms=4.5, mew=0, color=colours[rank], zorder=7, clip_on=False)
            if point.cloud is not None:
                _cloud(axes, point.cloud @ corners, colours[rank])
            if shape == (4,):
                _plumb_line(axes, point.x)
    for number, (text, colour) in enumerate(caption(portrait, inches, look)):
        below = (0, -LINE_POINTS * number - (26 if shape == (2,) else 2))
        at: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        axes.annotate(text, (0.5, 0), below, ha="center", va="top", size=9, color=colour, **at)


def has_ends_cloud(portrait: Portrait) -> bool:
    """With no attractor to show, where each draw ends shows how much is known."""
    return bool(portrait.fates) and not portrait.shown_attractors


def _cloud(axes: Axes, places: Floats, colour: str) -> None:
    axes.plot(*places.T, ".", ms=5, mew=0, color=colour, alpha=0.5, zorder=4, clip_on=False)


def _attractor_colours(portrait: Portrait, look: Look) -> list[str]:
    leaders = [portrait.strategies[point.x.argmax()] for point in portrait.shown_attractors]
    return look.colours_for(leaders)


def _basin_colours(portrait: Portrait, look: Look) -> list[str]:
    """Grey for an attractor that the data do not support."""
    colours = iter(_attractor_colours(portrait, look))
    return [MUTED if point.supported is False else next(colours) for point in portrait.attractors]


def caption(portrait: Portrait, inches: float, look: Look) -> list[tuple[str, str]]:
    """Lines of text that fit this width, and their colours."""
    attractors = portrait.shown_attractors
    texts = []
    colours = _attractor_colours(portrait, look)
    for point, colour in zip(attractors[:_MOST_CAPTIONED], colours, strict=False):
        texts.append((f"●\xa0{_unbroken(shares_in_words(portrait, point))}", colour))
        basin = f"basin {percent(point.basin or 0, point.basin_ci95)}"
        if point.exists is not None:
            basin += f", found in {point.exists:.0%} of bootstrap draws"
        texts.append((basin, SMALL_PRINT))
    if len(attractors) > _MOST_CAPTIONED:
        texts.append((f"and {len(attractors) - _MOST_CAPTIONED} more", SMALL_PRINT))
    if has_ends_cloud(portrait):
        (colour,) = look.spare_colours(1)
        texts.append((_unbroken(fates_in_words(portrait)), colour))
        texts.append(("by labels blind to luck", colour))
        texts.append((f"attractor {UNDETERMINED}", SMALL_PRINT))
    texts += [(phrase, SMALL_PRINT) for phrase in restless_in_words(portrait)]
    if not texts:
        texts.append((f"outcome {UNDETERMINED}", SMALL_PRINT))
    width = int(inches * _LETTERS_AN_INCH)
    return [(line, colour) for text, colour in texts for line in textwrap.wrap(text, width)]


def _unbroken(parts: list[str]) -> str:
    return ", ".join(part.replace(" ", "\xa0") for part in parts)


def _velocity(portrait: Portrait, mixes: Floats) -> Floats:
    growth = portrait.games.growth(np.log(mixes), np.zeros(len(mixes), np.int64))
    return (mixes * growth) @ CORNERS[shape_of(portrait)]


def _mixes_at(portrait: Portrait, places: Floats) -> Floats:
    """A place outside the picture gets a mix just inside it."""
    corners = CORNERS[shape_of(portrait)]
    population = portrait.games.population
    sums = np.equal.outer(population, np.unique(population))
    ones = np.ones((len(places), sums.shape[1]))
    shares = np.hstack([places, ones]) @ np.linalg.inv(np.hstack([corners, sums]))
    return portrait.games.normalised(np.maximum(shares, 1e-3))


def _plane(axes: Axes, portrait: Portrait, colours: list[Any], arrows: bool) -> None:
    from scipy.ndimage import gaussian_filter, zoom

    shape = shape_of(portrait)
    corners = CORNERS[shape]
    width = corners.max()
    outline = corners if shape == (3,) else _HEIGHT * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    border = Polygon(outline, fill=False, ec=INK, lw=1.2, joinstyle="round", zorder=3)
    axes.add_patch(border)

    grid = np.meshgrid(np.linspace(0, width, _PIXELS), np.linspace(0, _HEIGHT, _PIXELS))
    mixes = _mixes_at(portrait, np.column_stack([axis.ravel() for axis in grid]))
    tint = np.full((3 * _PIXELS, 3 * _PIXELS, 3), to_rgb(MUTED))
    extent = (0.0, float(width), 0.0, float(_HEIGHT))
    if len(colours) == 1 and portrait.attractors[0].basin == 1:
        tint[:] = to_rgb(colours[0])
    elif colours:
        ends = portrait.destinations(mixes).reshape(_PIXELS, _PIXELS)
        # Blurring and cutting again turns the grid's staircase into a smooth border.
        nearness = [zoom(gaussian_filter(1.0 * (ends == end), 1.3), 3) for end in np.unique(ends)]
        tint = np.array([*map(to_rgb, colours), to_rgb(MUTED)])[np.unique(ends)]
        tint = tint[np.argmax(nearness, axis=0)]
    speed = np.hypot(*_velocity(portrait, mixes).T).reshape(_PIXELS, _PIXELS)
    depth = 0.1 + 0.52 * zoom(speed / (speed.max() + 1e-12), 3, order=1)[:, :, None]
    image = axes.imshow(1 - depth * (1 - tint), extent=extent, origin="lower")
    image.set_clip_path(border)

    if not arrows:
        _flow(axes, streamlines.evenly_spaced(portrait.games, corners, 0.036), FLOW)
    elif shape == (3,):
        _quiver(axes, portrait, _lattice(3, 17), FLOW)
    else:
        places = np.array(list(itertools.product(np.linspace(0.04, _HEIGHT - 0.04, 14), repeat=2)))
        _quiver(axes, portrait, _mixes_at(portrait, places), FLOW)


def _lattice(strategies: int, steps: int) -> Floats:
    seatings = itertools.combinations_with_replacement(range(strategies), steps)
    counts = np.array([np.bincount(each, minlength=strategies) for each in seatings]) + 0.6
    return np.asarray(counts / counts[0].sum())


def _quiver(axes: Axes, portrait: Portrait, mixes: Floats, colour: Any) -> None:
    velocity = _velocity(portrait, mixes)
    speed = np.hypot(*velocity.T)[:, None] + 1e-12
    # Length grows with speed, from a floor at which a slow arrow still shows its direction.
    arrows = velocity / speed * (0.016 + 0.032 * speed / speed.max())
    places = mixes @ CORNERS[shape_of(portrait)]
    size: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.003}
    axes.quiver(*places.T, *arrows.T, color=colour, pivot="mid", headwidth=4.5, zorder=2, **size)


def _flow(axes: Axes, lines: list[Floats], colour: Any, width: float = 0.7) -> None:
    axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, alpha=0.8, zorder=2))
    heads, head_colours = [], []
    dart = np.array([0.011, -0.009 + 0.007j, -0.005, -0.009 - 0.007j]) * (0.3 + width)
    for number, line in enumerate(lines):
        count = max(1, round(len(line) * streamlines.STEP / 0.4))
        # Staggered, so that the heads of neighbouring lines do not form ranks.
        for place in (np.arange(count) + 0.3 + 0.4 * (number * 0.618 % 1)) / count:
            here, ahead = line[int(place * (len(line) - 1)) :][:2] @ np.array([1, 1j])
            head = here + dart * np.exp(1j * np.angle(ahead - here))
            heads.append(np.column_stack([head.real, head.imag]))
            head_colours.append(colour if isinstance(colour, str) else colour[number])
    axes.add_collection(PolyCollection(heads, facecolors=head_colours, linewidths=0, zorder=2))


def _tetrahedron(axes: Axes, portrait: Portrait, colours: list[Any], arrows: bool) -> None:
    """A wire frame on a ruled floor. More than a few paths in it could not be told apart."""
    corners = CORNERS[4,]
    floor = corners[1:]
    axes.add_patch(Polygon(floor, fc="#EEF1F4", lw=0, zorder=0))
    rules = [
        share * apex + (1 - share) * np.delete(floor, i, axis=0)
        for i, apex in enumerate(floor)
        for share in (0.25, 0.5, 0.75)
    ]
    axes.add_collection(LineCollection(rules, colors="#D0D6DD", linewidths=0.6, zorder=0))
    for edge in itertools.combinations(range(4), 2):
        hidden = edge == (1, 3)
        style = {"ls": (0, (4, 3)), "lw": 0.8} if hidden else {"lw": 1.2}
        axes.plot(*corners[list(edge)].T, color=INK, zorder=1 if hidden else 3, **style)
    # Slightly uneven, so that no start lies on the border between two basins of a symmetric game.
    tilt = np.linspace(1, 1.03, 4)
    mixes = _lattice(4, 5) if arrows else np.vstack([np.ones(4), 1 + 12 * np.eye(4)])
    mixes = portrait.games.normalised(mixes * tilt)
    shades = np.array([*colours, MUTED], object)[portrait.destinations(mixes).clip(min=-1)]
    if arrows:
        _quiver(axes, portrait, mixes, list(shades))
        return
    x, y = (mixes @ corners).T
    axes.scatter(x, y, s=22, marker=START, c=list(shades), linewidths=1, zorder=3)
    lines = streamlines.paths(portrait.games, corners, mixes)
    long = [i for i, line in enumerate(lines) if len(line) > 5]
    steps = int(_LONGEST_PATH / streamlines.STEP)
    _flow(axes, [lines[i][:steps] for i in long], list(shades[long]), width=1.3)


def _plumb_line(axes: Axes, mix: Floats) -> None:
    """From a point in the tetrahedron to the floor, which shows its depth."""
    foot = np.append(0, mix[1:] + mix[0] / 3)
    line = np.array([foot, mix]) @ CORNERS[4,]
    axes.plot(*line.T, ls=":", lw=1, marker="_", markevery=[0], color=INK, zorder=3)


def _line(axes: Axes, portrait: Portrait, colours: list[Any]) -> None:
    """The line of mixes, and above and below it how fast the first strategy's share changes."""
    first = np.linspace(1e-4, 1 - 1e-4, 401)
    mixes = np.column_stack([first, 1 - first])
    change = _velocity(portrait, mixes)[:, 0]
    ends = portrait.destinations(mixes)
    for end, colour in enumerate(colours):
        axes.fill_between(first, change, where=ends == end, color=colour, alpha=0.3, lw=0)
    axes.plot(first, change, color=FLOW, lw=1.2)
    axes.plot([0, 1], [0, 0], color=INK, lw=1.2)
    for at in range(20, 400, 40):
        if abs(change[at]) > 1e-12:
            axes.plot(first[at], 0, ">" if change[at] > 0 else "<", color=FLOW, ms=5)
    reach = 1.2 * max(np.abs(change).max(), 1e-9)
    axes.set(xlim=(-0.04, 1.04), ylim=(-reach, reach))
    axes.set_axis_on()
    name, other = portrait.strategies
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], [short(other), "25%", "50%", "75%", short(name)])
    axes.set_ylabel(f"growth of {short(name)}")
    for label in axes.get_xticklabels()[::4]:
        label.set_fontweight("bold")


def _name_corners(axes: Axes, portrait: Portrait, inches: float) -> None:
    shape = shape_of(portrait)
    top = _HEIGHT + 0.06
    low = -0.065
    places = {
        (3,): [(0.5, top), (0, low), (1, low)],
        (4,): [(0.55, top), (0, 0.14), (0.65, low), (1.04, 0.24)],
        (2, 2): [(0.7, low), (0.17, low), (low, 0.69), (low, 0.18)],
    }[shape]
    size = 9 if shape == (2, 2) else max(2.3 * inches, 8.5)
    style: dict[str, Any] = {"size": size, "weight": "bold", "c": INK}
    for name, (x, y) in zip(map(short, portrait.strategies), places, strict=True):
        upright = x != low
        half = 0 if shape == (2, 2) else 0.013 * len(name)  # a long name moves inwards
        x = min(max(x, half - 0.09), 1.12 - half)
        axes.text(x, y, name, ha="center", va="center", rotation=0 if upright else 90, **style)
