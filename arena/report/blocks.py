"""What a section of the report is made of."""

import base64
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from matplotlib.figure import Figure

from arena.log.hand import Hand
from arena.plots.figures import Look, render
from arena.results.table import ResultTable

_PIXELS_AN_INCH = 100
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)


class Drawing(NamedTuple):
    svg: str  # in base 64
    width: int  # in pixels
    height: int


class Picture:
    """It is drawn for a phone and for a wide screen, so that its text has one size on both."""

    def __init__(
        self, caption: str, draw: Callable[[Look], Figure], agents: Iterable[str] = ()
    ) -> None:
        self.caption = caption
        self.wide = _drawing(draw(Look(False, frozenset(agents))))
        self.narrow = _drawing(draw(Look(True, frozenset(agents))))


def _drawing(figure: Figure) -> Drawing:
    if figure.get_suptitle():
        figure.suptitle("")  # the caption takes its place
    file = io.BytesIO()
    render(figure, file, "svg", metadata={"Date": None})
    # Each text is also copied to a comment, where a control character in a name would be an error.
    svg = _COMMENT.sub(b"", file.getvalue())
    width, height = figure.get_size_inches() * _PIXELS_AN_INCH
    return Drawing(base64.b64encode(svg).decode(), round(width), round(height))


class Citation(NamedTuple):
    """Hands that show a finding. The page links each to the replayer."""

    label: str
    hands: list[Hand]


# Text is a paragraph. In any sentence, `arena ...` in backticks is set as a command.
Block = str | ResultTable | Picture | Citation


class Answer(NamedTuple):
    question: str
    headline: str  # a few words or a figure
    findings: list[str]


@dataclass
class Section:
    """The page opens with each section's `answer`, and ends with its `methods`."""

    anchor: str
    title: str
    answer: Answer | None = None
    blocks: list[Block] = field(default_factory=list)
    methods: dict[str, str] = field(default_factory=dict)  # a term, and a sentence on it
