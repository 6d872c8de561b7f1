"""The sums from which every estimate is made. Their size does not depend on the hands played.

Samples are dealt in turn into groups. The groups are independent, so the spread between them
gives any estimator's error, whatever ties the hands of one sample together.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.stats.samples import RUNNING_SUMS, add_hand, closed
from arena.winrate.blocks import Calendar
from arena.winrate.card_luck import MEASURES
from arena.winrate.flops import STRATA
from arena.winrate.opponents import TYPES
from arena.winrate.starting_hands import HIDDEN
from arena_envs.engine.positions import POSITIONS
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record

GROUPS = 199  # a prime, so that no group keeps meeting the same seat as the button goes round

DEPTHS = ("under 40 bb", "40 to 80 bb", "80 to 120 bb", "120 to 200 bb", "over 200 bb")
_DEPTH_BOUNDS = (40.0, 80.0, 120.0, 200.0)

# The places in a hand's vector of values. ONE counts hands.
ONE, RAW, EQUITY, LUCK = range(4)
DEPTH = LUCK + MEASURES
POSITION = DEPTH + len(DEPTHS)
OPPONENT = POSITION + len(POSITIONS)
TIME = OPPONENT + len(TYPES)  # from 0 at the first hand to 1 at the last
VALUES = TIME + 1

_TOTALS = np.dtype(
    [
        *((name, "i8") for name in ("hands", "samples", "last_sample", "all_ins", "hidden")),
        ("hidden_pots", "f8"),
    ],
    align=True,
)


class Sums(NamedTuple):
    """ONE, RAW and EQUITY (the last axis), for each group or block (the first)."""

    strata: NDArray[np.float64]  # [part, starting hand, stratum, value]
    powers: NDArray[np.float64]  # [part, power, value]: times the hand's number to a power

    @classmethod
    def zeros(cls, parts: int) -> "Sums":
        return cls(np.zeros((parts, HIDDEN + 1, STRATA, 3)), np.zeros((parts, 3, 3)))


class Winnings(NamedTuple):
    """One player's results, summed in each way that an estimator needs."""

    groups: Sums
    blocks: Sums
    products: NDArray[np.float64]  # [group, value, value]
    by_hand: NDArray[np.float64]  # [group, starting hand, value]
    totals: Record
    plain: dict[int, NDArray[Any]]  # the SUMS of RAW and of EQUITY, over every sample


def winnings_of(results: Iterable[NDArray[Any]], calendar: Calendar) -> Winnings:
    blocks, totals = Sums.zeros(len(calendar.bounds) - 1), new_record(_TOTALS)
    products, by_hand = np.zeros((GROUPS, VALUES, VALUES)), np.zeros((GROUPS, HIDDEN + 1, VALUES))
    groups = Sums.zeros(GROUPS)
    running = np.zeros(2, RUNNING_SUMS)
    for rows in results:
        _add_plain(rows, running)
        _add(rows, calendar.bounds, groups, blocks, products, by_hand, totals)
    raw, equity = closed(running)
    used = slice(int(totals["samples"]))
    groups = Sums(groups.strata[used], groups.powers[used])
    return Winnings(
        groups, blocks, products[used], by_hand[used], totals, {RAW: raw, EQUITY: equity}
    )


@kernel
def _add_plain(rows: NDArray[Any], running: NDArray[Any]) -> None:
    for row in rows:
        add_hand(running[0], row.sample, row.learning, row.raw)
        add_hand(running[1], row.sample, row.learning, row.equity)


@inline_kernel
def _describe(row: Record, time: float, values: NDArray[Any]) -> None:
    for i in range(VALUES):
        values[i] = 0.0
    values[ONE], values[RAW], values[EQUITY], values[TIME] = 1.0, row.raw, row.equity, time
    for i in range(MEASURES):
        values[LUCK + i] = row.luck[i]
    for i in range(len(row.opponents)):
        values[OPPONENT + i] = row.opponents[i]
    depth = 0
    for bound in _DEPTH_BOUNDS:
        depth += row.depth >= bound
    values[DEPTH + depth] = 1.0
    values[POSITION + row.position] = 1.0


@inline_kernel
def _add_to(sums: Sums, part: int, row: Record, number: float, values: NDArray[Any]) -> None:
    for i in range(3):
        sums.strata[part, row.hand, row.stratum, i] += values[i]
        sums.powers[part, 0, i] += values[i]
        sums.powers[part, 1, i] += values[i] * number
        sums.powers[part, 2, i] += values[i] * number * number


@kernel
def _add(
    rows: NDArray[Any],
    bounds: NDArray[Any],
    groups: Sums,
    blocks: Sums,
    products: NDArray[Any],
    by_hand: NDArray[Any],
    totals: Record,
) -> None:
    values, block = np.empty(VALUES), 0
    for row in rows:
        if totals.samples == 0 or row.sample != totals.last_sample:
            totals.samples += 1
            totals.last_sample = row.sample
        while block + 2 < len(bounds) and totals.hands >= bounds[block + 1]:
            block += 1
        group, number = (totals.samples - 1) % GROUPS, float(totals.hands)
        _describe(row, number / bounds[-1], values)
        _add_to(groups, group, row, number, values)
        _add_to(blocks, block, row, number, values)
        for i in range(VALUES):
            value = values[i]
            if value != 0:
                by_hand[group, row.hand, i] += value
                for j in range(VALUES):
                    products[group, i, j] += value * values[j]
        totals.hands += 1
        totals.all_ins += row.all_in
        totals.hidden += row.hidden_pot > 0
        totals.hidden_pots += row.hidden_pot
