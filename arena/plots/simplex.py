"""One dynamic on one pair of axes: a line, a triangle, a square or a tetrahedron."""

import itertools
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon

from arena.evolution.findings import SMALLEST_SHARE, percent, shares_in_words
from arena.evolution.game import Floats
from arena.evolution.portrait import Portrait
from arena.plots import streamlines
from arena.plots.figures import COLOURS, INK, MUTED

FLOW = "#2F3E4E"
SMALL_PRINT = "#555555"
LINE_POINTS = 13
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
    (4,): np.array([[0.47, _HEIGHT], [0, 0.13], [0.69, 0], [1, 0.3]]),
    (2, 2): np.array([[_HEIGHT, 0], [0, 0], [0, _HEIGHT], [0, 0]]),
}
_PIXELS = 121
_MOST_CAPTIONED = 4  # attractors
_CAPTION_WIDTH = 66
_LONGEST_NAME = 24


def shape_of(portrait: Portrait) -> tuple[int, ...]:
    return tuple(np.bincount(portrait.games.population).tolist())


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def draw(axes: Axes, portrait: Portrait, arrows: bool) -> None:
    """Trajectories, or else an arrow field, over the basins, with the rest points on top."""
    shape = shape_of(portrait)
    corners = CORNERS[shape]
    colours = _basin_colours(portrait)
    axes.set_axis_off()
    if shape == (2,):
        _line(axes, portrait, colours)
    else:
        if shape == (4,):
            _tetrahedron(axes, portrait, colours, arrows)
        else:
            _plane(axes, portrait, colours, arrows)
        _name_corners(axes, portrait)
        axes.set(xlim=(-0.14, corners.max() + 0.14), ylim=(-0.1, _HEIGHT + 0.1), aspect="equal")
    for rank, point in enumerate(portrait.notable):
        attracts = point.kind == "attractor"
        place = point.x @ corners
        if point.cloud is not None and (attracts or shape != (4,)):
            shade = colours[rank] if attracts else MUTED
            axes.plot(*(point.cloud @ corners).T, ".", ms=5, mew=0, c=shade, alpha=0.5, zorder=4)
        axes.plot(*place, ls="", zorder=6 if attracts else 5, clip_on=False, **MARKS[point.kind])
        if attracts:
            axes.plot(*place, "o", ms=4.5, mew=0, color=colours[rank], zorder=7, clip_on=False)
    for number, (text, colour) in enumerate(caption(portrait)):
        below = (0, -LINE_POINTS * number - (26 if shape == (2,) else 2))
        at: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        axes.annotate(text, (0.5, 0), below, ha="center", va="top", size=9, color=colour, **at)


def _basin_colours(portrait: Portrait) -> list[str]:
    return [COLOURS[rank % len(COLOURS)] for rank in range(len(portrait.attractors))]


def caption(portrait: Portrait) -> list[tuple[str, Any]]:
    """Lines of text and their colours."""
    lines = []
    for point, colour in zip(portrait.attractors[:_MOST_CAPTIONED], COLOURS, strict=False):
        mix = ", ".join(part.replace(" ", "\xa0") for part in shares_in_words(portrait, point))
        lines += [(line, colour) for line in textwrap.wrap(f"●\xa0{mix}", _CAPTION_WIDTH)]
        basin = f"basin {percent(point.basin or 0, point.basin_ci95)}"
        if point.exists is not None:
            basin += f", found in {point.exists:.0%} of bootstrap draws"
        lines.append((basin, SMALL_PRINT))
    if len(portrait.attractors) > _MOST_CAPTIONED:
        lines.append((f"and {len(portrait.attractors) - _MOST_CAPTIONED} more", SMALL_PRINT))
    if portrait.unsettled >= SMALLEST_SHARE:
        share = percent(portrait.unsettled, portrait.unsettled_ci95)
        lines.append((f"{share} of mixes never settle", SMALL_PRINT))
    if portrait.stalled >= SMALLEST_SHARE:
        lines.append((f"{portrait.stalled:.0%} of mixes stop at neutral points", SMALL_PRINT))
    return lines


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


def _flow(axes: Axes, lines: list[Floats], colour: Any) -> None:
    axes.add_collection(LineCollection(lines, colors=colour, linewidths=0.7, alpha=0.8, zorder=2))
    heads, head_colours = [], []
    dart = np.array([0.011, -0.009 + 0.007j, -0.005, -0.009 - 0.007j])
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
    corners = CORNERS[4,]
    for face, shade in (([0, 1, 2], "#F6F7F9"), ([0, 2, 3], "#E9ECF0")):
        axes.add_patch(Polygon(corners[face], fc=shade, lw=0, zorder=0))
    for edge in itertools.combinations(range(4), 2):
        hidden = edge == (1, 3)
        style = {"ls": (0, (4, 3)), "lw": 0.8} if hidden else {"lw": 1.2}
        axes.plot(*corners[list(edge)].T, color=INK, zorder=1 if hidden else 3, **style)
    mixes = _lattice(4, 7) if arrows else portrait.games.normalised(_lattice(4, 4) ** 1.8)
    shades = np.array([*colours, MUTED], object)[portrait.destinations(mixes)]
    if arrows:
        _quiver(axes, portrait, mixes, list(shades))
        return
    lines = streamlines.paths(portrait.games, corners, mixes)
    long = [i for i, line in enumerate(lines) if len(line) > 5]
    _flow(axes, [lines[i] for i in long], list(shades[long]))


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


def _name_corners(axes: Axes, portrait: Portrait) -> None:
    shape = shape_of(portrait)
    top = _HEIGHT + 0.06
    low = -0.065
    places = {
        (3,): [(0.5, top), (0, low), (1, low)],
        (4,): [(0.47, top), (0, 0.05), (0.69, low), (1.04, 0.19)],
        (2, 2): [(0.7, low), (0.17, low), (low, 0.69), (low, 0.18)],
    }[shape]
    style: dict[str, Any] = {"size": 9 if shape == (2, 2) else 11.5, "weight": "bold", "c": INK}
    for name, (x, y) in zip(map(short, portrait.strategies), places, strict=True):
        upright = x != low
        half = 0 if shape == (2, 2) else 0.013 * len(name)  # a long name moves inwards
        x = min(max(x, half - 0.09), 1.12 - half)
        axes.text(x, y, name, ha="center", va="center", rotation=0 if upright else 90, **style)
