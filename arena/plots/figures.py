"""The look that all pictures share, and saving them."""

import functools
import io
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ParamSpec

import matplotlib
from cycler import cycler
from matplotlib.colors import hsv_to_rgb, to_hex
from matplotlib.figure import Figure

from arena_envs.files import replacing
from arena_envs.fonts import add_fallback_fonts

Arguments = ParamSpec("Arguments")

# One for each seat of the largest table. The first six are Okabe and Ito's, which colour-blind
# readers can tell apart.
COLOURS = [
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#6B4C9A", "#7F7F7F", "#5C3310", "#A6C41C"),
]
INK = "#222222"
MUTED = "#777777"

_STYLE: Any = {
    "text.parse_math": False,  # a player may be named $x^$
    "axes.formatter.use_mathtext": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 11,
    "font.size": 10,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 130,
    "svg.hashsalt": "holdem-arena",
}


def palette(count: int) -> list[str]:
    """So many colours, all different."""
    if count <= len(COLOURS):
        return COLOURS[:count]
    # Neighbouring hues take turns to be dark and light.
    return [to_hex(tuple(hsv_to_rgb((i / count, 0.8, (0.55, 0.9)[i % 2])))) for i in range(count)]


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Decorate a function that builds a `matplotlib.figure.Figure`. Its text is never TeX."""

    @functools.wraps(draw)
    def drawn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(_STYLE):
            figure = draw(*args, **kwargs)
            add_fallback_fonts(figure)
        # A notebook otherwise shows figures only once pyplot has been used.
        vars(figure)["_repr_png_"] = functools.partial(png_of, figure)
        return figure

    return drawn


def render(figure: Figure, target: Any, kind: str) -> None:
    """Write a figure to a path or a binary file as `png`, `svg` or `pdf`."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no installed font has it
        figure.savefig(target, format=kind)


def png_of(figure: Figure) -> bytes:
    file = io.BytesIO()
    render(figure, file, "png")
    return file.getvalue()


def save(figure: Figure, folder: Path, name: str, kinds: Sequence[str] = ("png",)) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.{kind}" for kind in kinds]
    for path, kind in zip(paths, kinds, strict=True):
        with replacing(path) as file:
            render(figure, file, kind)
    return paths
