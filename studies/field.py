"""The figures in docs/field.md and docs/players.md.

python studies/field.py rooms        clusters against true types, and reads against the long run
python studies/field.py shapes       how often a field without groups is said to have them
python studies/field.py real LOG     reads, hands needed and winrate intervals on real hands
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import arena
from arena.field import clusters
from arena.field.analysis import study_field
from arena.field.census import NAMES, take_census
from arena.field.quick_read import Reader
from arena.field.read_check import HEADLINE
from arena.log.reader import open_log
from arena.plots.figures import save
from arena.plots.style_map import style_map
from arena.stats.intervals import winrate_of
from arena.stats.samples import sums_of
from arena.stats.shrinkage import field_shrinkage

FOUR = {"rock": 0.2, "shark": 0.3, "fish": 0.3, "gambler": 0.2}
ROOMS = {
    "four styles": (6, {"shares": FOUR}),
    "nine seats": (9, {"shares": FOUR}),
    "few gamblers": (6, {"shares": {"rock": 0.1, "shark": 0.25, "fish": 0.6, "gambler": 0.05}}),
    "sharks and fish": (6, {"shares": {"shark": 0.2, "fish": 0.8}}),
    "mixture agents": (6, {"shares": {"aggressive": 0.3, "optimistic": 0.3, "conservative": 0.4}}),
    "spread 1.5": (6, {"shares": FOUR, "spread": 1.5}),
    "spread 2": (6, {"shares": FOUR, "spread": 2}),
    "sharks only": (6, {"shares": {"shark": 1}}),
}


def rooms() -> None:
    for name, (seats, pool) in ROOMS.items():
        for seed in (1, 2, 3):
            with tempfile.TemporaryDirectory() as scratch:
                experiment = {
                    "table": {"seats": seats},
                    "agents": list(pool["shares"]),
                    "matchups": {"pool": {"players": 400, **pool}},
                }
                folder = Path(scratch) / "room"
                arena.run(experiment, out=folder, hands=100_000, seed=seed, workers=1)
                truth = pd.read_csv(folder / "players.csv", index_col="player")["type"]
                log = open_log(folder)
                census = take_census(log, np.random.default_rng(0))
            settled = census.hands >= 500
            rates = field_shrinkage(census.done, census.chances).rates(census.done, census.chances)
            found = clusters.find_groups(clusters.style_points(rates[settled]))
            types = truth[[log.players[i] for i in census.ids[settled]]]
            print(
                f"{name}, seed {seed}: {settled.sum()} players, {len(found.centres)} clusters on "
                f"{len(set(found.islands))} islands, "
                f"adjusted Rand index {adjusted_rand_score(types, found.labels):.3f}"
            )


def shapes(repeats: int = 50) -> None:
    rng = np.random.default_rng(0)
    draws = {"bell": rng.normal, "flat": rng.uniform, "skewed": rng.exponential}
    widths = np.geomspace(0.1, 0.01, len(clusters.STYLE))
    for name, draw in draws.items():
        for players in (30, 100, 500):
            fields = (draw(size=(players, len(widths))) * widths for _ in range(repeats))
            split = sum(len(set(clusters.find_groups(points).islands)) > 1 for points in fields)
            print(f"{name}, {players} players: groups claimed in {split} of {repeats}")


def real(folder: str) -> None:
    found, log = study_field(folder), open_log(folder)
    print(*found.findings, found.read_check, sep="\n")
    print(found.statistics.loc[HEADLINE, "hands_needed":])
    save(style_map(found), Path("docs/images"), "style-map")

    hands = found.players["hands"].to_numpy()
    seen = [
        (found.opportunities[name][(hands >= 0.8 * needed) & (hands <= 1.25 * needed)] > 0)
        for name, needed in found.statistics["hands_needed"].items()
        if needed > 1
    ]
    print(f"seen by players with about the hands needed: {pd.concat(seen).mean():.1%}")

    # For players with 2,000 hands, the later ones give the long run with little noise.
    census = take_census(log, np.random.default_rng(0))
    long = census.hands[census.followed] >= 2000
    reader, scored = Reader(census, np.flatnonzero(~long), HEADLINE), pd.Index(NAMES).isin(HEADLINE)
    done, chances = census.early_done[long, 3], census.early_chances[long, 3]
    rows = census.followed[long]
    later = (census.done[rows] - done) / np.maximum(census.chances[rows] - chances, 1)
    low, high = reader.shrinkage.interval(reader.predict(done, chances), chances)
    inside = ((low <= later) & (later <= high))[:, scored]
    print(f"30-hand intervals hold the long run of {long.sum()} regulars: {inside.mean():.1%}")

    owner, results = log.player_id(), []
    for batch in log.batches(["seat_player", "seat_net", "big_blind"]):
        won = batch["seat_net"] / np.repeat(batch["big_blind"], batch.seats)
        results.append(won[batch["seat_player"] == owner])
    won, rng = np.concatenate(results), np.random.default_rng(0)
    for size in (10, 30, 100, 300, 1000, 10_000):
        rates = winrate_of(np.array([sums_of(rng.choice(won, size)) for _ in range(4000)]))
        covered = (rates.low <= 100 * won.mean()) & (100 * won.mean() <= rates.high)
        print(f"winrate intervals from {size} of the owner's hands cover {covered.mean():.1%}")


if __name__ == "__main__":
    {"rooms": rooms, "shapes": shapes, "real": real}[sys.argv[1]](*sys.argv[2:])
