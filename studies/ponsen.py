"""Ponsen et al.'s three schemes on other hands: the figures of docs/evolution.md.

    python studies/ponsen.py LOGS

LOGS holds the logs `ipoker`, `stars-nl50` and `stars-zoom` from `arena import`, and `card-room`
from `arena run experiments/card-room.yaml`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from arena.evolution.analysis import Analysis, analyze
from arena.evolution.findings import percent, shares_in_words
from arena.evolution.portrait import Portrait
from arena.evolution.winrates import LABELS, StrategyWinrate
from arena.plots.evolution import evolution_figures
from arena.plots.figures import save

IMAGES = Path(__file__).parents[1] / "docs" / "images"
LOGS = ("ipoker", "stars-nl50", "card-room")
SCHEMES = ("postflop", "preflop", "complete")


def attractors(portrait: Portrait | None) -> str:
    if portrait is None:
        return "too little data"
    found = [
        f"{', '.join(shares_in_words(portrait, point))}; "
        f"basin {percent(point.basin or 0, point.basin_ci95)}; in {point.exists:.0%} of draws"
        for point in portrait.attractors
    ]
    if portrait.unsettled >= 0.005:
        found.append(f"{portrait.unsettled:.0%} never settle")
    return " | ".join(found)


def winrate(found: StrategyWinrate) -> str:
    if found.ci95 is None:
        return "-"
    return f"{found.bb_per_100:+.0f} ± {(found.ci95[1] - found.ci95[0]) / 2:.0f}"


def lines(analysis: Analysis) -> Iterator[str]:
    yield from analysis.notes + analysis.warnings
    if analysis.too_little_data:
        yield analysis.too_little_data
    yield f"selection: {attractors(analysis.selection)}"
    yield f"selection-mutation: {attractors(analysis.selection_mutation)}"
    for name, triangle in analysis.without.items():
        if name != "shark":
            yield f"selection without {name}: {attractors(triangle.selection)}"
    for each in analysis.survey.winrates if analysis.survey else ():
        yield f"{each.strategy}: {winrate(each.same_window)} | {winrate(each.previous_window)}"


def draw(analysis: Analysis) -> None:
    (path,) = save(evolution_figures(analysis)["simplex"], IMAGES, "evolution-ipoker")
    Image.open(path).convert("RGB").quantize().save(path, optimize=True)  # a third of the size


def main(folder: Path) -> None:
    for log in LOGS:
        for scheme in SCHEMES:
            for labels in LABELS:
                analysis = analyze(folder / log, scheme=scheme, labels=labels)
                print(f"\n## {log}, {scheme}, {labels}", *lines(analysis), sep="\n", flush=True)
                if (log, scheme, labels) == ("ipoker", "postflop", "same-window"):
                    draw(analysis)
    for labels in LABELS:
        analysis = analyze(folder / "stars-zoom", labels=labels, unknown="shrink", seats="all")
        print(f"\n## stars-zoom, preflop, {labels}", *lines(analysis), sep="\n", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
