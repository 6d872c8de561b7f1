"""Each agent's winrate in a run."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from arena.plots.figures import MUTED, Look, short, styled
from arena.results.table import Row

_BAR_HEIGHT = 0.34  # inches


@styled
def ranking_figure(names: Sequence[str], rows: Sequence[Row], look: Look) -> Figure:
    """A dot for each row's `bb_per_100`, on a line as long as its `ci95`."""
    figure = Figure(figsize=(look.width(8), 0.8 + _BAR_HEIGHT * len(rows)))
    axes = figure.subplots()
    places = range(len(rows))
    colours = [look.colours[name] for name in names]
    rates = [row["bb_per_100"] for row in rows]
    lows, highs = zip(*(row["ci95"] for row in rows), strict=True)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.hlines(places, lows, highs, colours, linewidth=2.5)
    axes.scatter(rates, places, 50, colours, zorder=3)
    axes.set_yticks(places, list(map(short, names)))
    axes.set(xlabel="bb/100", ylim=(len(rows) - 0.5, -0.5), axisbelow=True)
    axes.locator_params("x", nbins=4 if look.narrow else 8)
    axes.grid(axis="y")
    return figure
