"""Lines, areas and text on pixels, in Matplotlib's font but without loading Matplotlib."""

import functools
import importlib.util
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from arena.plots.figures import DOTS_AN_INCH
from arena.util.arrays import Floats

POINT = DOTS_AN_INCH / 72  # in pixels

_FINE = 3  # Pillow's lines are jagged, so they are drawn this many times too large
_LAST_SURE_LETTER = "\u017f"  # the font has all of Latin up to here


def can_write(text: str) -> bool:
    return text.isprintable() and max(text, default="") <= _LAST_SURE_LETTER


@functools.cache
def _font(points: float) -> ImageFont.FreeTypeFont:
    matplotlib = importlib.util.find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    file = Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf" / "DejaVuSans.ttf"
    # Large, or each letter's width would be rounded to whole pixels.
    return ImageFont.truetype(
        file, round(points * POINT) * _FINE, layout_engine=ImageFont.Layout.BASIC
    )


@functools.lru_cache(maxsize=1024)
def _stencil(text: str, points: float, anchor: str) -> tuple[Image.Image, float, float]:
    """A text's shape, and where its corner is from its anchor."""
    left, top, right, bottom = _font(points).getbbox(text, anchor=anchor)
    fine = Image.new("L", (int(right - left) + _FINE, int(bottom - top) + _FINE))
    ImageDraw.Draw(fine).text((-left, -top), text, 255, _font(points), anchor)
    return fine.reduce(_FINE), left / _FINE, top / _FINE


class Canvas:
    """Places are in pixels from the top left corner, and sizes in points."""

    def __init__(self, width: float, height: float) -> None:
        self._image = Image.new("RGB", (int(width), int(height)), "white")
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def area(self, xs: Floats, ys: Floats, colour: str, opacity: float) -> None:
        """Its edge is not smoothed, so it should be faint."""
        ink = (*ImageColor.getrgb(colour), round(255 * opacity))
        self._pen.polygon(np.column_stack([xs, ys]).ravel().tolist(), ink)

    def curve(self, xs: Floats, ys: Floats, colour: str, width: float) -> None:
        points = np.column_stack([xs, ys])
        corner = np.floor(points.min(axis=0) - width * POINT)
        size = np.ceil(points.max(axis=0) + width * POINT) - corner
        fine = Image.new("L", (int(size[0]) * _FINE, int(size[1]) * _FINE))
        path = ((points - corner) * _FINE).ravel().tolist()
        ImageDraw.Draw(fine).line(path, 255, round(width * POINT * _FINE))
        self._image.paste(colour, (int(corner[0]), int(corner[1])), fine.reduce(_FINE))

    def rule(
        self, xs: tuple[float, float], ys: tuple[float, float], colour: str, width: float
    ) -> None:
        """A level or upright line, on whole pixels."""
        ends = [(round(x), round(y)) for x, y in zip(xs, ys, strict=True)]
        self._pen.line(ends, colour, round(width * POINT))

    def text(self, x: float, y: float, text: str, size: float, anchor: str) -> None:
        """The anchor is Pillow's: l, m or r, and then s for the baseline or m for the middle."""
        stencil, left, top = _stencil(text, size, anchor)
        self._image.paste("black", (round(x + left), round(y + top)), stencil)

    def upright_text(self, left: float, middle: float, text: str, size: float) -> None:
        stencil = _stencil(text, size, "ls")[0].transpose(Image.Transpose.ROTATE_90)
        self._image.paste("black", (round(left), round(middle - stencil.height / 2)), stencil)

    def save(self, file: BinaryIO) -> None:
        self._image.save(file, "png", dpi=(DOTS_AN_INCH, DOTS_AN_INCH), compress_level=3)
