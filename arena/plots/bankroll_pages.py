"""What a page of bankrolls shows, and where, for both of the ways in which it is drawn."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena.log.roster import agent_of, matchup_title
from arena.plots.figures import Look
from arena.util.arrays import Floats

Curve = dict[str, Any]  # a row of `Standings.rows["curves"]`
Panel = list[Curve]  # those of one matchup

X_LABEL = "hands into the session"
Y_LABEL = "mean bankroll in big blinds, with a 95% band"
TICK_GAPS = 4  # at most, on an axis
TICK_STEPS = (1, 2, 5, 10)
BANDS_OPACITY = 0.3  # of all of a panel's together

# In points.
TEXT_SIZE = 9
X_LABEL_SIZE = 10
CURVE_WIDTH = 1.3
ZERO_WIDTH = 0.6

# In inches. They are fixed, since an automatic layout of many panels takes seconds.
LEFT, RIGHT, TOP, BOTTOM = 0.8, 0.2, 0.55, 0.6
LABEL_MARGIN = 0.08
_PANEL_WIDTH = 3.3
_PANEL_HEIGHT = 2.7

# Between panels, as shares of a panel's size.
COLUMN_GAP, ROW_GAP = 0.25, 0.4

_PANELS_A_PAGE = 30
_LONGEST_NAME = 28
_TITLE_LETTERS = 36


class Line(NamedTuple):
    name: str
    colour: str
    hands: Floats
    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Page:
    panels: list[Panel]
    look: Look

    @property
    def columns(self) -> int:
        if self.look.narrow:
            return 1
        if len(self.panels) == 4:
            return 2
        return min(len(self.panels), 3) if len(self.panels) <= 12 else 5

    @property
    def rows(self) -> int:
        return math.ceil(len(self.panels) / self.columns)

    @property
    def inches(self) -> tuple[float, float]:
        zoom = 1.7 if len(self.panels) == 1 and not self.look.narrow else 1.0
        width = self.look.width(zoom * _PANEL_WIDTH * self.columns + 0.4)
        return width, zoom * _PANEL_HEIGHT * self.rows + 0.3

    def lines(self, panel: Panel) -> list[Line]:
        colours = self.look.colours
        lines = []
        for curve in panel:
            agent = agent_of(curve["player"])
            values = (np.append(0, curve[key]) for key in ("hand", "bankroll", "low", "high"))
            lines.append(Line(agent[:_LONGEST_NAME], colours[agent], *values))
        return lines


def title_of(panel: Panel) -> str:
    return textwrap.fill(matchup_title(panel[0]["matchup"]), _TITLE_LETTERS, max_lines=2)


def panels_of(curves: Sequence[Curve]) -> list[Panel]:
    panels = []
    while curves:
        seats = len(curves[0]["matchup"])
        panels.append(list(curves[:seats]))
        curves = curves[seats:]
    return panels


def pages_of(curves: Sequence[Curve]) -> dict[str, Page]:
    """By the name of their file."""
    panels = panels_of(curves)
    look = Look(agents=frozenset(agent_of(curve["player"]) for curve in curves))
    pages = [panels[i : i + _PANELS_A_PAGE] for i in range(0, len(panels), _PANELS_A_PAGE)]
    return {
        f"bankroll-{i + 1}" if i else "bankroll": Page(page, look) for i, page in enumerate(pages)
    }
