"""The pictures of a player's winrate."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import AsinhNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from arena.log.currencies import money_text
from arena.plots.figures import ALONE, COLOURS, INK, MUTED, Look, save, styled
from arena.winrate.blocks import ROLLING_DAYS
from arena.winrate.money import LINES
from arena.winrate.names import ESTIMATOR_NAMES
from arena.winrate.regression import in_words
from arena.winrate.report import WinrateReport

# The colours are those of players' trackers: green, yellow, blue and red.
_LINE_STYLES: dict[str, dict[str, Any]] = {
    "net": {"color": COLOURS[2], "linewidth": 2.2, "zorder": 3},
    "adjusted": {"color": COLOURS[4], "linewidth": 1.4},
    "showdown": {"color": COLOURS[0], "linewidth": 1.2},
    "non_showdown": {"color": "#C1272D", "linewidth": 1.2},
}


def winrate_figures(report: WinrateReport) -> dict[str, Figure]:
    """Every picture that the report has the figures for, by name."""
    figures = {
        "winnings": winnings_figure(report),
        "estimators": estimators_figure(report),
        "centrewire-cumulative": centrewire_figure(report, "cumulative"),
        "centrewire-rolling": centrewire_figure(report, "rolling"),
    }
    if report.starting_hands is not None:
        figures["starting-hands"] = starting_hands_figure(report)
    if len(report.effects):
        figures["regression"] = regression_figure(report)
    return figures


def save_figures(report: WinrateReport, folder: Path) -> None:
    for name, figure in winrate_figures(report).items():
        save(figure, folder, name)


@styled
def winnings_figure(report: WinrateReport, look: Look = ALONE) -> Figure:
    graph, unit = report.money.graph, report.money.unit
    figure = Figure(figsize=(look.width(8), 4.6))
    axes = figure.subplots()
    axes.axhline(0, color=MUTED, linewidth=0.8)
    for line, name in LINES.items():
        label = f"{name}: {money_text(graph[line].iloc[-1], unit)}"
        axes.plot(graph["hands"], graph[line], label=label, **_LINE_STYLES[line])
    axes.xaxis.set_major_locator(
        MaxNLocator(4 if look.narrow else 8, steps=[1, 2, 5, 10], integer=True)
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.set(xlabel="hands played", ylabel=unit)
    figure.suptitle(f"{report.player}: winnings")
    figure.legend(loc="outside lower center", ncols=1 if look.narrow else 2)
    return figure


def _intervals(labels: list[str], rows: Any, colours: list[str], title: str) -> Figure:
    figure = Figure(figsize=(8, 1.3 + 0.3 * len(labels)))
    axes = figure.subplots()
    places = np.arange(len(labels))
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.hlines(places, rows["low"], rows["high"], colours, linewidth=2)
    axes.scatter(rows["bb_per_100"], places, color=colours, zorder=3)
    axes.set_yticks(places, labels)
    axes.set(xlabel="bb/100, with 95% intervals", ylim=(len(labels) - 0.5, -0.5))
    figure.suptitle(title)
    return figure


@styled
def estimators_figure(report: WinrateReport) -> Figure:
    rows = report.estimators
    labels, colours = [], []
    for name, reliable in rows["reliable"].items():
        words = ESTIMATOR_NAMES[name]
        labels.append(words if reliable else f"{words} (unreliable)")
        colour = COLOURS[1] if name == report.headline else COLOURS[0]
        colours.append(colour if reliable else MUTED)
    title = f"{report.player}: winrate over {report.hands:,} hands"
    return _intervals(labels, rows, colours, title)


@styled
def regression_figure(report: WinrateReport) -> Figure:
    rows = in_words(report.effects)
    labels = [f"{row.factor}: {row.level} v {row.against}" for row in rows.itertuples()]
    colours = [COLOURS[code] for code in rows["factor"].factorize()[0]]
    return _intervals(labels, rows, colours, f"{report.player}: effects, all else being equal")


@styled
def centrewire_figure(report: WinrateReport, window: str = "cumulative") -> Figure:
    """`window` is `cumulative` or `rolling`."""
    rows = report.centrewire[report.centrewire["window"] == window]
    by_day = report.centrewire["day"].notna().all()
    if by_day and window == "rolling":
        # An empty row breaks the curve where the player was away for a whole window.
        away = rows.index[rows["day"].diff() > np.timedelta64(ROLLING_DAYS, "D")]
        rows = rows.reindex(rows.index.union(away - 0.5))
    clock = rows["day" if by_day else "hands_played"]
    figure = Figure(figsize=(10.5, 4.4))
    axes = figure.subplots()
    axes.axhline(0, color=MUTED, linewidth=0.8)
    if rows["low"].notna().any():
        axes.fill_between(clock, rows["low"], rows["high"], color="#E9E9E9", label="95% band")
    for name in report.estimators.index.intersection(rows.columns):
        axes.plot(clock, rows[name], ".", markersize=3, alpha=0.7, label=ESTIMATOR_NAMES[name])
    axes.plot(clock, rows["consensus"], color=INK, linewidth=2, label="consensus")
    if by_day:
        locator = AutoDateLocator()  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    else:
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.set_xlabel("hands played")
    span = f"the last {ROLLING_DAYS} days" if by_day else "a rolling quarter of the hands"
    span = "all hands so far" if window == "cumulative" else span
    axes.set(ylabel="bb/100", title=f"{report.player}: winrate over {span}")
    figure.legend(loc="outside right center", markerscale=3)
    return figure


@styled
def starting_hands_figure(report: WinrateReport) -> Figure:
    """Actual and predicted winrates on the usual chart, with any leaks ringed."""
    figure = Figure(figsize=(12, 6))
    panels = figure.subplots(1, 2)
    titles = {"actual": "Actual", "predicted": "Predicted: the usual curve, fitted to the results"}
    for axes, column in zip(panels, titles, strict=True):
        image = _chart(axes, report, column, 6.5)
        axes.set_title(titles[column])
    _colour_bar(figure, image, ax=panels, shrink=0.7)
    figure.suptitle(f"{report.player}: winrate by starting hand, over {report.hands:,} hands")
    return figure


@styled
def actual_hands_figure(report: WinrateReport, look: Look) -> Figure:
    """The first of those two charts. On a phone a square has room only for the hand's name."""
    width = look.width(7)
    figure = Figure(figsize=(width, width + 0.5))
    axes = figure.subplots()
    image = _chart(axes, report, "actual", 8.5, with_rates=not look.narrow)
    _colour_bar(figure, image, ax=axes, location="bottom", pad=0.02, shrink=0.8, aspect=8 * width)
    return figure


