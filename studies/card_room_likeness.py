"""Card rooms fitted to the earlier hands of real logs, set against the later ones."""

import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import arena
from arena.evolution.analysis import Analysis
from arena.likeness.analysis import traits_of
from arena.likeness.result import TESTS, Likeness
from arena.likeness.result_tables import tells_table
from arena.log.reader import Log, open_log
from arena.results.cells import number
from arena.training.human.fit import span_of
from studies.logs import HOLD_OUT, real_log
from studies.page import table, with_margin, write_page

POOLS = {"iPoker": "ipoker", "PokerStars NL50": "stars-nl50", "GGPoker": "gg"}
SCHEMES = ("preflop", "postflop", "complete")
DRAWS = 100
TELLS = 3  # of each test

PAGE = """\
# How like real hands a fitted card room is

A [pool](../experiments.md#fitting-a-pool-to-a-real-log) is fitted to the first {fitted:.0%} of each
[real log](real-hands.md), with no other setting, and plays as many hands.
[`arena likeness`](../players.md#telling-two-logs-apart) sets it against the rest, which the shipped
`human` has not seen either. An AUC of 0.5 is a guess.

Games change over time, so the fitted hands themselves can be told from the later ones. A room that
copied them perfectly would score as they do. The last column is the room's own error.

{aucs}

Mean strength of the hands shown down. Where a log hides losers' cards, it is that of the winners.

{showdowns}

## Habits

{habits}

## What still gives it away

The figures whose distributions differ most from those of the fitted hands, with their means.
Besides these, every hole card is in the log, nobody posts a dead blind or runs a board twice, and
the hours of the day are not fitted.

{tells}

## Evolutionary analysis

[`arena analyze`](../evolution.md) on the whole iPoker log and on its room, with {draws} bootstrap
draws. Winrates are in bb/100, by same-window labels. The two logs' intervals overlap for
{overlapping} of the {strategies} strategies, and the winrates have a correlation of
{correlation:.2f}. The room's have {spread:.0%} of the real ones' standard deviation.

{winrates}

On where the population ends, the analysis is conclusive for {real_conclusive} of the {schemes}
schemes in the log and {room_conclusive} in the room. Where either is not, no agreement is shown.

{findings}
"""


class Trial(NamedTuple):
    whole: Log
    later: Log
    room: Log
    room_against_later: Likeness
    fitted_against_later: Likeness
    room_against_fitted: Likeness


def try_pool(name: str, folder: Path) -> Trial:
    whole = open_log(real_log(name))
    hands = span_of(whole, HOLD_OUT).stop
    times = np.concatenate([batch["time"] for batch in whole.batches(["time"])])
    cut = datetime.fromtimestamp(times[hands - 1] / 1000, UTC)
    fitted = open_log(whole, arena.Filters(until=cut))
    later = open_log(whole, arena.Filters(since=cut + timedelta(seconds=1)))
    pool = {"like": whole.folder, "hold_out": HOLD_OUT}
    arena.run({"hands": hands, "matchups": {"pool": pool}}, folder, workers=1)
    room = open_log(folder)
    pairs = (later, room), (later, fitted), (fitted, room)
    return Trial(whole, later, room, *(arena.tell_apart(*pair) for pair in pairs))


def auc_rows(pool: str, trial: Trial) -> Iterator[list[str]]:
    found = (trial.room_against_later, trial.fitted_against_later, trial.room_against_fitted)
    for rows in zip(*(each.test_rows for each in found), strict=True):
        if rows[0]["auc"] is not None:
            cells = ["{:.2f} ({:.2f}–{:.2f})".format(row["auc"], *row["ci95"]) for row in rows]
            yield [pool, TESTS[rows[0]["test"]].capitalize(), *cells]


def showdown_row(pool: str, trial: Trial) -> list[str]:
    found = trial.room_against_later.showdown
    difference = "{:+.3f} ({:+.3f} to {:+.3f})".format(found["difference"], *found["ci95"])
    return [pool, found["of"], f"{found['log']:.3f}", f"{found['against']:.3f}", difference]


