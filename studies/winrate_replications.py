"""Each winrate estimator's bias, spread and coverage, and how often leaks are found.

python studies/winrate_replications.py [six-max] [heads-up] [duplicate] [learner] [leaks]

Prints the tables in docs/winrate-study.md. A long run is cut into replications, and the raw mean
of the whole run stands for the truth.
"""

import sys
import tempfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from statsmodels.robust.robust_linear_model import RLM

import arena
from arena.log.reader import open_log
from arena.winrate.estimates import estimates_of
from arena.winrate.flops import STRATA
from arena.winrate.lasso import predicted_winrates
from arena.winrate.leaks import starting_hand_table
from arena.winrate.results import results_of
from arena.winrate.starting_hands import DEALT, FLOP_COUNTS, HIDDEN
from arena.winrate.sums import EQUITY, GROUPS, ONE, tally_of
from arena.winrate.survey import Calendar
from arena_envs.cards.notation import STARTING_HANDS

Rows = NDArray[Any]

LEAK, LEAKY_HAND = 1.5, STARTING_HANDS.index("AJo")  # big blinds each time it is dealt
LEAK_SIZES, LEAK_TRIALS = (30_000, 100_000, 300_000, 1_000_000), 100


class Game(NamedTuple):
    experiment: dict[str, Any]
    replications: dict[int, int]  # by the hands in each


def experiment(hero: str, opponents: list[str], hands: int, **more: Any) -> dict[str, Any]:
    agents = {"hero": {"type": hero}} | {name: {"type": name} for name in opponents}
    return {"seed": 1, "agents": agents, "matchups": [["hero", *opponents]], "hands": hands} | more


FIELD = ["rock", "fish", "shark", "gambler", "shark"]
SIX_MAX = {"seats": 6, "rake": {"rate": 0.05, "cap": 8}}
GAMES = {
    "six-max": Game(
        experiment("shark", FIELD, 8_000_000, table=SIX_MAX), {1000: 300, 10_000: 300, 40_000: 200}
    ),
    "heads-up": Game(experiment("aggressive", ["conservative"], 2_000_000), {10_000: 200}),
    "duplicate": Game(
        experiment("aggressive", ["conservative"], 400_000, duplicate=True), {4000: 200}
    ),
    "learner": Game(experiment("q-learning", ["aggressive"], 300, repeats=6000), {9000: 200}),
}
SHORT_STACKS = experiment("shark", FIELD, 5_000_000, table=SIX_MAX | {"stack": 60})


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
    """The command's estimators, the two that it leaves out, and the blog's measure of spread."""
    tally = tally_of([rows], Calendar(np.array([0, len(rows)]), None))
    won, dealt = tally.by_hand[:, :HIDDEN, EQUITY], tally.by_hand[:, :HIDDEN, ONE]
    predicted = predicted_winrates(won.sum(axis=0), dealt.sum(axis=0))
    table = estimates_of(tally, True, predicted)[["bb_per_100", "se", "high", "reliable"]].copy()
    table["reach"] = table.pop("high") - table["bb_per_100"]

    raw = 100 * rows["raw"]
    numbers, running = np.arange(len(raw)), raw.cumsum()
    trimmed = stats.trim_mean(raw, 0.01), float(stats.mstats.trimmed_stde(raw, (0.01, 0.01)))
    table.loc["trimmed_mean"] = [*trimmed, False, 1.96 * trimmed[1]]
    step = len(raw) // 500
    robust = RLM(running[::step], np.vander(numbers[::step], 2)).fit().params[0]
    table.loc["irls"] = [robust, table.loc["ols_raw", "se"], False, table.loc["ols_raw", "reach"]]

    table.loc["raw", "blog"] = raw.std() / 10
    table.loc["ols_raw", "blog"] = stats.linregress(numbers, running).stderr
    table.loc["hios_start_raw", "blog"] = 10 * unweighted_formula(rows, by_flop=False)
    table.loc["hios_flop_raw", "blog"] = 10 * unweighted_formula(rows, by_flop=True)
    table["accused"] = starting_hand_table(won, dealt, predicted)["leak"].any()
    table["from_raw"] = table["bb_per_100"] - table.loc["raw", "bb_per_100"]
    return table


def summary(trials: list[pd.DataFrame], truth: float, hands: int) -> pd.DataFrame:
    every = pd.concat(trials).astype(float)
    every["covers"] = (every["bb_per_100"] - truth).abs() <= every["reach"]
    by = every.groupby(level=0, sort=False)
    spread = by["bb_per_100"].std()
    columns = {
        "bias": by["from_raw"].mean(),
        "bias ±": 1.96 * by["from_raw"].sem(),
        "spread": spread,
        "of raw": spread / spread["raw"],
        "mean se": by["se"].mean(),
        "coverage %": 100 * by["covers"].mean(),
        "reliable %": 100 * by["reliable"].mean(),
        "blog's formula": by["blog"].mean(),
        "true per 100": spread * np.sqrt(hands / 100),
        "accused %": 100 * by["accused"].mean(),
    }
    return pd.DataFrame(columns)


def study_estimators(name: str, game: Game) -> None:
    trials: dict[int, list[pd.DataFrame]] = {hands: [] for hands in game.replications}
    waiting: dict[int, Rows] = {}
    won = total = 0.0
    for rows in played(game.experiment, board_luck=True):
        won, total = won + rows["raw"].sum(), total + len(rows)
        for hands, wanted in game.replications.items():
            held = np.concatenate([waiting.get(hands, rows[:0]), rows])
            while len(held) >= hands and len(trials[hands]) < wanted:
                trials[hands].append(replicate(held[:hands]))
                held = held[hands:]
            waiting[hands] = held[:hands]
    truth = 100 * won / total
    for hands, done in trials.items():
        print(f"\n{name}: {len(done)} replications of {hands:,} hands; truth {truth:+.1f} bb/100")
        print(summary(done, truth, hands).round(2).to_string(), flush=True)


def study_leaks() -> None:
    """Players are drawn hand by hand from one long run, as its hands are independent."""
    parts = [(rows["hand"].copy(), rows["equity"].copy()) for rows in played(SHORT_STACKS, False)]
    hands, equity = map(np.concatenate, zip(*parts, strict=True))
    swing = equity[hands == LEAKY_HAND].std()
    print(f"\nleaks: a deal of AJo has a standard deviation of {swing:.1f} bb")
    rng = np.random.default_rng(1)
    for size in LEAK_SIZES:
        accused = found = 0
        for _ in range(LEAK_TRIALS):
            drawn = rng.integers(len(hands), size=size)
            cells = np.arange(size) % GROUPS * HIDDEN + hands[drawn]
            won, dealt = (
                np.bincount(cells, weights, GROUPS * HIDDEN).reshape(GROUPS, HIDDEN)
                for weights in (equity[drawn], np.ones(size))
            )
            accused += leaks_of(won, dealt).any()
            won[:, LEAKY_HAND] -= LEAK * dealt[:, LEAKY_HAND]
            found += leaks_of(won, dealt)[LEAKY_HAND]
        print(f"{size:,} hands, of {LEAK_TRIALS}: {accused} accused, {found} found", flush=True)


def leaks_of(won: NDArray[Any], dealt: NDArray[Any]) -> pd.Series:
    predicted = predicted_winrates(won.sum(axis=0), dealt.sum(axis=0))
    return starting_hand_table(won, dealt, predicted)["leak"]


if __name__ == "__main__":
    asked = sys.argv[1:] or [*GAMES, "leaks"]
    for part in asked:
        if part == "leaks":
            study_leaks()
        else:
            study_estimators(part, GAMES[part])
