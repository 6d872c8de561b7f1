"""Setting one log against another, and a real log's halves against each other as a control."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.likeness.betting import betting_of
from arena.likeness.classifier import LEAST_ROWS, Side, held_out_auc, telling_features
from arena.likeness.features import (
    DESCRIPTIONS,
    RATES,
    STACK_FEATURES,
    TIME_FEATURES,
    hand_features,
    player_features,
)
from arena.likeness.findings import is_told_apart, showdown_findings, verdict_of
from arena.likeness.result import TESTS, Likeness
from arena.log.filters import Filters
from arena.log.notes import Note
from arena.log.reader import Log, open_log
from arena.log.schema import SIMULATED
from arena.log.thinning import thinned
from arena.log.walk import DEAL_COLUMNS
from arena.results.findings import Finding, Kind
from arena.results.table import Row
from arena.stats import counting, table_sessions
from arena.stats.intervals import LEAST_DEALS, t_quantile
from arena.util.progress import progress
from arena_envs.errors import InputError

HANDS = 20_000
_MOST_HANDS = 300_000  # that are read from a log
_MOST_PLAYERS = 2000
_MOST_TELLS = 6  # of a test
_NEARLY_ALL = 0.9
_COLUMNS = (*counting.COLUMNS, *DEAL_COLUMNS, *table_sessions.COLUMNS, "source")


class Traits(NamedTuple):
    """What is compared of one log."""

    hands: Side
    players: Side
    showdowns: pd.DataFrame
    has_stacks: bool
    is_real: bool

    @property
    def has_times(self) -> bool:
        return bool(self.hands.features["seconds"].notna().mean() > 1 / 2)


def tell_apart(
    log: str | Path | Log,
    against: str | Path | Log,
    filters: Filters | None = None,
    hands: int = HANDS,
    seed: int = 0,
) -> Likeness:
    """How well a classifier tells two logs apart, from at most so many hands of each.

    The filters apply to both.
    """
    if not LEAST_ROWS <= hands <= _MOST_HANDS:
        raise InputError(f"--hands: give {LEAST_ROWS} to {_MOST_HANDS:,}, not {hands:,}")
    if seed < 0:
        raise InputError(f"--seed: give 0 or more, not {seed}")
    logs = [open_log(each, filters) for each in (log, against)]
    if logs[0].folder.resolve() == logs[1].folder.resolve() and logs[0].filters == logs[1].filters:
        raise InputError(f"--against {logs[1].folder}: this is the same log; name another")
    names = (str(logs[0].folder), str(logs[1].folder))
    rng = np.random.default_rng(seed)
    first, second = (traits_of(each, hands, rng) for each in logs)
    control = 1 if second.is_real and not first.is_real else 0

    tests: list[Row] = []
    tells: list[Row] = []
    with progress("Telling the logs apart", len(TESTS)) as advance:
        for test, sides in _sides_by_test(first, second).items():
            tests.append(_test_row(test, sides, sides[control], rng))
            if is_told_apart(tests[-1]):
                tells += _tell_rows(test, *sides)
            advance(1)
    showdown = _showdown_row(first.showdowns, second.showdowns)
    findings = [
        *map(verdict_of, tests),
        *showdown_findings(showdown, names),
        Finding(
            Kind.DETAIL, f"The control is one random half of {names[control]} against the other."
        ),
    ]
    for name, traits in zip(names, (first, second), strict=True):
        for what, is_known in (("Timing is", traits.has_times), ("Stacks are", traits.has_stacks)):
            if not is_known:
                findings.append(Finding(Kind.DETAIL, f"{what} left out, being unknown in {name}."))
    return Likeness(names, tests, tells, showdown, findings)


def traits_of(log: Log, hands: int, rng: np.random.Generator) -> Traits:
    batch = thinned(log, _COLUMNS, _MOST_HANDS, "Reading hands")
    sessions, betting = table_sessions.table_sessions(batch), betting_of(batch)
    players = player_features(batch, betting, _MOST_PLAYERS, rng)
    is_chosen = rng.permutation(len(batch)) < hands
    chosen = batch.where(is_chosen)
    features = hand_features(chosen, betting_of(chosen), sessions.seconds[is_chosen])
    return Traits(
        hands=Side(features, sessions.number[is_chosen]),
        players=Side(players, np.arange(len(players))),
        showdowns=betting.showdowns,
        has_stacks=bool((~batch.noted(Note.UNKNOWN_STACK)).mean() > _NEARLY_ALL),
        is_real=bool((batch["source"] != SIMULATED).any()),
    )


def _sides_by_test(first: Traits, second: Traits) -> dict[str, list[Side]]:
    is_timed = first.has_times and second.has_times
    unknown = [] if is_timed else list(TIME_FEATURES)
    if not (first.has_stacks and second.has_stacks):
        unknown += STACK_FEATURES

    def without(side: Side, names: list[str]) -> Side:
        return Side(side.features.drop(columns=names, errors="ignore"), side.groups)

    sides: dict[str, list[Side]] = {test: [] for test in TESTS}
    for traits in (first, second):
        hands = traits.hands
        sides["play"].append(without(hands, [*STACK_FEATURES, *TIME_FEATURES]))
        if is_timed:  # a table session's last hand would show how long the record goes on
            hands = hands.where(hands.features["seconds"].notna().to_numpy())
        sides["everything"].append(without(hands, unknown))
        sides["players"].append(without(traits.players, unknown))
    return sides


def _test_row(test: str, sides: list[Side], real: Side, rng: np.random.Generator) -> Row:
    row: Row = {"test": test, "rows": [len(side.groups) for side in sides]}
    pairs = {("auc", "ci95"): sides, ("control", "control_ci95"): list(real.halves(rng))}
    for (key, interval_key), (one, other) in pairs.items():
        row[key] = row[interval_key] = None
        if one.is_enough and other.is_enough:
            found = held_out_auc(one, other, rng)
            row[key] = found.auc
            row[interval_key] = [found.low, found.high]
    return row


def _tell_rows(test: str, first: Side, second: Side) -> list[Row]:
    names = list(first.features)
    if test == "everything":  # the rest are those of play
        names = [name for name in names if name in STACK_FEATURES | TIME_FEATURES]
    rows = []
    for name in telling_features(first.features[names], second.features[names], _MOST_TELLS):
        row: Row = {"test": test, "feature": name, "description": DESCRIPTIONS[name]}
        for key, side in (("log", first), ("against", second)):
            values = side.features[name]
            quartiles = values.quantile([0.25, 0.5, 0.75]).tolist()
            row[key] = float(values.mean())
            row[f"{key}_quartiles"] = None if name in RATES else quartiles
        rows.append(row)
    return rows


def _showdown_row(first: pd.DataFrame, second: pd.DataFrame) -> Row | None:
    """Where losers muck, those shown are too strong, but the best of a showdown is always shown."""
    all_shown = all(side["strength"].notna().mean() > _NEARLY_ALL for side in (first, second))
    strengths = [
        side.groupby("hand")["strength"].agg("mean" if all_shown else "max").dropna()
        for side in (first, second)
    ]
    if min(map(len, strengths)) < LEAST_DEALS:
        return None
    ours, theirs = (float(each.mean()) for each in strengths)
    reach = float(
        t_quantile(min(map(len, strengths)) - 1) * np.hypot(*(s.sem() for s in strengths))
    )
    return {
        "of": "all" if all_shown else "winners",
        "log": ours,
        "against": theirs,
        "difference": theirs - ours,
        "ci95": [theirs - ours - reach, theirs - ours + reach],
    }
