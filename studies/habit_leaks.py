"""How often a sound player is told of a leak in their habits, and a loose, passive one is."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import arena
from arena.log.manifest import ROOM_PLAYERS_FILE
from arena.log.reader import open_log
from arena.winrate.census import take_census
from arena.winrate.habits import compare_habits, count_habits
from arena.winrate.regulars import find_regulars
from studies.logs import real_log
from studies.page import table, write_page

ROOM = {
    "seed": 1,
    "hands": 300_000,
    "table": {"seats": 6, "blinds": [25, 50], "stack": 5000, "rake": {"rate": 0.05, "cap": 200}},
    "agents": {"loose": {"type": "fish", "vpip": 0.65, "pfr": 0.1}},
    "matchups": {
        "pool": {
            "players": 600,
            "shares": {"shark": 0.35, "rock": 0.2, "fish": 0.25, "gambler": 0.1, "loose": 0.1},
        }
    },
}
FEWEST_HANDS = 500
REAL = {"stars-nl50": "PokerStars", "ipoker": "iPoker", "pluribus": "Pluribus"}

PAGE = """\
# Leaks in habits: found and false

Each player is [set against the winning regulars](../winrate.md#habits) other than themselves.

The card room has {hands:,} hands. Its sharks differ from one another, and count as sound. The
planted players enter about 65% of pots and raise about 10%. All have {fewest} hands or more. In the
real logs nobody knows who is sound, so the winning regulars stand in, and some of what they are
told may be true.

{rates}
"""


def leaks_of_each(folder: Path, names: list[str] | None = None) -> list[dict[str, str]]:
    """Of these players, or else of the winning regulars."""
    log = open_log(folder)
    busiest = log.player_id(arena.players(log)["player"][0])
    regulars = find_regulars(log, busiest, take_census(log, busiest).hands_by_seats)
    sums = count_habits(log, np.arange(len(log.players)), regulars.size)
    found = []
    for player in regulars.winners if names is None else map(log.player_id, names):
        if sums["hands"][player].max() >= FEWEST_HANDS:
            others = regulars.winners[regulars.winners != player]
            habits = compare_habits(sums[player], sums[others]).query("leak != ''")
            found.append(dict(zip(habits["statistic"], habits["leak"], strict=True)))
    return found


def row(who: str, leaks: list[dict[str, str]]) -> list[object]:
    both = sum((each.get("vpip"), each.get("raise_share")) == ("high", "low") for each in leaks)
    return [who, len(leaks), sum(map(bool, leaks)), both]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        room = Path(folder)
        arena.run(ROOM, room, workers=1)
        truth = pd.read_csv(room / ROOM_PLAYERS_FILE)
        truth = truth[truth["player"].isin(open_log(room).players)]
        for kind, who in (("loose", "Planted"), ("shark", "Sharks")):
            rows.append(
                row(who, leaks_of_each(room, list(truth["player"][truth["agent"] == kind])))
            )
    for name, site in REAL.items():
        rows.append(row(f"{site}, winning regulars", leaks_of_each(real_log(name))))
    header = ["Who", "Players", "Told of any leak", "Told: too many hands, and too few raises"]
    rates = table(header, rows)
    write_page(__file__, PAGE.format(hands=ROOM["hands"], fewest=FEWEST_HANDS, rates=rates))


if __name__ == "__main__":
    main()
