"""Ponsen et al.'s three schemes on other hands."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

import arena
from arena.evolution.analysis import Analysis
from arena.evolution.findings import percent
from arena.evolution.portrait import Portrait
from studies.logs import real_log
from studies.page import save_picture, table, with_margin, write_page

DRAWS = 100
LABELS = ("same-window", "previous-window")
SCHEMES = ("postflop", "preflop", "complete")
TOO_LITTLE = "too little data"

# The paper's shares in percent: under selection and mutation, and the sharks' under selection.
PAPER_SHARES = {
    ("postflop", "aggressive"): 75,
    ("preflop", "tight"): 80,
    ("complete", "shark"): 56,
    ("complete", "rock"): 25,
    ("complete", "gambler"): 17,
    ("complete", "fish"): 2,
}
PAPER_SHARKS_WITHOUT = {"gambler": 80, "fish": 65, "rock": 40}

Analyses = dict[tuple[str, str], dict[str, Analysis]]  # by log and labels, then by scheme

PAGE = """\
# Which styles take over, on other hands

Ponsen, Tuyls, Kaisers and Ramon ("An Evolutionary Game-Theoretic Analysis of Poker Strategies",
2008) analysed 318,535 hands at tables of two to nine. This page runs
[`arena analyze`](../evolution.md) with their three schemes on two sets of
[real hands](real-hands.md) and on `experiments/card-room.yaml`, with {draws} bootstrap draws and
otherwise the defaults. "Same" is the paper's same-window labels, and "previous" is labels that
cannot know the hand's luck.

{used}

The card room's results describe its simulated players and not people. On iPoker the owner of the
files sits in nearly every hand.

## Attractors

Shares with 95% intervals, at the attractor with the largest basin. The data
[support](../evolution.md#what-the-data-support) only those in bold; the others are here to set
beside the paper's. A star marks a game with a
second attractor, and a dagger a share whose interval leaves out the paper's. The last three rows
are under selection alone, and the others under selection and mutation.

{attractors}

An attractor depends on the few rows near it, such as five sharks and one gambler, and even a
million hands leave those noisy. Most intervals are too wide to confirm or refute the paper.

An analysis is conclusive if it supports any claim, if only that one strategy ends rare.

{conclusive}

![The post-flop dynamics of the iPoker hands](../images/evolution-ipoker.png)

## Winrates

These are much better measured. They are in bb/100 with rake spread, under same-window and then
previous-window labels. Same-window labels flatter aggression, since good cards cause both it and
winnings.

{winrates}

## Zoom

The paper's rule keeps {zoom_kept:,} of the PokerStars Zoom hands, because they hold strangers. This
is the `preflop` scheme with `--unknown shrink --seats all`. So few hands say little about the long
run.

{zoom}
"""


def share_cell(portrait: Portrait | None, strategy: str, paper: int) -> str:
    if portrait is None:
        return TOO_LITTLE
    if not portrait.attractors:
        return "no attractor"
    point = portrait.attractors[0]
    index = portrait.strategies.index(strategy)
    low, high = point.x_ci95[index]
    cell = percent(point.x[index], point.x_ci95[index])
    if point.supported:
        cell = f"**{cell}**"
    if len(portrait.attractors) > 1:
        cell += r"\*"
    if not round(100 * low) <= paper <= round(100 * high):
        cell += "†"
    return cell


def attractor_rows(analyses: Analyses) -> Iterator[list[str]]:
    for (scheme, strategy), paper in PAPER_SHARES.items():
        portraits = [each[scheme].selection_mutation for each in analyses.values()]
        cells = [share_cell(portrait, strategy, paper) for portrait in portraits]
        yield [f"`{scheme}`: {strategy}", f"{paper}%", *cells]
    for absent, paper in PAPER_SHARKS_WITHOUT.items():
        triangles = [each["complete"].without.get(absent) for each in analyses.values()]
        cells = [share_cell(each and each.selection, "shark", paper) for each in triangles]
        yield [f"shark, with no {absent}", f"{paper}%", *cells]


def conclusive_rows(analyses: Analyses) -> Iterator[list[str]]:
    for scheme in SCHEMES:
        verdicts = ("yes" if each[scheme].conclusive else "no" for each in analyses.values())
        yield [f"`{scheme}`", *verdicts]


def winrate_cells(analysis: Analysis) -> dict[str, str]:
    cells = {}
    for each in analysis.survey.winrates:
        rates = (each.same_window, each.previous_window)
        cells[each.strategy] = ", ".join(with_margin(one.bb_per_100, one.ci95) for one in rates)
    return cells


def winrate_rows(analyses: Analyses, logs: list[str]) -> Iterator[list[str]]:
    for scheme in SCHEMES:
        columns = [winrate_cells(analyses[log, LABELS[0]][scheme]) for log in logs]
        for strategy in columns[0]:
            yield [strategy, *(column[strategy] for column in columns)]


def used_row(log: str, analyses: Analyses) -> list[str]:
    both = [analyses[log, labels]["preflop"] for labels in LABELS]
    return [log, str(both[0].survey.sizes[0]), *(f"{each.hands_used:,}" for each in both)]


def zoom_row(labels: str) -> list[str]:
    analysis = arena.analyze(
        real_log("stars-zoom"), labels=labels, unknown="shrink", seats="all", bootstrap=DRAWS
    )
    return [
        labels,
        f"{analysis.hands_used:,}",
        f"{analysis.survey.shrunk_share:.0%}",
        analysis.findings[0],
    ]


def draw(analysis: Analysis) -> None:
    path = save_picture(arena.evolution_figures(analysis)["simplex"], "evolution-ipoker")
    Image.open(path).convert("RGB").quantize().save(path, optimize=True)  # a third of the size


def main(room: Path) -> None:
    arena.run("card-room", room)
    logs = {"iPoker": real_log("ipoker"), "NL50": real_log("stars-nl50"), "Room": room}
    analyses: Analyses = {}
    for log, labels in itertools.product(logs, LABELS):
        analyses[log, labels] = {
            scheme: arena.analyze(logs[log], scheme=scheme, labels=labels, bootstrap=DRAWS)
            for scheme in SCHEMES
        }
    draw(analyses["iPoker", LABELS[0]]["postflop"])
    columns = [f"{log}, {labels.removesuffix('-window')}" for log, labels in analyses]
    text = PAGE.format(
        draws=DRAWS,
        used=table(
            ["Log", "Seats", "Hands used, same", "Hands used, previous"],
            [used_row(log, analyses) for log in logs],
        ),
        attractors=table(["", "Paper", *columns], attractor_rows(analyses)),
        conclusive=table(["Conclusive", *columns], conclusive_rows(analyses)),
        winrates=table(["Strategy", *logs], winrate_rows(analyses, list(logs))),
        zoom_kept=arena.analyze(real_log("stars-zoom"), bootstrap=0).hands_used,
        zoom=table(
            ["Labels", "Hands used", "Seats shrunk", "First finding"],
            map(zoom_row, LABELS),
        ),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "room"))
