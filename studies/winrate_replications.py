"""Each winrate estimator's bias, spread and coverage."""

import tempfile
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from statsmodels.robust.robust_linear_model import RLM

import arena
from arena.log.reader import open_log
from arena.stats.intervals import Z_95
from arena.winrate.blocks import Calendar
from arena.winrate.estimates import estimates_of
from arena.winrate.flops import STRATA
from arena.winrate.lasso import predicted_winrates
from arena.winrate.results import results_of
from arena.winrate.starting_hands import DEALT, FLOP_COUNTS, HIDDEN
from arena.winrate.sums import EQUITY, ONE, winnings_of
from studies.page import table, write_page

Rows = NDArray[Any]

REPLICATIONS = 150
FORMULA_COLUMN = "six-max 10,000"
# Standard deviations for 100 hands, in big blinds, from "Denoising poker's variance".
PUBLISHED = {"raw": 97.2, "ols_raw": 0.00072, "hios_start_raw": 7.19, "hios_flop_raw": 2.59}

PAGE = """\
# What each winrate estimator is worth

The best of the [estimators](../winrate.md) has {best_low:.2f} to {best_high:.2f} of the raw mean's
spread, by the game. Nearly all of that gain comes from all-in equity and the luck of the board.
Stratifying gains next to nothing, and on duplicate deals little luck is left to remove.

Each game is one long run, cut into {replications} replications of the number of hands in each
column's heading. The raw mean of the whole run stands for the truth.

| Game | Player |
| --- | --- |
| six-max | `shark` against a rock, a fish, a gambler and two sharks, with rake |
| heads-up | `aggressive` against `conservative` |
| duplicate | The same, with each deal from both seats |
| learner | `q-learning` against `aggressive`, in 30 sessions of 300 hands |

`trimmed_mean` (1% off each end) and `irls` (Huber's robust slope) are not in the command. The first
has Tukey and McLaughlin's standard error, and the second borrows that of `ols_raw`.

## Coverage of the 95% interval

Each figure has a standard error of about {coverage_error:.1f}. A dagger means that the command
would mark most of the replications unreliable.

{coverage}

## True spread, as a share of the raw mean's

{spread}

The slope of cumulative winnings is a mean that favours the middle hands, and in theory is worse
than the plain one by √1.2 = 1.10.

## Bias, in bb/100

This is the mean difference from `raw`, which has none, with its 95% interval.

{bias}

The trimmed mean looks steady because it drops the big pots, where a good player's profit is.
HIOS-Flop and `card_luck` treat all unseen cards as equally likely, which they are not once
opponents have chosen to play. HIOS-Flop also has to fill empty strata.

## Why HIOS does not remove 97%

"Denoising poker's variance" (Multipotentialmike, 2022) reports that HIOS-Flop removes 97% of the
standard deviation. These are standard deviations for 100 hands, in big blinds. Ours are from the
column {formula_column}.

{formula}

Its author gives no formula, but √(Σ w² var) over the strata gives gains of that size here too. That
formula gives every stratum the whole sample. A stratum of weight w has only w of the hands, so the
right sum is Σ w var, and that is nearly the raw variance: the starting hand and the flop explain
little of a hand's result. The slope's textbook error, which the author also distrusts, takes
running totals to be independent.
"""


class Game(NamedTuple):
    experiment: dict[str, Any]
    sizes: tuple[int, ...]  # the hands in a replication


def experiment(hero: str, opponents: list[str], hands: int, **more: Any) -> dict[str, Any]:
    agents = {"hero": {"type": hero}} | {name: {"type": name} for name in opponents}
    return {"seed": 1, "agents": agents, "matchups": [["hero", *opponents]], "hands": hands} | more


FIELD = ["rock", "fish", "shark", "gambler", "shark"]
SIX_MAX = {"seats": 6, "rake": {"rate": 0.05, "cap": 8}}
GAMES = {
    "six-max": Game(
        experiment("shark", FIELD, 40_000 * REPLICATIONS, table=SIX_MAX), (1000, 10_000, 40_000)
    ),
    "heads-up": Game(experiment("aggressive", ["conservative"], 10_000 * REPLICATIONS), (10_000,)),
    "duplicate": Game(
        experiment("aggressive", ["conservative"], 2000 * REPLICATIONS, duplicate=True), (4000,)
    ),
    "learner": Game(
        experiment("q-learning", ["aggressive"], 300, repeats=30 * REPLICATIONS), (9000,)
    ),
}


def played(settings: dict[str, Any], board_luck: bool) -> Iterator[Rows]:
    with tempfile.TemporaryDirectory() as folder:
        arena.run(settings, folder, workers=1)
        log = open_log(folder)
        yield from results_of(log, log.player_id("hero"), board_luck)


def unweighted_formula(rows: Rows, by_flop: bool) -> float:
    """sqrt(Σ w² var) over the strata, which leaves out how many hands each stratum has."""
    weights = DEALT[:, None]
    strata = rows["stratum"] * by_flop
    if by_flop:
        seen = np.zeros((HIDDEN, STRATA))
        np.add.at(seen, (rows["hand"], strata), 1)
        shares = seen / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        on_flop = shares[:, : FLOP_COUNTS.shape[1]]
        on_flop[:] = on_flop.sum(axis=1, keepdims=True) * FLOP_COUNTS / FLOP_COUNTS[0].sum()
        weights = weights * shares
    cells = rows["hand"].astype(int) * weights.shape[1] + strata
    variances = pd.Series(rows["raw"]).groupby(cells).var().dropna()
    return float(np.sqrt(weights.ravel()[variances.index] ** 2 @ variances))


