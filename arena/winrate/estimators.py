"""The estimators, in big blinds a hand. Each takes sums with any number of parts, for each part.

The eight of `eight_estimates` are from "Denoising poker's variance" (Multipotentialmike, 2022),
where HIOS is Heuristic Incomplete Outcome Stratification. Card luck is a control variate.
"""

from typing import Any

import numpy as np

from arena.util.arrays import Floats
from arena.winrate.card_luck import MEASURES, ON_HOLE, board_weight
from arena.winrate.flops import ON_FLOP
from arena.winrate.starting_hands import DEALT, FLOP_COUNTS, HIDDEN
from arena.winrate.sums import EQUITY, LUCK, ONE, RAW, Sums

BASES = {"raw": RAW, "equity": EQUITY}

_FLOP_SHARES = FLOP_COUNTS / FLOP_COUNTS.sum(axis=1, keepdims=True)
_PRIOR_HANDS = 300  # the card-luck coefficients are shrunk as if by this many luckless hands


def mean_of(sums: Floats, counts: Floats, otherwise: Any = 0.0) -> Floats:
    # Counts may be differences of floats, so "none" is not tested as equality with zero.
    return np.where(counts > 0.5, sums / np.maximum(counts, 0.5), otherwise)


def eight_estimates(sums: Sums, first: Any, end: Any, with_cards: bool) -> dict[str, Floats]:
    """Each part's hands are numbered from `first` up to `end`. Without cards, only four."""
    plain, once, twice = sums.powers.transpose(1, 2, 0)
    # A least-squares slope through running totals is a mean with these parabolic weights.
    weighted = (first + end) * once - twice - 1.0 * first * end * plain
    means = {name: mean_of(plain[base], plain[ONE]) for name, base in BASES.items()}
    estimates = means | {
        f"ols_{name}": mean_of(weighted[base], weighted[ONE], means[name])
        for name, base in BASES.items()
    }
    if with_cards:
        counts = np.ascontiguousarray(sums.strata[..., ONE])
        won = {name: np.ascontiguousarray(sums.strata[..., base]) for name, base in BASES.items()}
        dealt = counts.sum(axis=2)
        for name in BASES:
            estimates[f"hios_start_{name}"] = _reweighted(dealt, won[name].sum(axis=2), means[name])
        for name in BASES:
            totals = _with_usual_flops(counts, won[name])
            estimates[f"hios_flop_{name}"] = _reweighted(dealt, totals, means[name])
    return estimates


def _reweighted(dealt: Floats, won: Floats, overall: Floats) -> Floats:
    """Weight each starting hand as a fair deck would. One never dealt takes the overall mean."""
    hands = dealt.sum(axis=1)
    known = mean_of(won[:, :HIDDEN], dealt[:, :HIDDEN], overall[:, None]) @ DEALT
    return mean_of(known * (hands - dealt[:, HIDDEN]) + won[:, HIDDEN], hands)


def _with_usual_flops(counts: Floats, won: Floats) -> Floats:
    """What each starting hand would have won had its flops come in their true proportions.

    An empty stratum takes the mean of its class of flop over all hands, shifted by how far this
    hand's flops did better or worse than their classes. A class never seen takes all flops' mean.
    """
    seen, on_flop = counts[:, :HIDDEN, :ON_FLOP], won[:, :HIDDEN, :ON_FLOP]
    flops, flop_totals = seen.sum(axis=2), on_flop.sum(axis=2)
    any_flop = mean_of(flop_totals.sum(axis=1), flops.sum(axis=1))
    classes = mean_of(on_flop.sum(axis=1), seen.sum(axis=1), any_flop[:, None])
    shifts = mean_of(flop_totals - np.einsum("phc,pc->ph", seen, classes), flops)
    means = mean_of(on_flop, seen, classes[:, None, :] + shifts[:, :, None])
    totals: Floats = won.sum(axis=2)
    totals[:, :HIDDEN] += flops * np.einsum("phc,hc->ph", means, _FLOP_SHARES) - flop_totals
    return totals


def card_luck_totals(products: Floats, base: int) -> Floats:
    """Each group's winnings less its card luck.

    What luck is worth is fitted on the other groups, so that the fit adds no bias.
    """
    luck = slice(LUCK, LUCK + MEASURES)
    others = products.sum(axis=0) - products
    gram = others[:, luck, luck].copy()
    diagonal = np.arange(MEASURES)
    shrinkage = 1 + _PRIOR_HANDS / np.maximum(others[:, ONE, ONE, None], 1)
    gram[:, diagonal, diagonal] = gram[:, diagonal, diagonal] * shrinkage + 1.0
    worth = np.linalg.solve(gram, others[:, luck, base, None])[..., 0]
    worth[:, ON_HOLE:] *= board_weight(products[:, ONE, ONE].sum())
    totals: Floats = products[:, ONE, base] - (worth * products[:, ONE, luck]).sum(axis=1)
    return totals