def habits(log: Log) -> dict[str, str]:
    hands = traits_of(log, 100_000, np.random.default_rng(0)).hands.features
    means = hands.mean()
    correlation = hands["seconds"].corr(hands["actions"])
    return {
        "Opening raises in whole half big blinds": f"{means['round_open']:.0%}",
        "Leading into the raiser on the flop": f"{means['donk_flop']:.1%}",
        "Check-raise": f"{means['check_raise']:.1%}",
        "Median 3-bet, in times the raise": f"{hands['three_bet_size'].median():.1f}",
        "Mean river bet, in pots": f"{means['river_bet_size']:.2f}",
        "Hands with four or fewer dealt in": f"{means['short_handed']:.0%}",
        "Correlation of duration with actions": number(correlation, ".2f"),
    }


def habits_table(trials: dict[str, Trial]) -> str:
    columns = {}
    for pool, trial in trials.items():
        columns[f"{pool}, later"] = habits(trial.later)
        columns[f"{pool}, room"] = habits(trial.room)
    return table(["", *columns], pd.DataFrame(columns).itertuples())


def tell_rows(pool: str, trial: Trial) -> Iterator[list[str]]:
    for test in TESTS:
        for row in tells_table(trial.room_against_fitted, test).rows[:TELLS]:
            form = ".1%" if row["log_quartiles"] is None else ".3g"
            on = "players" if test == "players" else "hands"
            yield [
                pool,
                on,
                row["description"],
                *(f"{row[key]:{form}}" for key in ("log", "against")),
            ]


def winrate_pairs(analyses: dict[str, list[Analysis]]) -> dict[str, list[Any]]:
    """For each strategy, its winrate in the log and in the room."""
    pairs: dict[str, list[Any]] = {}
    for both in analyses.values():
        for analysis in both:
            for each in analysis.survey.winrates:
                pairs.setdefault(each.strategy, []).append(each.same_window)
    return pairs


def agreement(analyses: dict[str, list[Analysis]]) -> dict[str, float]:
    pairs = winrate_pairs(analyses).values()
    real, room = np.array([[rate.bb_per_100 for rate in pair] for pair in pairs]).T
    conclusive = np.sum([[each.conclusive for each in both] for both in analyses.values()], axis=0)
    return {
        "overlapping": sum(a.ci95[0] <= b.ci95[1] and b.ci95[0] <= a.ci95[1] for a, b in pairs),
        "strategies": len(pairs),
        "correlation": np.corrcoef(real, room)[0, 1],
        "spread": room.std() / real.std(),
        "schemes": len(analyses),
        "real_conclusive": conclusive[0],
        "room_conclusive": conclusive[1],
    }


def winrate_rows(analyses: dict[str, list[Analysis]]) -> Iterator[list[str]]:
    for strategy, rates in winrate_pairs(analyses).items():
        yield [strategy, *(with_margin(rate.bb_per_100, rate.ci95) for rate in rates)]


def main(scratch: Path) -> None:
    trials = {pool: try_pool(name, scratch / name) for pool, name in POOLS.items()}
    logs = (trials["iPoker"].whole, trials["iPoker"].room)
    analyses = {
        scheme: [arena.analyze(log.folder, scheme=scheme, bootstrap=DRAWS) for log in logs]
        for scheme in SCHEMES
    }
    comparisons = ["Room against later", "Fitted against later", "Room against fitted"]
    text = PAGE.format(
        fitted=1 - HOLD_OUT,
        draws=DRAWS,
        **agreement(analyses),
        aucs=table(
            ["Log", "AUC on", *comparisons],
            (row for each in trials.items() for row in auc_rows(*each)),
        ),
        showdowns=table(
            ["Log", "Hands", "Later", "Room", "Difference"],
            (showdown_row(*each) for each in trials.items()),
        ),
        habits=habits_table(trials),
        tells=table(
            ["Log", "On", "What", "Real", "Room"],
            (row for each in trials.items() for row in tell_rows(*each)),
        ),
        winrates=table(["Strategy", "iPoker", "Room"], winrate_rows(analyses)),
        findings=table(
            ["Scheme", "iPoker", "Room"],
            (
                [f"`{name}`", *(each.findings[0] for each in pair)]
                for name, pair in analyses.items()
            ),
        ),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
