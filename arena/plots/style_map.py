"""The map of a field's playing styles."""

import re
import textwrap
from typing import Any

from matplotlib.figure import Figure

from arena.field.result import Field
from arena.log.roster import agent_of
from arena.plots.figures import ALONE, INK, MUTED, Look, styled

_MOST_NAMED = 30
_MOST_VECTOR_DOTS = 3000
_LONGEST_NAME = 24
_LABEL_BOX = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
_LETTERS_AN_INCH = 12
_TITLES = {
    "groups": "clear groups",
    "overlapping groups": "groups, some of which overlap",
    "continuum": "a continuum, so the colours are only convenient cuts",
    "too few players": "too few players to tell whether there are groups",
}


def style_map(field: Field) -> Figure:
    """Players who play alike lie close together. Faint dots have too few hands to be sure of."""
    return style_map_figure(field, ALONE)


@styled
def style_map_figure(field: Field, look: Look) -> Figure:
    figure = Figure(figsize=(look.width(8), 5.2 if look.narrow else 6.4))
    axes = figure.subplots()
    players = field.players
    placed = players.dropna(subset="cluster")
    size = 90 if len(placed) <= _MOST_NAMED else 14
    # A style ends with the word that an agent of that style goes by, as in "loose-passive (fish)".
    colours = look.colours_for([re.findall(r"\w+", style)[-1] for style in field.groups["style"]])
    is_crowded = len(placed) > _MOST_VECTOR_DOTS
    for group in field.groups.itertuples():
        members = placed[placed["cluster"] == group.cluster]
        faint = members[members["provisional"]]
        firm = members[~members["provisional"]]
        dots: dict[str, Any] = {
            "color": colours[group.cluster],
            "linewidths": 0,
            "rasterized": is_crowded,
        }
        label = f"{group.cluster}: {group.style}, {group.vpip:.0%}/{group.pfr:.0%}"
        axes.scatter(faint["x"], faint["y"], size / 2, alpha=0.25, **dots)
        axes.scatter(firm["x"], firm["y"], size, alpha=0.85, label=label, zorder=2, **dots)

    chosen = players[players["player"] == field.player]
    axes.scatter(chosen["x"], chosen["y"], size + 116, facecolors="none", edgecolors=INK, zorder=3)
    named = placed if len(placed) <= _MOST_NAMED else chosen
    for player, seats in named.groupby(named["player"].map(agent_of)):
        name = "".join(filter(str.isprintable, player))[:_LONGEST_NAME]
        corner = seats["x"].max(), seats["y"].max()
        axes.annotate(name, corner, (7, 6), textcoords="offset points", fontsize=9, bbox=_LABEL_BOX)

    axes.set(xticks=[], yticks=[], xlabel="tighter  ←    →  looser, calls more")
    axes.set_ylabel("more passive  ←    →  more aggressive")
    axes.set_aspect("equal", "datalim")
    axes.margins(0.08)
    figure.suptitle(f"Playing styles: {_TITLES[field.structure]}")
    note = f"The map keeps {field.map_share:.0%} of the variation between players."
    if placed["provisional"].any():
        note += f" Faint: under {field.min_hands:,} hands."
    note = textwrap.fill(note, int(figure.get_figwidth() * _LETTERS_AN_INCH))
    axes.set_title(note, color=MUTED, fontsize=9)
    columns = 1 if look.narrow else 2
    figure.legend(loc="outside lower center", ncols=columns, title="Cluster, VPIP/PFR", fontsize=9)
    return figure
