"""The table of estimators: each with its error, and whether that error can be believed."""

import math

import numpy as np
import pandas as pd

from arena.results.table import Row
from arena.stats.intervals import (
    Winrate,
    degrees_of_freedom,
    t_quantile,
    why_no_interval,
    winrate_of,
)
from arena.util.arrays import Floats
from arena.winrate.corrected import Corrected
from arena.winrate.estimators import BASES, card_luck_totals, eight_estimates
from arena.winrate.spread import (
    error_of_mean,
    hands_to_settle,
    jackknife,
    means_without_each,
    reach,
    without_each,
)
from arena.winrate.starting_hands import DEALT, HIDDEN
from arena.winrate.sums import EQUITY, ONE, RAW, Sums, Winnings

NEED_CARDS = (
    "hios_start_raw",
    "hios_start_equity",
    "hios_flop_raw",
    "hios_flop_equity",
    "lasso",
    "card_luck",
)

# From studies/winrate_replications.py. With few hands HIOS-Flop's strata are mostly empty;
# with many, its error falls to the size of its bias (flops are not uniform once opponents have
# chosen to play).
_FEWEST_HANDS = 1000
_HIOS_FLOP_HANDS = (10_000, 200_000)
_BEYOND_LUCK = 0.9995
_FAR_FROM_RAW = "it is further from the raw mean than luck explains"
_LEAST_CORRECTED = 0.5  # of the hands; the rest count with all their luck
_DUST = 1e-9  # rounding error, all that is left when a player meets their copy in duplicate


def trusted_base(winnings: Winnings) -> int:
    """EQUITY, unless the all-ins that cannot be valued could shift it by half an error.

    Cards that are missing were mucked, so those all-ins are mostly ones that the player won.
    Each would keep its good luck, about half its pot, while lost ones had their bad luck removed.
    """
    shift = winnings.totals["hidden_pots"] / 2 / winnings.totals["hands"]
    return RAW if shift > error_of_mean(winnings, EQUITY) / 2 else EQUITY


def _replicates(
    winnings: Winnings, with_cards: bool, predicted: Floats | None
) -> dict[str, Floats]:
    sums = Sums(*map(without_each, winnings.groups))
    estimates = eight_estimates(sums, 0, int(winnings.totals["hands"]), with_cards)
    base, hands = trusted_base(winnings), winnings.products[:, ONE, ONE]
    if predicted is not None:
        luck = winnings.by_hand[:, :HIDDEN, ONE] @ (predicted - DEALT @ predicted)
        estimates["lasso"] = means_without_each(winnings.products[:, ONE, base] - luck, hands)
    if with_cards:
        estimates["card_luck"] = means_without_each(
            card_luck_totals(winnings.products, base), hands
        )
    return estimates


def _doubt(name: str, winnings: Winnings, from_raw: Floats) -> str | None:
    if winnings.totals["samples"] < 2:
        return "the hands are a single sample, which gives no error"
    if no_interval := why_no_interval(winnings.plain[RAW]):
        return no_interval
    if name.endswith("equity") and trusted_base(winnings) == RAW:
        return "too many all-ins have a hand that was not shown"
    fewest, most = _HIOS_FLOP_HANDS if "flop" in name else (_FEWEST_HANDS, math.inf)
    if winnings.totals["hands"] > most:
        return f"above {most:,} hands its bias is not small beside its error"
    if winnings.totals["hands"] < fewest:
        return f"its interval cannot be trusted below {fewest:,} hands"
    if abs(from_raw[0]) > reach(winnings, _BEYOND_LUCK) * jackknife(from_raw) + _DUST:
        return _FAR_FROM_RAW
    return None


def _winrate(rate: float, error: float, reaches: float) -> Winrate:
    """From big blinds a hand."""
    winrate, se = (0.0 if abs(each) < _DUST else 100 * float(each) for each in (rate, error))
    if math.isnan(reaches):
        se = math.nan
    return Winrate(winrate, se, winrate - reaches * se, winrate + reaches * se)


def _row(found: Winrate, reaches: float, hands: int, doubt: str | None) -> Row:
    more_hands = hands_to_settle(found.bb_per_100, found.se, reaches, hands)
    return found._asdict() | {
        "more_hands": math.nan if doubt else more_hands,
        "reliable": doubt is None,
        "doubt": doubt or "",
    }


def _corrected_row(corrected: Corrected, winnings: Winnings) -> Row:
    """It stands wherever the run gave an interval, unless the true chips contradict it."""
    doubt = why_no_interval(winnings.plain[RAW])
    luck = winrate_of(corrected.luck)
    reaches = t_quantile(degrees_of_freedom(corrected.luck), _BEYOND_LUCK)
    if abs(luck.bb_per_100) > reaches * luck.se + _DUST:
        doubt = _FAR_FROM_RAW
    hands = int(winnings.totals["hands"])
    return _row(corrected.winrate, float(t_quantile(corrected.degrees)), hands, doubt)


def estimates_of(
    winnings: Winnings,
    with_cards: bool,
    predicted: Floats | None,
    corrected: Corrected | None = None,
) -> pd.DataFrame:
    """A row for each estimator, in bb/100. `predicted` is the Lasso's, in big blinds a hand."""
    replicates = _replicates(winnings, with_cards, predicted)
    # The groups' errors are themselves a little noisy, in much the same way for related
    # estimators. For the plain means the exact error is known, and it sets the scale.
    scales = {
        base: error_of_mean(winnings, base) / rough
        for name, base in BASES.items()
        if (rough := jackknife(replicates[name])) > _DUST
    }
    hands = int(winnings.totals["hands"])
    rows = {}
    for name, values in replicates.items():
        base = BASES.get(name.rpartition("_")[2], trusted_base(winnings))
        if name in BASES:
            found = Winrate(*map(float, winrate_of(winnings.plain[base])))
            reaches = float(t_quantile(degrees_of_freedom(winnings.plain[base])))
        else:
            reaches = reach(winnings)
            found = _winrate(values[0], jackknife(values) * scales.get(base, 1.0), reaches)
        doubt = _doubt(name, winnings, values - replicates["raw"])
        rows[name] = _row(found, reaches, hands, doubt)
    if corrected is not None:
        rows["corrected"] = _corrected_row(corrected, winnings)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("estimator")


def headline_of(estimates: pd.DataFrame, duplicate: bool, corrected_share: float) -> str:
    """The estimator to quote. The order is fixed: picking the narrowest would flatter it."""
    if corrected_share >= _LEAST_CORRECTED and estimates["doubt"]["corrected"] != _FAR_FROM_RAW:
        return "corrected"
    reliable = estimates.index[np.asarray(estimates["reliable"])]
    # A deal's rotations cancel most card luck, so taking it out again only adds noise.
    order = ("equity",) if duplicate else ("card_luck", "equity")
    return next((name for name in order if name in reliable), "raw")
