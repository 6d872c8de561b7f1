"""How a match at an ACPC dealer went, as figures, as a table and in sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.results.findings import Finding, Kind
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable, ci95
from arena.stats.intervals import LEAST_DEALS, winrate_of
from arena.stats.samples import sums_of


@dataclass(frozen=True)
class Match:
    """`chips` is the agent's score at the dealer. With `cut_off`, the last hand had no end."""

    agent: str
    hands: int
    chips: float
    bb_per_100: float
    se: float
    low: float
    high: float
    cut_off: bool


def match_of(agent: str, nets: Sequence[float], big_blind: int, cut_off: bool) -> Match:
    winrate = winrate_of(sums_of(np.divide(nets, big_blind)))
    rate, se, low, high = map(float, winrate)
    return Match(agent, len(nets), math.fsum(nets), rate, se, low, high, cut_off)


def match_table(match: Match) -> ResultTable:
    """Its one row is the command's JSON."""
    columns = [
        Column.words("agent"),
        Column.count("hands"),
        Column.number("chips"),
        *WINRATE_COLUMNS,
    ]
    row = {
        "agent": match.agent,
        "hands": match.hands,
        "chips": match.chips,
        "bb_per_100": match.bb_per_100,
        "ci95": ci95(match.low, match.high),
        "cut_off": match.cut_off,
    }
    return ResultTable(columns, [row])


def findings_of(match: Match) -> list[Finding]:
    if math.isnan(match.low):
        findings = [Finding(Kind.TOO_LITTLE_DATA, f"Under {LEAST_DEALS} hands give no interval.")]
    else:
        said = "The interval takes the hands as independent. They are not if a player learns."
        findings = [Finding(Kind.DETAIL, said)]
    if match.cut_off:
        said = "The dealer hung up in the middle of a hand, which is not counted."
        findings.append(Finding(Kind.DETAIL, said))
    return findings