def _chart(
    axes: Axes, report: WinrateReport, column: str, points: float, with_rates: bool = True
) -> AxesImage:
    table = report.starting_hands
    if table is None:
        raise ValueError(f"no starting hands to draw: {report.left_out['leaks']}")
    limit = max(float(table[["actual", "predicted"]].abs().max().max()), 1.0)
    # Aces win a hundred times what most hands do, so the scale is linear only near zero.
    norm = AsinhNorm(limit / 15, -limit, limit)
    image = axes.imshow(
        table[column].to_numpy().reshape(13, 13), "RdBu", norm, interpolation="none"
    )
    for index, (name, rate) in enumerate(zip(table["hand"], table[column], strict=True)):
        row, place = divmod(index, 13)
        colour = "white" if abs(rate) > limit / 3 else INK
        text = f"{name}\n{round(rate):+}" if with_rates and not np.isnan(rate) else name
        axes.text(place, row, text, ha="center", va="center", size=points, c=colour)
        if table["leak"][index]:
            axes.add_patch(Rectangle((place - 0.5, row - 0.5), 1, 1, fill=False, ec=INK, lw=2))
    axes.set_axis_off()
    return image


def _colour_bar(figure: Figure, image: AxesImage, **place: Any) -> None:
    _, limit = image.get_clim()
    ticks = [round(limit * share) for share in (-0.99, -0.2, 0, 0.2, 0.99)]
    bar = figure.colorbar(image, ticks=ticks, format="{x:,.0f}", label="bb/100", **place)
    bar.minorticks_off()
