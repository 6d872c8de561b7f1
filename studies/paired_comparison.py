"""How many hands `arena compare` saves, and whether its intervals and `--until` keep their word."""

import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

import arena
from arena.comparing.differences import Differences, MeanDifference, difference_of
from arena.log.reader import open_log
from arena.stats.intervals import winrate_of
from arena.stats.samples import sums_of
from studies import changed_shark
from studies.page import table, write_page

CHANGES = {
    "Limps in where it folded": changed_shark.LOOSER,
    "Bets a big blind more": changed_shark.LARGER_RAISES,
    "Bluffs the river": changed_shark.RIVER_BLUFFS,
    "Calls down where it folded": changed_shark.CALLS_DOWN,
    "Goes all-in where it raised": changed_shark.SHOVES,
}
OPPONENTS = ("fish", "aggressive")
TOUCHED = 1 / 20
STACK = 100  # big blinds
HANDS = 30_000
LONG_RUN = 300_000
DIFFERING = (40, 100, 400, 1500)
DRAWS = 2000
UNTIL_HANDS = 1000
UNTIL_RUNS = 200
UNTIL_TRUTH = 2_000_000
UNTIL_CASES = (
    ("Limps in where it folded", "aggressive", 5),
    ("Bluffs the river", "fish", 6),
    ("Goes all-in where it raised", "fish", 10),
)

PAGE = """\
# What a paired comparison saves

`shark` is [changed](../../studies/changed_shark.py) in a share of its hands, so that about one
result in twenty differs where the change comes up that often. It is then
[compared](../judging.md#is-the-new-version-better) with `shark`.

## Fewer hands

*Saving* is how many times more hands two separate plain runs need for the same standard error,
measured at {hands:,} hands.

{savings}

The saving is least where the change itself builds large pots. Their luck belongs to one version
only, so pairing cannot cancel it.

## Coverage where few hands differ

Each cell is the percentage of {draws:,} comparisons whose interval missed the truth on its worse
side, by the number of hands that differed. It is the most often that `--require` can err, and
should be 2.5. In brackets is the same for Student's interval without the extra stack. The
truth is the mean of {long_run:,} hands, from which the comparisons are drawn.

{misses}

## `--until`

Percentages of {until_runs} runs that start from {until_hands:,} hands, so good to about ±3. The
truth is from {until_truth:,} hands.

{stops}
"""


def version(change: int, share: float = 1.0) -> dict[str, Any]:
    return {"type": "studies.changed_shark:shark", "change": change, "share": share}


def touching_one_in_twenty(change: int, opponent: str) -> dict[str, Any]:
    always = arena.compare(version(change), "shark", opponent, seed=1, workers=1)
    return version(change, min(1, TOUCHED * always.hands / always.differing))


def saving(new: dict[str, Any], opponent: str) -> list[str]:
    paired = arena.compare(new, "shark", opponent, hands=HANDS, workers=1)
    variance = 0.0
    for seed, agent in enumerate([new, "shark"]):
        experiment = {"agents": {"version": agent, "opponent": opponent}, "hands": HANDS}
        variance += arena.run(experiment, seed=seed, workers=1).rows["results"][0]["se"] ** 2
    return [f"{paired.differing / HANDS:.1%}", f"{variance / paired.se**2:.1f}×"]


def won_by_hand(agent: Any, opponent: str) -> NDArray[np.float64]:
    """In true big blinds. Paying all-ins at equity, as `compare` does, makes the tails lighter."""
    experiment = {"agents": {"version": agent, "opponent": opponent}, "hands": LONG_RUN}
    with tempfile.TemporaryDirectory() as folder:
        arena.run(experiment, folder, workers=1)
        log = open_log(folder)
        won = [
            batch["seat_net"][batch["seat_player"] == log.player_id("version")]
            / batch["big_blind"][0]
            for batch in log.batches(["seat_player", "seat_net", "big_blind"])
        ]
    return np.concatenate(won)


def misses(by_hand: NDArray[np.float64], differing: int, rng: np.random.Generator) -> str:
    changed = by_hand[by_hand != 0]
    hands = round(differing * len(by_hand) / len(changed))
    truth = 100 * changed.mean() * differing / hands
    sides = np.zeros((2, 2))
    for draw in rng.choice(changed, (DRAWS, differing)):
        drawn = np.pad(draw, (0, hands - differing))
        differences = Differences(learning=False)
        differences.add(difference_of(0, drawn))
        rates = [MeanDifference([differences], STACK).winrate(), winrate_of(sums_of(drawn))]
        sides += [[rate.low > truth, rate.high < truth] for rate in rates]
    ours, students = 100 * sides.max(axis=1) / DRAWS
    return f"{ours:.1f} ({students:.1f})"


def stopping(name: str, opponent: str, width: float) -> list[str]:
    agents = (touching_one_in_twenty(CHANGES[name], opponent), "shark", opponent)
    long_run = arena.compare(*agents, hands=UNTIL_TRUTH, seed=UNTIL_RUNS, workers=1)
    runs = [
        arena.compare(*agents, hands=UNTIL_HANDS, until=width, seed=seed, workers=1)
        for seed in range(UNTIL_RUNS)
    ]
    too_high = np.mean([run.low > long_run.difference for run in runs])
    too_low = np.mean([run.high < long_run.difference for run in runs])
    shares = [f"{100 * share:.1f}" for share in (1 - too_high - too_low, too_high, too_low)]
    hands = np.median([run.hands for run in runs])
    return [name, f"`{opponent}`", f"±{width}", f"{hands:,.0f}", *shares]


def main() -> None:
    rng = np.random.default_rng(0)
    savings = []
    missed = []
    for opponent in OPPONENTS:
        old = won_by_hand("shark", opponent)
        for name, change in CHANGES.items():
            new = touching_one_in_twenty(change, opponent)
            savings.append([name, f"`{opponent}`", *saving(new, opponent)])
            by_hand = won_by_hand(new, opponent) - old
            cells = [misses(by_hand, differing, rng) for differing in DIFFERING]
            missed.append([name, f"`{opponent}`", *cells])
    stop_header = ["Change", "Against", "Width", "Median hands", "Held", "Too high", "Too low"]
    text = PAGE.format(
        hands=HANDS,
        savings=table(["Change", "Against", "Hands that differ", "Saving"], savings),
        draws=DRAWS,
        long_run=LONG_RUN,
        misses=table(["Change", "Against", *(f"{each:,}" for each in DIFFERING)], missed),
        until_runs=UNTIL_RUNS,
        until_hands=UNTIL_HANDS,
        until_truth=UNTIL_TRUTH,
        stops=table(stop_header, (stopping(*case) for case in UNTIL_CASES)),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
