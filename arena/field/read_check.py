"""How good the quick reads are, on players whom the model did not learn from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.field.census import BLOCK_HANDS, NAMES, Census
from arena.field.quick_read import Reader
from arena.stats.intervals import Z_95
from arena.stats.shrinkage import tune_shrinkage
from arena.util.arrays import divide

FIRST_HANDS = 30
FOLDS = 5

# The rates that a player's display usually shows, and on which reads are scored.
HEADLINE = [
    *("vpip", "pfr", "open_raise", "limp", "cold_call", "three_bet", "squeeze"),
    *("fold_to_three_bet", "four_bet", "steal", "fold_to_steal", "saw_flop"),
    *("cbet_flop", "fold_to_cbet_flop", "cbet_turn", "donk_flop", "check_raise", "fold_to_bet"),
    *("aggression", "aggression_flop", "aggression_turn", "aggression_river"),
    *("went_to_showdown", "won_at_showdown", "won_when_saw_flop"),
]


@dataclass(frozen=True)
class ReadCheck:
    """`ratio` is the mean over HEADLINE of the read's squared error over tuned shrinkage's."""

    players: int
    ratio: float
    ci95: tuple[float, float]
    shrinkage_over_raw: float
    coverage: float  # of the later rates by the reads' 95% intervals, widened for their own noise
    statistics: pd.DataFrame


def check_reads(census: Census, rng: np.random.Generator) -> ReadCheck:
    """Predict each followed player's later hands from their first 30, cross-validated by player."""
    blocks, players = FIRST_HANDS // BLOCK_HANDS, len(census.followed)
    done = census.early_done[:, blocks]
    opportunities = census.early_opportunities[:, blocks]
    later_opportunities = census.opportunities[census.followed] - opportunities
    later = divide(census.done[census.followed] - done, later_opportunities, 0.0)
    known = (later_opportunities > 0).astype(float)

    raw, shrunk, read, reach = np.zeros((4, *done.shape))
    folds = rng.permutation(players) % FOLDS
    for fold in range(FOLDS):
        taught, tested = np.flatnonzero(folds != fold), folds == fold
        first = done[tested], opportunities[tested]
        # The rival is tuned on exactly the error by which it is judged.
        rival = tune_shrinkage(done[taught], opportunities[taught], later[taught], known[taught])
        reader = Reader(census, taught, HEADLINE)
        raw[tested] = np.where(first[1] > 0, divide(*first), rival.mean)
        shrunk[tested], read[tested] = rival.rates(*first), reader.predict(*first)
        ends = reader.shrinkage.interval(read[tested], first[1])
        reach[tested] = np.where(later[tested] < read[tested], *ends) - read[tested]

    scored = [i for i in map(NAMES.index, HEADLINE) if ((shrunk - later) * known)[:, i].any()]
    errors = np.array([((guess - later) ** 2 * known)[:, scored] for guess in (raw, shrunk, read)])
    means = errors.sum(1) / known[:, scored].sum(0)
    resampled = rng.multinomial(players, np.full(players, 1 / players), 1000) @ errors[1:]
    low, high = np.quantile(divide(resampled[1], resampled[0], 1.0).mean(1), [0.025, 0.975])
    noise = divide(read * (1 - read), later_opportunities, 0.0)
    covered = ((read - later) ** 2 <= reach**2 + Z_95**2 * noise)[:, scored]
    table = pd.DataFrame(
        {"raw": means[0], "shrinkage": means[1], "read": means[2], "ratio": means[2] / means[1]},
        index=pd.Index([NAMES[i] for i in scored], name="statistic"),
    )
    return ReadCheck(
        players,
        float(table["ratio"].mean()),
        (float(low), float(high)),
        float(divide(means[1], means[0], 1.0).mean()),
        float(np.average(covered, weights=known[:, scored])),
        table,
    )
