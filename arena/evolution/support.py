"""Which claims about the long run the data support.

Any payoff table has attractors, even one of pure noise, and labels that see a hand's luck give
identical players a table that is not noise. So a claim needs the strategies to earn differently
under labels that are blind to luck, and must hold in the bootstrap draws under those labels too.
"""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from arena.evolution import gaps
from arena.evolution.portrait import Portrait, RestPoint
from arena.evolution.table import PayoffTable
from arena.stats.intervals import t_quantile
from arena.util.arrays import Floats

SMALLEST_SHARE = 0.005  # less than this rounds to 0%
FIRM = 0.95  # the share of the draws that must have a rest point
UNDETERMINED_WIDTH = 0.9  # an interval so wide says next to nothing about a share

# Not 5%, since a bootstrap of rare big pots is only roughly right, and users try several schemes.
FALSE_ALARMS = 0.01
_ROUNDING = 1e-9  # in big blinds a hand


class Doubt(Enum):
    """Why an analysis is not conclusive."""

    NO_DRAWS = auto()
    TOO_FEW_BLIND_LABELS = auto()
    NO_DIFFERENCE = auto()
    NO_FIRM_OUTCOME = auto()


def undetermined(ci95: Floats | None) -> bool:
    return ci95 is not None and bool(ci95[1] - ci95[0] >= UNDETERMINED_WIDTH)


def doubt_about(table: PayoffTable, blind: PayoffTable, min_hands: int) -> Doubt | None:
    """What stands in the way of any claim. `blind` is the table under labels blind to luck."""
    if not table.estimated:
        return None
    if table.draws is None:
        return Doubt.NO_DRAWS
    if blind.draws is None or gaps.shortfall(blind, min_hands):
        return Doubt.TOO_FEW_BLIND_LABELS
    return None if strategies_differ(blind) else Doubt.NO_DIFFERENCE


def strategies_differ(table: PayoffTable) -> bool:
    """Whether some strategy's fitness is off the mean by more than chance allows (Bonferroni).

    Fitness is best measured at the mix that was played. But strategies that differ earn alike at
    a rest point, so the mixes halfway from there to each corner are tried too.
    """
    assert table.hands is not None
    games = table.games()
    played = games.normalised(table.hands.astype(float) @ table.profiles)
    mixes = games.normalised(np.vstack([played, played + np.eye(games.strategies)]))
    logs = np.log(np.maximum(mixes, _ROUNDING))
    game = np.arange(len(games)).repeat(len(mixes))
    growth = games.growth(np.tile(logs, (len(games), 1)), game).reshape(len(games), -1)
    estimate, draws = growth[0], growth[1:]
    error = np.sqrt(((draws - estimate) ** 2).mean(axis=0))
    reach = t_quantile(len(draws), 1 - FALSE_ALARMS / len(estimate)) * error
    return bool((np.abs(estimate) > reach + _ROUNDING).any())


def firm(point: RestPoint) -> bool:
    """Whether its own draws agree on it."""
    if point.exists is None or point.x_ci95 is None:
        return False
    return point.exists >= FIRM and not any(map(undetermined, point.x_ci95))


def with_all_claims(portrait: Portrait, supported: bool) -> Portrait:
    """For a game whose payoffs are exact, or one of which nothing can be said."""
    points = tuple(replace(point, supported=supported) for point in portrait.rest_points)
    return replace(portrait, rest_points=points, unsettled_supported=supported)


def with_claims_borne_out(portrait: Portrait, blind: Portrait) -> Portrait:
    """`blind` is the same dynamic under labels that are blind to luck, and may be `portrait`."""
    assert portrait.unsettled_ci95 is not None and blind.unsettled_ci95 is not None
    witnesses = [point for point in blind.rest_points if firm(point)]
    points = tuple(
        replace(point, supported=firm(point) and any(_agrees(point, each) for each in witnesses))
        for point in portrait.rest_points
    )
    cycles = all(
        each[0] >= SMALLEST_SHARE and not undetermined(each)
        for each in (portrait.unsettled_ci95, blind.unsettled_ci95)
    )
    return replace(
        portrait,
        rest_points=points,
        unsettled_supported=cycles and _within(portrait.unsettled, blind.unsettled_ci95),
        fates=_fates(portrait, blind),
        ends=blind.ends,
    )


def _agrees(point: RestPoint, witness: RestPoint) -> bool:
    if point.kind != witness.kind or not _within(point.x, witness.x_ci95):
        return False
    return point.basin is None or _within(point.basin, witness.basin_ci95)


def _within(shares: float | Floats, ci95: Floats | None) -> bool:
    assert ci95 is not None
    low, high = ci95.T
    return bool(np.all((low - SMALLEST_SHARE <= shares) & (shares <= high + SMALLEST_SHARE)))


def _fates(portrait: Portrait, blind: Portrait) -> dict[str, Floats]:
    """The strategies that end clearly above or below an even share under the blind labels.

    One that the portrait's own labels mostly put on the other side is left in doubt.
    """
    assert portrait.ends is not None and blind.ends is not None
    ranges = np.quantile(blind.ends, [0.025, 0.975], axis=(0, 1)).T
    even = portrait.games.normalised(np.ones(len(ranges)))
    above = np.median(portrait.ends, axis=(0, 1)) > even
    fates = {}
    for i, name in enumerate(portrait.strategies):
        clear = not _within(even[i], ranges[i]) and not undetermined(ranges[i])
        if clear and above[i] == (ranges[i, 0] > even[i]):
            fates[name] = ranges[i]
    return fates
