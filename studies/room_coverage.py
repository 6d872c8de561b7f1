"""How often a card room's intervals hold the winrates of its types and of its players."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.cardroom.contest import RoomPlan
from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena.log.batch import Batch
from arena.stats.intervals import winrate_of
from arena.stats.samples import sums_of
from arena_envs.engine.config import TableConfig
from studies.page import table, write_page

USUAL = {"rock": 0.2, "shark": 0.3, "fish": 0.3, "gambler": 0.2}
WILD = {"rock": 0.4, "shark": 0.4, "random": 0.2}
ROOMS = {"usual": (USUAL, False), "wild": (WILD, False), "wild, fast-fold": (WILD, True)}
PLAYERS, HANDS, LIVES = 40, 4000, 400
BANDS = {"30–299": (30, 300), "300–999": (300, 1000), "1,000 or more": (1000, np.inf)}

PAGE = """\
# How often a card room's intervals hold

One population of {players} plays {hands:,} hands at six seats, {lives} times over. The truth is the
mean of all those runs. Each cell is the percentage of [95%
intervals](../terms.md#samples-and-intervals) that hold it: for a whole type, as `arena run` gives
them, and for single players by their hands, as `arena players` does.

{coverages}

A tight player's results against `random` hang on rare all-ins, so their interval is too narrow.
"""


def by_player(batch: Batch, names: list[str]) -> list[NDArray[Any]]:
    """Each player's SUMS, in which a hand is a sample."""
    seated = np.array(batch.players)[batch["seat_player"]]
    won = batch["seat_net"] / batch["big_blind"][0]
    return [sums_of(won[seated == name]) for name in names]


def covered(sums: NDArray[Any]) -> NDArray[np.float64]:
    """By run and player or type: 100 or 0, or NaN where there is no interval."""
    truth = 100 * sums["won"].sum(axis=0) / sums["hands"].sum(axis=0)
    found = winrate_of(sums)
    return np.where(np.isnan(found.low), np.nan, 100 * (found.low <= truth) * (truth <= found.high))


def rows_of(shares: dict[str, float], fast_fold: bool) -> list[list[str]]:
    pool = Pool(players=PLAYERS, shares=shares, fast_fold=fast_fold)
    room = open_room(pool, TableConfig.checked({"seats": 6}), {}, HANDS, 0, Path())
    lives = [replace(room.units[0], seed=seed) for seed in range(LIVES)]
    plan = RoomPlan(replace(room, units=lives), list(shares))
    type_sums, player_sums = [], []
    for life in range(LIVES):
        batches: list[Batch] = []
        type_sums.append(plan.play(life, batches.append, lambda hands: None))
        (batch,) = batches
        player_sums.append(by_player(batch, room.players["player"].tolist()))
    types, players = covered(np.array(type_sums)), covered(np.array(player_sums))
    hands = np.array(player_sums)["hands"]
    rows = []
    for number, agent in enumerate(shares):
        own = (room.players["agent"] == agent).to_numpy()
        bands = [players[own & (least <= hands) & (hands < end)] for least, end in BANDS.values()]
        rows.append(
            [f"`{agent}`", *(f"{np.nanmean(each):.0f}" for each in (types[:, number], *bands))]
        )
    return rows


def main() -> None:
    rows = [[name, *row] for name, room in ROOMS.items() for row in rows_of(*room)]
    coverages = table(["Room", "Type", "Whole type", *BANDS], rows)
    write_page(
        __file__, PAGE.format(players=PLAYERS, hands=HANDS, lives=LIVES, coverages=coverages)
    )


if __name__ == "__main__":
    main()
