"""A player's statistics, set against the range of the field's winning regulars."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.log.reader import Log
from arena.stats import counting
from arena.stats.catalogue import STATISTICS
from arena.stats.intervals import FAMILY_ERROR, effective_opportunities, rate_interval, t_quantile
from arena.util.arrays import divide
from arena.winrate.regulars import Regulars, field_batches


class Habit(NamedTuple):
    """In words: what a statistic measures, and what too high and too low a rate mean."""

    measures: str
    high: str
    low: str


def _too_often(does: str) -> Habit:
    return Habit(does, f"{does} too often", f"{does} too seldom")


# Only choices are here. A statistic of results, such as showdowns won, is high among those who
# were picked for winning, whatever their skill.
HABITS = {
    "vpip": Habit("enters the pot", "plays too many hands", "plays too few hands"),
    "raise_share": Habit(
        "enters with a raise rather than a call",
        "calls with too few of the hands played",
        "raises too few of the hands played",
    ),
    "limp": _too_often("limps"),
    "cold_call": _too_often("cold-calls a raise"),
    "three_bet": _too_often("3-bets"),
    "fold_to_three_bet": _too_often("folds to a 3-bet"),
    "four_bet": _too_often("4-bets"),
    "steal": _too_often("tries to steal the blinds"),
    "fold_to_steal": _too_often("folds a blind to a steal"),
    "cbet_flop": _too_often("continuation-bets the flop"),
    "cbet_turn": _too_often("continuation-bets the turn"),
    "fold_to_bet_flop": _too_often("folds to a bet on the flop"),
    "fold_to_bet_turn": _too_often("folds to a bet on the turn"),
    "fold_to_bet_river": _too_often("folds to a bet on the river"),
    "check_raise": _too_often("check-raises"),
    "aggression": Habit(
        "bets or raises rather than calls after the flop",
        "is too aggressive after the flop",
        "is too passive after the flop",
    ),
    "went_to_showdown": _too_often("takes a flop to showdown"),
}
COLUMNS = [
    *("statistic", "rate", "opportunities", "low", "high"),
    *("regulars", "regulars_low", "regulars_high", "leak"),
]
FEWEST_WINNERS = 2

_FEWEST_OPPORTUNITIES = 30
_RANGE = (0.05, 0.95)  # quantiles, so that the odd lucky loser does not set an end
# A leak lies this far beyond the range, in Cohen's h: 4 points at a rate of 20%. Sound play has
# more styles than a few winners show, so the second is divided by their number and added.
_MARGIN = 0.1
_MARGIN_FOR_FEW = 0.4


def habits_of(log: Log, player: int, regulars: Regulars) -> pd.DataFrame:
    """A row for each of HABITS that there is enough to go on. `leak` is "high", "low" or ""."""
    if len(regulars.winners) < FEWEST_WINNERS:
        return pd.DataFrame(columns=COLUMNS)
    sums = count_habits(log, np.append(player, regulars.winners), regulars.size)
    return compare_habits(sums[0], sums[1:])


def count_habits(log: Log, players: NDArray[Any], size: range) -> NDArray[Any]:
    """SUMS of opportunities, by player and habit."""
    rows = np.full(len(log.players) + 1, -1)  # the last serves anonymous seats
    rows[players] = np.arange(len(players))
    statistics = [STATISTICS[name] for name in HABITS]
    counts = counting.OpportunityCounts(statistics, len(players), by_sample=True)
    for batch in field_batches(log, size, [*counting.COLUMNS, "sample", "learning"]):
        counts.add(batch, rows[batch["seat_player"]])
    return np.column_stack([counts.sums(i) for i in range(len(HABITS))])


def compare_habits(own: NDArray[Any], winners: NDArray[Any]) -> pd.DataFrame:
    """`own` is one row of `count_habits`, and `winners` are others."""
    worth = effective_opportunities(own)
    seen = winners["hands"] >= _FEWEST_OPPORTUNITIES
    tested = (own["hands"] >= _FEWEST_OPPORTUNITIES) & (worth > 0)
    tested &= seen.sum(axis=0) >= FEWEST_WINNERS
    if not tested.any():
        return pd.DataFrame(columns=COLUMNS)
    their_rates = np.where(seen, divide(winners["won"], winners["hands"]), np.nan)[:, tested]
    least, most = np.nanquantile(their_rates, _RANGE, axis=0)
    regulars = seen.sum(axis=0)[tested]
    margin = _MARGIN + _MARGIN_FOR_FEW / regulars

    own, worth = own[tested], worth[tested]
    rate = own["won"] / own["hands"]
    reach = float(t_quantile(np.inf, 1 - FAMILY_ERROR / len(rate)))  # Bonferroni
    surely_above, surely_below = rate_interval(rate, worth, reach)
    too_high = _angle(surely_above) > _angle(most) + margin
    too_low = _angle(surely_below) < _angle(least) - margin
    low, high = rate_interval(rate, worth)
    leak = np.select([too_high, too_low], ["high", "low"], "")
    names = np.array(list(HABITS))[tested]
    columns = (names, rate, own["hands"].astype(int), low, high, regulars, least, most, leak)
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def _angle(rates: NDArray[Any]) -> NDArray[Any]:
    """The scale on which a difference is Cohen's h."""
    return np.asarray(2 * np.arcsin(np.sqrt(rates)))
