"""The bankroll files that every run writes.

Matplotlib would take longer to load than a short run takes, and ten seconds over a large
tournament's panels. So these paint what `bankroll.py` draws, and a test compares the two.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.plots import bankroll_pages as pages
from arena.plots.bankroll_pages import TEXT_SIZE, Curve, Line, Page
from arena.plots.canvas import POINT, Canvas, can_write
from arena.plots.figures import DOTS_AN_INCH, MUTED, save
from arena.util.tensorboard import CurveWriter
from arena_envs.files import replacing

# Matplotlib's defaults: widths in points, and distances in pixels.
_AXIS_WIDTH = 0.8
_KEY_WIDTH = 1.5
_TICK = 3.5 * POINT
_TITLE_PAD = 6 * POINT
_EM = TEXT_SIZE * POINT
_Y_MARGIN = 0.05
_PREFIXES = {-2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G", 4: "T", 5: "P"}

_Scale = Callable[[Any], Any]  # from the values of an axis to pixels


class _Box(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float


def write_pictures(curves: Sequence[Curve], folder: Path) -> None:
    named = pages.pages_of(curves)
    if not all(can_write(curve["player"]) for curve in curves):
        from arena.plots.bankroll import bankroll_figures  # which finds fonts for other scripts

        for name, figure in bankroll_figures(curves).items():
            save(figure, folder, name)
        return

    def write(name: str) -> None:
        with replacing(folder / f"{name}.png") as file:
            _painted(named[name]).save(file)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, named))


def write_tensorboard(curves: Sequence[Curve], folder: Path) -> None:
    with CurveWriter(folder) as writer:
        for curve in curves:
            tag = f"bankroll/{' v '.join(curve['matchup'])}/{curve['player']}"
            for hand, bankroll in zip(curve["hand"], curve["bankroll"], strict=True):
                writer.scalar(tag, bankroll, hand)


def _painted(page: Page) -> Canvas:
    width, height = (inches * DOTS_AN_INCH for inches in page.inches)
    canvas = Canvas(width, height)
    columns = _spans(page.columns, pages.LEFT, page.inches[0] - pages.RIGHT, pages.COLUMN_GAP)
    rows = _spans(page.rows, pages.TOP, page.inches[1] - pages.BOTTOM, pages.ROW_GAP)
    for i, panel in enumerate(page.panels):
        row, column = divmod(i, page.columns)
        box, lines = _Box(*columns[column], *rows[row]), page.lines(panel)
        _paint_panel(canvas, box, lines)
        _paint_words(canvas, box, pages.title_of(panel), lines)
    margin = pages.LABEL_MARGIN * DOTS_AN_INCH
    canvas.text(width / 2, height - margin, pages.X_LABEL, pages.X_LABEL_SIZE, "md")
    canvas.upright_text(margin, height / 2, pages.Y_LABEL, TEXT_SIZE)
    return canvas


def _spans(count: int, start: float, end: float, gap: float) -> list[tuple[float, float]]:
    """Where each column or row of panels begins and ends, from inches to pixels."""
    size = (end - start) / (count + gap * (count - 1))
    starts = [start + i * size * (1 + gap) for i in range(count)]
    return [(each * DOTS_AN_INCH, (each + size) * DOTS_AN_INCH) for each in starts]


def _paint_panel(canvas: Canvas, box: _Box, lines: list[Line]) -> None:
    x_range = 0, max(line.hands[-1] for line in lines)
    y_range = _range_of(lines)
    x_of: _Scale = partial(np.interp, xp=x_range, fp=(box.left, box.right))
    y_of: _Scale = partial(np.interp, xp=y_range, fp=(box.bottom, box.top))
    for line in lines:
        # A band has gaps where there is no interval.
        edges = np.flatnonzero(np.diff(np.isfinite(line.low), prepend=False, append=False))
        for run in map(slice, edges[::2], edges[1::2]):
            xs = np.append(line.hands[run], line.hands[run][::-1])
            ys = np.append(line.low[run], line.high[run][::-1])
            canvas.area(x_of(xs), y_of(ys), line.colour, pages.BANDS_OPACITY / len(lines))
    for line in lines:
        canvas.curve(x_of(line.hands), y_of(line.mean), line.colour, pages.CURVE_WIDTH)
    canvas.rule((box.left, box.right), (y_of(0), y_of(0)), MUTED, pages.ZERO_WIDTH)
    canvas.rule((box.left, box.right), (box.bottom, box.bottom), MUTED, _AXIS_WIDTH)
    canvas.rule((box.left, box.left), (box.top, box.bottom), MUTED, _AXIS_WIDTH)
    for value, label in ticks(*x_range).items():
        x = x_of(value)
        canvas.rule((x, x), (box.bottom, box.bottom + _TICK), "black", _AXIS_WIDTH)
        canvas.text(x, box.bottom + 2 * _TICK + 0.76 * _EM, label, TEXT_SIZE, "ms")
    for value, label in ticks(*y_range).items():
        y = y_of(value)
        canvas.rule((box.left - _TICK, box.left), (y, y), "black", _AXIS_WIDTH)
        canvas.text(box.left - 2 * _TICK, y, label, TEXT_SIZE, "rm")


def _paint_words(canvas: Canvas, box: _Box, title: str, lines: list[Line]) -> None:
    for i, words in enumerate(reversed(title.splitlines())):
        baseline = box.top - _TITLE_PAD - 1.2 * _EM * i
        canvas.text((box.left + box.right) / 2, baseline, words, TEXT_SIZE, "ms")
    left = box.left + 0.9 * _EM
    for i, (name, colour) in enumerate({line.name: line.colour for line in lines}.items()):
        y = box.top + (1.3 + 1.5 * i) * _EM
        canvas.rule((left, left + _EM), (y, y), colour, _KEY_WIDTH)
        canvas.text(left + 1.8 * _EM, y, name, TEXT_SIZE, "lm")


def _range_of(lines: list[Line]) -> tuple[float, float]:
    values = np.concatenate([each for line in lines for each in (line.mean, line.low, line.high)])
    low, high = np.nanmin(values), np.nanmax(values)
    if low == high:
        low, high = -_Y_MARGIN, _Y_MARGIN
    margin = _Y_MARGIN * (high - low)
    return low - margin, high + margin


def ticks(low: float, high: float) -> dict[float, str]:
    """At least two round numbers in a range that holds 0, with their labels."""
    least = (high - low) / pages.TICK_GAPS
    unit = 10.0 ** math.floor(math.log10(least))
    steps = [unit * each for each in pages.TICK_STEPS]
    finer = [step for step in steps if step < least]
    for step in [steps[len(finer)], *reversed(finer)]:
        values = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if len(values) > 1:
            break
    return {value: _label(value) for value in values}


def _label(value: float) -> str:
    thousands = math.floor(math.log10(abs(value)) / 3) if value else 0
    thousands = min(max(thousands, min(_PREFIXES)), max(_PREFIXES))
    return f"{value / 1000**thousands:g}{_PREFIXES[thousands]}".replace("-", "−")
