"""Drawing names in any script that an installed font has."""

import functools
from typing import Any

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_REGULAR_WEIGHT = 400


def add_fallback_fonts(figure: Figure) -> None:
    """Give each text of a finished figure the fonts for the letters that its own font lacks."""
    for axes in figure.axes:
        axes.get_xticklabels()  # a tick has no text until it is asked for
        axes.get_yticklabels()
    for text in figure.findobj(Text):
        if text.get_text().isascii():
            continue
        own = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
        letters = filter(str.isprintable, text.get_text())
        lacking = frozenset(code for code in map(ord, letters) if not own.get_char_index(code))
        if fonts := _fonts_for(lacking):
            text.set_fontfamily([*text.get_fontfamily(), *(font.name for font in fonts)])
            text.set_fontweight(fonts[0].weight)  # it may have no bold


@functools.cache
def _fonts_for(letters: frozenset[int]) -> list[FontEntry]:
    """As few as will do, so that a name is drawn in one design."""
    fonts = []
    while letters:
        useful = [(font, codes) for font, codes in _installed() if codes & letters]
        if not useful:
            break
        font, codes = max(useful, key=lambda each: len(each[1] & letters))
        # Matplotlib's own list is cached on disk, and misses a font that was installed after it.
        font_manager.fontManager.addfont(font.fname)
        fonts.append(font)
        letters -= codes
    return fonts


@functools.cache
def _installed() -> list[tuple[FontEntry, frozenset[int]]]:
    """One face of each family with its letters, the plainest first."""
    faces = []
    for path in sorted(font_manager.findSystemFonts()):
        try:
            faces.append(font_manager.ttfFontProperty(FT2Font(path)))
        except (OSError, RuntimeError):  # unreadable, or bitmaps, as emoji are
            continue
    families: dict[str, FontEntry] = {}
    for face in sorted(faces, key=_oddness):
        families.setdefault(face.name, face)
    return [(face, frozenset(FT2Font(face.fname).get_charmap())) for face in families.values()]


def _oddness(face: Any) -> tuple[bool, int]:
    return face.style != "normal", abs(face.weight - _REGULAR_WEIGHT)
