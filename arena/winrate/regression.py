"""Least squares of results on starting hand, stack depth, position, opponents and time."""

import numpy as np
import pandas as pd

from arena.util.arrays import Floats
from arena.winrate.estimators import mean_of
from arena.winrate.opponents import TYPE_WORDS, TYPES
from arena.winrate.spread import jackknife, reach, without_each
from arena.winrate.starting_hands import HIDDEN
from arena.winrate.sums import DEPTH, DEPTHS, ONE, OPPONENT, POSITION, TIME, Winnings
from arena_envs.cards.notation import STARTING_HANDS
from arena_envs.engine.positions import POSITIONS

FEWEST_HANDS = 200  # at a level, for it to get an interval
COLUMNS = ["factor", "level", "against", "hands", "bb_per_100", "se", "low", "high"]

_LEAST_VARIATION = 3.0  # as a sum of squares that the other terms leave unexplained
_FACTORS = {
    "stack depth": (DEPTH, DEPTHS),
    "position": (POSITION, POSITIONS),
    "opponents": (OPPONENT, TYPES),
}


def in_words(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of the regression, with the opponents' types described."""
    return rows.replace({"level": TYPE_WORDS, "against": TYPE_WORDS})


def _terms(hands: Floats, gram: Floats) -> dict[int, tuple[str, str, str, float]]:
    """The values to regress on. Each factor's commonest level is what the rest are set against."""
    terms = {}
    for factor, (first, levels) in _FACTORS.items():
        counts = hands[first : first + len(levels)]
        usual = 0 if factor == "position" and counts[0] else int(counts.argmax())
        for i, level in enumerate(levels):
            if i != usual:
                terms[first + i] = (factor, level, levels[usual], counts[i])
    terms[TIME] = ("time", "last hand", "first hand", hands[ONE])
    kept: list[int] = []
    for value in terms:
        # A level that hardly occurs, or that the others all but imply, cannot be estimated.
        trial = [*kept, value]
        if np.linalg.eigvalsh(gram[np.ix_(trial, trial)])[0] > _LEAST_VARIATION:
            kept = trial
    return {value: terms[value] for value in kept}


def regression_of(winnings: Winnings, base: int, with_cards: bool) -> pd.DataFrame:
    """Each level's effect in bb/100 with all else held equal, and its 95% interval.

    The rows for opponents compare a table full of one type with a table full of another. Those
    for starting hands are winrates in this player's average conditions.
    """
    by_hand = winnings.by_hand if with_cards else winnings.by_hand.sum(axis=1, keepdims=True)
    by_hand, products = without_each(by_hand), without_each(winnings.products)
    means = mean_of(by_hand, by_hand[..., [ONE]])
    # Taking out each starting hand's means stands in for 169 more columns.
    gram = products - by_hand.transpose(0, 2, 1) @ means
    hands = products[0, ONE]
    terms = _terms(hands, gram[0])
    used = list(terms)
    inverse = np.linalg.pinv(gram[:, used][:, :, used], 1e-10, hermitian=True)
    effects = (inverse @ gram[:, used, base, None])[..., 0]
    labels = list(terms.values())
    if with_cards:
        conditions = means[:, :HIDDEN][..., used] - hands[used] / hands[ONE]
        adjusted = means[:, :HIDDEN, base] - (conditions @ effects[..., None])[..., 0]
        effects = np.hstack([effects, adjusted])
        dealt = zip(STARTING_HANDS, by_hand[0, :HIDDEN, ONE], strict=True)
        labels += [("starting hand", name, "", count) for name, count in dealt]
    table = pd.DataFrame(labels, columns=COLUMNS[:4])
    table["hands"] = table["hands"].astype(float).round().astype(int)
    table["bb_per_100"] = 100 * effects[0]
    has_interval = (table["hands"] >= FEWEST_HANDS) & np.isfinite(reach(winnings))
    table["se"] = np.where(has_interval, 100 * jackknife(effects), np.nan)
    table["low"] = table["bb_per_100"] - reach(winnings) * table["se"]
    table["high"] = table["bb_per_100"] + reach(winnings) * table["se"]
    return table[table["hands"] > 0].reset_index(drop=True)
