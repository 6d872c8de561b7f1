"""A mend in words. They say all that it does, so that its reader can make it."""

import math

from arena.leaks.mends import Mend
from arena.stats.intervals import Winrate

_GERUNDS = {
    "fold": "folding",
    "check": "checking",
    "call": "calling",
    "bet": "betting",
    "raise": "raising by",
}
_SIZES = {0.5: "half the pot", 1.0: "the pot"}


def spot_words(mend: Mend) -> str:
    return ", ".join(condition.words for condition in mend.spot)


def sentence_of(mend: Mend, frequency: float, gain: Winrate) -> str:
    spot = spot_words(mend)
    does = f"{mend.does}s {mend.move.words}".strip()
    often = f"{frequency:.0%}" if frequency >= 0.01 else "under 1%"
    return (
        f"{spot[0].upper()}{spot[1:]}, it {does} {often} of the time; {_instead(mend)} "
        f"gains {gain.bb_per_100:,.1f} bb/100 ({gain.low:,.1f} to {gain.high:,.1f})."
    )


def _instead(mend: Mend) -> str:
    if mend.size is None:
        return f"{_GERUNDS[mend.better]} instead"
    fraction = mend.alternative
    if fraction == math.inf:
        action = "going all-in"
    else:
        action = f"{_GERUNDS[mend.better]} {_SIZES.get(fraction, f'{fraction:g} times the pot')}"
    may_be_barred = mend.owes and mend.does != mend.better
    return f"{action} instead, where it may raise," if may_be_barred else f"{action} instead"
