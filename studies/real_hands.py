"""Importing real hands, and checking each player's totals against a separate count."""

import tempfile
from pathlib import Path

import pandas as pd

import arena
from benchmarks.harness import SHARED
from studies.logs import real_files
from studies.page import table, write_page

SETS = {
    "pluribus": "Pluribus (PHH)",
    "stars-nl50": "PokerStars NL50, observed",
    "stars-zoom": "PokerStars Zoom",
    "ipoker": "iPoker",
    "gg": "GGPoker",
    "ignition": "Bovada (Ignition)",
}

PAGE = """\
# Importing real hands

Each set is [imported](../importing.md), which replays every hand through the engine. For three
sets, a separate script has counted each named player's hands and winnings from the same files. A
player agrees if both match, to the cent.

{sets}

The sets are other people's, and do not come with the project. They are from the GitHub repositories
wjsutton/phh-dataset (Pluribus), santiweight/poker-handhistory (PokerStars, Bovada),
XyxyFD/PokerAnalysisTool (iPoker) and lukefish591/cardsharpner (GGPoker).
"""


def players_who_agree(name: str, log: Path) -> str:
    file = SHARED / "data" / "expected" / f"{name}.csv"
    if not file.exists():
        return "not counted"
    expected = pd.read_csv(file, dtype={"player": str}, keep_default_na=False).set_index("player")
    ours = arena.players(log).set_index("player").reindex(expected.index)
    same_hands = ours["hands"] == expected["hands"]
    same_net = (100 * ours["net"]).round() == expected["net_cents"]
    return f"{(same_hands & same_net).sum():,} of {len(expected):,}"


def row(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        result = arena.import_hands(real_files(name), log)
        counts = (result.imported, result.duplicates, len(result.skipped))
        return [SETS[name], *(f"{count:,}" for count in counts), players_who_agree(name, log)]


if __name__ == "__main__":
    header = ["Set", "Imported", "Duplicates", "Skipped", "Players who agree"]
    write_page(__file__, PAGE.format(sets=table(header, map(row, SETS))))
