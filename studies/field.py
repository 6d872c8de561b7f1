"""How well `arena field` finds groups and reads players, on card rooms and on real hands."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import arena
from arena.field import clusters
from arena.field.census import BLOCK_HANDS, NAMES, take_census
from arena.field.quick_read import Reader
from arena.field.read_check import FIRST_HANDS, HEADLINE
from arena.field.result import Field
from arena.log.manifest import ROOM_PLAYERS_FILE
from arena.log.reader import open_log
from arena.stats.shrinkage import field_shrinkage
from studies.logs import real_log
from studies.page import save_picture, table, write_page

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
SEEDS = (1, 2, 3)
PLAYERS, HANDS, SETTLED_HANDS = 400, 100_000, 500
FIELD_SIZES, REPEATS = (30, 100, 500), 50
LONG_RUN = 2000

PAGE = """\
# Clusters and reads of a field

The methods are those of [`arena field`](../players.md#the-field).

## Clusters against true types

The adjusted Rand index, where 1 is perfect, for players with {settled} hands in card rooms of
{players} players and {hands:,} hands. In brackets is the number of groups that stand apart. Types
that overlap get merged. A room of one type should have one group, and its index means nothing.

{rooms}

Of {shapeless} bell-shaped, flat or skewed fields with no groups, of {fewest} to {most} players,
{claimed} were said to have some.

## Real hands

The structure of the [iPoker](real-hands.md) field is `{structure}`.

![The styles of an iPoker field](../images/style-map.png)

The quick read is tested on {followed} players, whose first 30 hands predict the rest.

{reads}

For each rate, the read's squared error over that of tuned shrinkage, and the hands needed for a 95%
chance of one opportunity. Of the players with about the hands needed for a statistic, {seen:.1%}
had shown it.

{rates}
"""


def room_cell(seats: int, pool: dict[str, object], seed: int) -> str:
    experiment = {
        "table": {"seats": seats},
        "agents": list(pool["shares"]),
        "matchups": {"pool": {"players": PLAYERS, **pool}},
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "room"
        arena.run(experiment, out=folder, hands=HANDS, seed=seed, workers=1)
        truth = pd.read_csv(folder / ROOM_PLAYERS_FILE, index_col="player")["type"]
        log = open_log(folder)
        census = take_census(log, np.random.default_rng(0))
    settled = census.hands >= SETTLED_HANDS
    rates = field_shrinkage(census.done, census.opportunities).rates(
        census.done, census.opportunities
    )
    found = clusters.find_groups(clusters.style_points(rates[settled]))
    types = truth[[log.players[i] for i in census.ids[settled]]]
    return f"{adjusted_rand_score(types, found.labels):.2f} ({len(set(found.islands))})"


def groups_claimed() -> Iterator[bool]:
    """For each of many fields that have no groups, whether it is said to have some."""
    rng = np.random.default_rng(0)
    widths = np.geomspace(0.1, 0.01, len(clusters.STYLE))
    for draw in (rng.normal, rng.uniform, rng.exponential):
        for players in np.repeat(FIELD_SIZES, REPEATS):
            points = draw(size=(players, len(widths))) * widths
            yield len(set(clusters.find_groups(points).islands)) > 1


def seen_when_due(field: Field) -> float:
    hands = field.players["hands"].to_numpy()
    seen = [
        (field.opportunities[name][(hands >= 0.8 * needed) & (hands <= 1.25 * needed)] > 0)
        for name, needed in field.statistics["hands_needed"].items()
        if needed > 1
    ]
    return float(pd.concat(seen).mean())


def long_run_row(log: Path) -> list[str]:
    """A regular's later hands give the long run with little noise."""
    census = take_census(open_log(log), np.random.default_rng(0))
    long = census.hands[census.followed] >= LONG_RUN
    reader = Reader(census, np.flatnonzero(~long), HEADLINE)
    blocks = FIRST_HANDS // BLOCK_HANDS
    done, opportunities = census.early_done[long, blocks], census.early_opportunities[long, blocks]
    rows = census.followed[long]
    later = (census.done[rows] - done) / np.maximum(census.opportunities[rows] - opportunities, 1)
    low, high = reader.shrinkage.interval(reader.predict(done, opportunities), opportunities)
    inside = ((low <= later) & (later <= high))[:, pd.Index(NAMES).isin(HEADLINE)]
    return [
        f"95% intervals that held the later rate, for {long.sum()} players with {LONG_RUN:,} hands",
        f"{inside.mean():.1%}",
    ]


def rate_rows(field: Field) -> Iterator[list[str]]:
    for name, ratio in field.read_check.statistics["ratio"].sort_values().items():
        needed = field.statistics.loc[name, "hands_needed"]
        yield [f"`{name}`", f"{ratio:.2f}", "" if pd.isna(needed) else f"{needed:,.0f}"]


def main() -> None:
    log = real_log("ipoker")
    field = arena.study_field(log)
    save_picture(arena.style_map(field), "style-map")
    check = field.read_check
    low, high = check.ci95
    reads = [
        ["Shrinkage's squared error over the raw rate's", f"{check.shrinkage_over_raw:.2f}"],
        ["The read's over shrinkage's", f"{check.ratio:.3f} ({low:.2f} to {high:.2f})"],
        long_run_row(log),
    ]
    rates = table(["Rate", "Error over shrinkage's", "Hands needed"], rate_rows(field))
    rooms = [
        [name, *(room_cell(seats, pool, seed) for seed in SEEDS)]
        for name, (seats, pool) in ROOMS.items()
    ]
    claimed = list(groups_claimed())
    text = PAGE.format(
        settled=SETTLED_HANDS,
        players=PLAYERS,
        hands=HANDS,
        rooms=table(["Room", *(f"Seed {seed}" for seed in SEEDS)], rooms),
        shapeless=len(claimed),
        fewest=min(FIELD_SIZES),
        most=max(FIELD_SIZES),
        claimed=sum(claimed),
        structure=field.structure,
        followed=check.players,
        reads=table([f"Mean over {len(HEADLINE)} rates", ""], reads),
        seen=seen_when_due(field),
        rates=rates,
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
