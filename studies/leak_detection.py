"""How often a leak in one starting hand is found, and how often a sound player is accused."""

import numpy as np
import pandas as pd

from arena.util.arrays import Floats
from arena.winrate.lasso import predicted_winrates
from arena.winrate.leaks import starting_hand_table
from arena.winrate.starting_hands import HIDDEN
from arena.winrate.sums import GROUPS
from arena_envs.cards.notation import STARTING_HANDS
from studies.page import table, write_page
from studies.winrate_replications import FIELD, SIX_MAX, experiment, played

LEAK = 1.5  # big blinds each time that the hand is dealt
LEAKY_HAND = STARTING_HANDS.index("AJo")
SIZES, TRIALS = (30_000, 100_000, 300_000, 1_000_000), 100
LONG_RUN = 5_000_000

PAGE = """\
# How many hands it takes to find a leak

The player is `shark` at six seats, with rake and stacks of 30 big blinds, where a deal of AJo has a
standard deviation of {swing:.1f} bb. For each size, {trials} players are drawn hand by hand from a
run of {long_run:,}. Each is [tested](../winrate.md#starting-hands-and-leaks) as it is, and again
with {leak} bb taken from every AJo.

{rates}

A player whose results swing more needs more hands. "Denoising poker's variance"
(Multipotentialmike, 2022) names two leaks, of 1.13 and 1.73 bb in 150,000 hands. This test would
usually not tell leaks of that size from luck.
"""


def leaks_of(won: Floats, dealt: Floats) -> pd.Series:
    predicted = predicted_winrates(won.sum(axis=0), dealt.sum(axis=0))
    return starting_hand_table(won, dealt, predicted)["leak"]


def main() -> None:
    short_stacks = experiment("shark", FIELD, LONG_RUN, table=SIX_MAX | {"stack": 60})
    parts = [(rows["hand"].copy(), rows["equity"].copy()) for rows in played(short_stacks, False)]
    hands, equity = map(np.concatenate, zip(*parts, strict=True))
    rng = np.random.default_rng(1)
    rows = []
    for size in SIZES:
        accused = found = 0
        for _ in range(TRIALS):
            drawn = rng.integers(len(hands), size=size)
            cells = np.arange(size) % GROUPS * HIDDEN + hands[drawn]
            won, dealt = (
                np.bincount(cells, weights, GROUPS * HIDDEN).reshape(GROUPS, HIDDEN)
                for weights in (equity[drawn], np.ones(size))
            )
            accused += leaks_of(won, dealt).any()
            won[:, LEAKY_HAND] -= LEAK * dealt[:, LEAKY_HAND]
            found += leaks_of(won, dealt)[LEAKY_HAND]
        rows.append([f"{size:,}", f"{accused / TRIALS:.0%}", f"{found / TRIALS:.0%}"])
    text = PAGE.format(
        swing=equity[hands == LEAKY_HAND].std(),
        trials=TRIALS,
        long_run=LONG_RUN,
        leak=LEAK,
        rates=table(["Hands", "Sound players accused", "Leak found"], rows),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
