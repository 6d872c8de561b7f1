"""A pool fitted to half of a real log's players, set against the other half."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.stats import ks_2samp

from arena.cardroom.fit import real_players
from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena.log.batch import Batch
from arena.log.reader import open_log
from arena.log.schema import ANONYMOUS
from arena.plots.figures import styled
from arena.stats.basics import aggression_factor, basics_of
from arena_envs.engine.codes import FOLD
from arena_envs.engine.config import Rake, TableConfig
from studies.logs import real_log
from studies.page import save_picture, table, write_page

TABLE = TableConfig(seats=6, blinds=(25, 50), stack=5000, rake=Rake(rate=0.05, cap=150))
PLAYERS, HANDS, MIN_HANDS = 2000, 1_000_000, 200
SPLITS, NEAR = 10, 0.1
FITTED = ["VPIP", "PFR", "AGR"]
POT = "Pot in big blinds"
RANGES = {
    "VPIP": (0, 0.8),
    "PFR": (0, 0.45),
    "AGR": (0, 7),
    "Flops seen": (0, 0.8),
    "Showdowns per flop seen": (0, 0.7),
}
PAIRS = ["Synthetic against held out", "Fitted against held out", "Synthetic against fitted"]

PAGE = """\
# How like a real field a fitted pool is

