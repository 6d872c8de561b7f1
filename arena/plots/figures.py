"""The look that all pictures share, and saving them. Matplotlib loads only when it draws."""

import colorsys
import functools
import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec

from cycler import cycler

from arena_envs.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Arguments = ParamSpec("Arguments")

# One for each seat of the largest table. The first six are Okabe and Ito's, which colour-blind
# readers can tell apart.
COLOURS = [
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#6B4C9A", "#7F7F7F", "#5C3310", "#A6C41C"),
]
INK = "#222222"
MUTED = "#777777"

# In inches. A phone shows a picture about 350 pixels wide, so 9 points come out as 12 pixels.
PHONE_WIDTH = 3.7
DOTS_AN_INCH = 130
_LONGEST_NAME = 24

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
    "savefig.dpi": DOTS_AN_INCH,
    "svg.hashsalt": "holdem-arena",
}


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def palette(count: int) -> list[str]:
    """So many colours, all different."""
    if count <= len(COLOURS):
        return COLOURS[:count]
    # Neighbouring hues take turns to be dark and light.
    colours = (colorsys.hsv_to_rgb(i / count, 0.8, (0.55, 0.9)[i % 2]) for i in range(count))
    return ["#" + bytes(round(255 * part) for part in colour).hex() for colour in colours]


@dataclass(frozen=True)
class Look:
    """What the pictures of one page have in common: the width, and a colour for each agent."""

    narrow: bool = False
    agents: frozenset[str] = frozenset()

    def width(self, inches: float) -> float:
        return PHONE_WIDTH if self.narrow else inches

    @property
    def colours(self) -> dict[str, str]:
        return dict(zip(sorted(self.agents), palette(len(self.agents)), strict=True))

    def colours_for(self, names: Sequence[str]) -> list[str]:
        """All different. The first to bear an agent's name has that agent's colour."""
        free = self.colours
        spare = iter(self.spare_colours(len(names)))
        return [free.pop(name) if name in free else next(spare) for name in names]

    def spare_colours(self, count: int) -> list[str]:
        """So many that no agent has."""
        taken = self.colours.values()
        return [each for each in palette(len(taken) + count) if each not in taken][:count]


ALONE = Look()  # for a picture in a file of its own


def styled(draw: Callable[Arguments, "Figure"]) -> Callable[Arguments, "Figure"]:
    """Decorate a function that builds a `matplotlib.figure.Figure`. Its text is never TeX."""

    @functools.wraps(draw)
    def drawn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> "Figure":
        import matplotlib

        from arena_envs.fonts import add_fallback_fonts

        with matplotlib.rc_context(_STYLE):
            figure = draw(*args, **kwargs)
            add_fallback_fonts(figure)
        # A notebook otherwise shows figures only once pyplot has been used.
        vars(figure)["_repr_png_"] = functools.partial(png_of, figure)
        return figure

    return drawn


def render(figure: "Figure", target: Any, kind: str, **options: Any) -> None:
    """Write a figure to a path or a binary file as `png`, `svg` or `pdf`."""
    import matplotlib

    # Saving gives a figure that has no layout the default one, and draws twice if it has any.
    style = _STYLE | {"figure.constrained_layout.use": False, "figure.autolayout": False}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no installed font has it
        figure.savefig(target, format=kind, **options)


def png_of(figure: "Figure") -> bytes:
    file = io.BytesIO()
    render(figure, file, "png")
    return file.getvalue()


def save(figure: "Figure", folder: Path, name: str, kinds: Sequence[str] = ("png",)) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.{kind}" for kind in kinds]
    for path, kind in zip(paths, kinds, strict=True):
        with replacing(path) as file:
            render(figure, file, kind)
    return paths