def replicate(rows: Rows) -> pd.DataFrame:
    """The command's estimators, the two that it leaves out, and the published measure of spread."""
    winnings = winnings_of([rows], Calendar(np.array([0, len(rows)]), None))
    won, dealt = winnings.by_hand[:, :HIDDEN, EQUITY], winnings.by_hand[:, :HIDDEN, ONE]
    predicted = predicted_winrates(won.sum(axis=0), dealt.sum(axis=0))
    found = estimates_of(winnings, True, predicted)[["bb_per_100", "se", "high", "reliable"]].copy()
    found["reach"] = found.pop("high") - found["bb_per_100"]

    raw = 100 * rows["raw"]
    numbers, running = np.arange(len(raw)), raw.cumsum()
    trimmed = stats.trim_mean(raw, 0.01), float(stats.mstats.trimmed_stde(raw, (0.01, 0.01)))
    found.loc["trimmed_mean"] = [*trimmed, True, Z_95 * trimmed[1]]
    step = len(raw) // 500
    robust = RLM(running[::step], np.vander(numbers[::step], 2)).fit().params[0]
    found.loc["irls"] = [robust, found.loc["ols_raw", "se"], True, found.loc["ols_raw", "reach"]]

    found.loc["raw", "formula"] = raw.std() / 10
    found.loc["ols_raw", "formula"] = stats.linregress(numbers, running).stderr
    found.loc["hios_start_raw", "formula"] = 10 * unweighted_formula(rows, by_flop=False)
    found.loc["hios_flop_raw", "formula"] = 10 * unweighted_formula(rows, by_flop=True)
    found["from_raw"] = found["bb_per_100"] - found.loc["raw", "bb_per_100"]
    return found


def summary(trials: list[pd.DataFrame], truth: float, hands: int) -> pd.DataFrame:
    every = pd.concat(trials).astype(float)
    every["covers"] = (every["bb_per_100"] - truth).abs() <= every["reach"]
    by = every.groupby(level=0, sort=False)
    spread = by["bb_per_100"].std()
    columns = {
        "bias": by["from_raw"].mean(),
        "bias ±": Z_95 * by["from_raw"].sem(),
        "spread": spread,
        "of raw": spread / spread["raw"],
        "coverage %": 100 * by["covers"].mean(),
        "reliable %": 100 * by["reliable"].mean(),
        "formula": by["formula"].mean(),
        "true per 100": spread * np.sqrt(hands / 100),
    }
    return pd.DataFrame(columns)


def summaries(game: Game) -> dict[int, pd.DataFrame]:
    trials: dict[int, list[pd.DataFrame]] = {hands: [] for hands in game.sizes}
    waiting: dict[int, Rows] = {}
    won = total = 0.0
    for rows in played(game.experiment, board_luck=True):
        won, total = won + rows["raw"].sum(), total + len(rows)
        for hands in game.sizes:
            held = np.concatenate([waiting.get(hands, rows[:0]), rows])
            while len(held) >= hands and len(trials[hands]) < REPLICATIONS:
                trials[hands].append(replicate(held[:hands]))
                held = held[hands:]
            waiting[hands] = held[:hands]
    truth = 100 * won / total
    return {hands: summary(done, truth, hands) for hands, done in trials.items()}


def coverage_cell(row: pd.Series) -> str:
    dagger = "†" if row["reliable %"] < 50 else ""
    return f"{row['coverage %']:.1f}{dagger}"


def spread_cell(row: pd.Series) -> str:
    return f"{row['spread']:.1f} bb/100" if row.name == "raw" else f"{row['of raw']:.2f}"


def bias_cell(row: pd.Series) -> str:
    return "0" if row.name == "raw" else f"{row['bias']:+.1f} ± {row['bias ±']:.1f}"


def by_game(columns: dict[str, pd.DataFrame], cell: Callable[[pd.Series], str]) -> str:
    cells = pd.DataFrame({name: each.apply(cell, axis=1) for name, each in columns.items()})
    return table(["", *columns], [[f"`{name}`", *row] for name, row in cells.iterrows()])


def main() -> None:
    columns = {
        f"{name} {hands:,}": found
        for name, game in GAMES.items()
        for hands, found in summaries(game).items()
    }
    best = [each["of raw"].drop(["trimmed_mean", "irls"]).min() for each in columns.values()]
    ours = columns[FORMULA_COLUMN]
    formula = [
        [
            f"`{name}`",
            published,
            f"{ours['formula'][name]:.3g}",
            f"{ours['true per 100'][name]:.0f}",
        ]
        for name, published in PUBLISHED.items()
    ]
    text = PAGE.format(
        best_low=min(best),
        best_high=max(best),
        replications=REPLICATIONS,
        coverage_error=100 * np.sqrt(0.95 * 0.05 / REPLICATIONS),
        coverage=by_game(columns, coverage_cell),
        spread=by_game(columns, spread_cell),
        bias=by_game(columns, bias_cell),
        formula_column=FORMULA_COLUMN,
        formula=table(["", "Published", "Its likely formula, on our hands", "True"], formula),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