In one player's [iPoker hands](real-hands.md), mostly at six-seat tables, {real_players} players
have {min_hands} hands or more. A [pool](../experiments.md#fitting-a-pool-to-a-real-log) of
{players:,} is fitted to a random half of them and plays {hands:,} hands. Its players with as many
hands are compared with the other half.

![Real and synthetic distributions](../images/card-room.png)

The last bar of a panel includes everything beyond it.

Kolmogorov–Smirnov distances, as the median and range over {splits} splits. Only the first three
figures are fitted. The second row is the yardstick: how far two real halves are from each other.

{distances}

The first split, with quartiles where there are three figures. The first five rows are over players,
and the rest over all hands. The style agent's caution in big pots was set with these hands in view,
so the pot rows are no test of it.

{first_split}

Synthetic pots are larger, and a synthetic player who sees a flop reaches a showdown less often.
Synthetic tables are also fuller. A real player's figures include short-handed play, and the fit has
their copy show the same figures at a nearly full table.
"""


def describe(batches: Iterable[Batch]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each player with enough hands, and a row for each hand."""
    counts, hands = [], []
    for batch in batches:
        basics, first = basics_of(batch), batch.seat_offsets[:-1]
        actor = np.repeat(first, np.diff(batch.action_offsets)) + batch["action_seat"]
        size = len(basics.bets)
        stayed = np.bincount(actor, batch["action_kind"] == FOLD, size) == 0
        contested = np.add.reduceat(stayed.astype(int), first) > 1
        seats = pd.DataFrame(basics._asdict()).astype(int).assign(hands=1)
        seats["showdowns"] = stayed & np.repeat(contested, batch.seats)
        named = batch["seat_player"] != ANONYMOUS
        names = np.array(batch.players, object)[batch["seat_player"][named]]
        counts.append(seats[named].groupby(names).sum())
        stakes = np.zeros((len(batch), 10))
        hand_of = np.repeat(np.arange(len(batch)), batch.seats)
        stakes[hand_of, np.arange(size) - first[hand_of]] = np.bincount(
            actor, batch["action_amount"], size
        )
        stakes.sort()
        called = stakes.sum(1) - (stakes[:, -1] - stakes[:, -2])
        flop = np.add.reduceat(basics.saw_flop.astype(int), first) > 0
        columns = {POT: called / batch["big_blind"], "flop": flop, "showdown": contested}
        hands.append(pd.DataFrame(columns | {"seats": batch.seats}))
    total = pd.concat(counts).groupby(level=0).sum().query(f"hands >= {MIN_HANDS}")
    figures = [
        total.voluntary / total.hands,
        total.raised / total.hands,
        aggression_factor(total.bets, total.calls),
        total.saw_flop / total.hands,
        total.showdowns / total.saw_flop,
    ]
    return pd.DataFrame(dict(zip(RANGES, figures, strict=True))), pd.concat(hands)


@styled
def side_by_side(sides: dict[str, tuple[pd.DataFrame, pd.DataFrame]]) -> Figure:
    figure = Figure(figsize=(9, 4.8))
    panels = figure.subplots(2, 3).ravel()
    for label, (players, hands) in sides.items():
        shown = [(players[name], np.linspace(*ends, 25)) for name, ends in RANGES.items()]
        shown.append((hands[POT], np.geomspace(1, 400, 16)))
        for panel, (values, bins) in zip(panels, shown, strict=True):
            weights = np.full(len(values), 1 / len(values))
            panel.hist(
                values.clip(bins[0], bins[-1]), bins, weights=weights, alpha=0.5, label=label
            )
            panel.set_xlabel(str(values.name))
    for panel in panels:
        panel.set_ylabel("share of hands" if panel is panels[-1] else "share of players")
    panels[-1].set_xscale("log")
    panels[-1].set_xticks([1, 10, 100], ["1", "10", "100"])
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def summary(players: pd.DataFrame, hands: pd.DataFrame) -> dict[str, str]:
    def quartiles(values: "pd.Series[float]", digits: int) -> str:
        return " / ".join(f"{each:.{digits}f}" for each in values.quantile([0.25, 0.5, 0.75]))

    return {name: quartiles(players[name], 2) for name in RANGES} | {
        POT: quartiles(hands[POT], 1),
        "Mean pot": f"{hands[POT].mean():.1f}",
        "Pots above 100 big blinds": f"{(hands[POT] > 100).mean():.1%}",
        "Hands with a flop": f"{hands.flop.mean():.0%}",
        "Hands with a showdown": f"{hands.showdown.mean():.0%}",
        "Players dealt in": f"{hands.seats.mean():.1f}",
    }


def distances(ours: pd.DataFrame, theirs: pd.DataFrame) -> NDArray[np.float64]:
    return np.array([ks_2samp(ours[name], theirs[name]).statistic for name in RANGES])


def distance_rows(found: list[list[NDArray[np.float64]]]) -> Iterator[list[str]]:
    for title, each in zip(PAIRS, np.swapaxes(found, 0, 1), strict=True):
        cells = [f"{np.median(one):.3f} ({one.min():.2f}–{one.max():.2f})" for one in each.T]
        passes = (each[:, : len(FITTED)] <= NEAR).all(axis=1).sum()
        yield [title, *cells, f"{passes} of {SPLITS}"]


def main() -> None:
    log = real_log("ipoker")
    pool = Pool(players=PLAYERS, like=log, min_hands=MIN_HANDS, hold_out=0.5)
    everyone, real_hands = describe(open_log(log).batches())
    found = []
    for seed in range(SPLITS):
        fitted, held_out = (everyone.loc[half.names] for half in real_players(pool, seed))
        room = open_room(pool, TABLE, {}, HANDS, seed, Path())
        made, made_hands = describe(batch for unit in room.units for batch in unit.batches())
        pairs = (made, held_out), (fitted, held_out), (made, fitted)
        found.append([distances(*pair) for pair in pairs])
        if seed == 0:
            sides = {"real, held out": (held_out, real_hands), "synthetic": (made, made_hands)}
            save_picture(side_by_side(sides), "card-room")
            real, synthetic = (summary(*side) for side in sides.values())
    text = PAGE.format(
        real_players=len(everyone),
        min_hands=MIN_HANDS,
        players=PLAYERS,
        hands=HANDS,
        splits=SPLITS,
        distances=table(["", *RANGES, f"First three all ≤ {NEAR}"], distance_rows(found)),
        first_split=table(
            ["", "iPoker", "Synthetic"], [[name, real[name], synthetic[name]] for name in real]
        ),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
