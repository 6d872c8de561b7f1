"""Mean bankrolls over a session as Matplotlib figures, with one panel for each matchup."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from arena.plots import bankroll_pages as pages
from arena.plots.bankroll_pages import TEXT_SIZE, Curve, Line, Page, Panel
from arena.plots.figures import MUTED, Look, styled


def bankroll_figures(curves: Sequence[Curve]) -> dict[str, Figure]:
    named = pages.pages_of(curves).items()
    return {name: bankroll_figure(page.panels, page.look) for name, page in named}


@styled
def bankroll_figure(panels: list[Panel], look: Look) -> Figure:
    page = Page(panels, look)
    width, height = page.inches
    figure = Figure(figsize=(width, height), layout="none")  # type: ignore[arg-type]
    grid = figure.add_gridspec(
        page.rows,
        page.columns,
        left=pages.LEFT / width,
        right=1 - pages.RIGHT / width,
        bottom=pages.BOTTOM / height,
        top=1 - pages.TOP / height,
        hspace=pages.ROW_GAP,
        wspace=pages.COLUMN_GAP,
    )
    for i, panel in enumerate(panels):
        _draw_panel(figure.add_subplot(grid[i]), pages.title_of(panel), page.lines(panel))
    figure.supxlabel(pages.X_LABEL, fontsize=pages.X_LABEL_SIZE, y=pages.LABEL_MARGIN / height)
    figure.supylabel(pages.Y_LABEL, fontsize=TEXT_SIZE, x=pages.LABEL_MARGIN / width)
    return figure


def _draw_panel(axes: Axes, title: str, lines: list[Line]) -> None:
    keys = {}
    opacity = pages.BANDS_OPACITY / len(lines)
    for name, colour, hands, mean, low, high in lines:
        axes.fill_between(hands, low, high, color=colour, alpha=opacity, linewidth=0)
        axes.plot(hands, mean, color=colour, linewidth=pages.CURVE_WIDTH)
        keys[name] = Line2D([], [], color=colour)
    axes.axhline(0, color=MUTED, linewidth=pages.ZERO_WIDTH)
    axes.set_title(title, fontsize=TEXT_SIZE, y=1)
    axes.legend(keys.values(), keys, fontsize=TEXT_SIZE, loc="upper left", handlelength=1)
    axes.margins(x=0)
    axes.tick_params(labelsize=TEXT_SIZE)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(pages.TICK_GAPS, steps=pages.TICK_STEPS))
        axis.set_major_formatter(EngFormatter(sep=""))
