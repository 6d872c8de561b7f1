"""What a classifier is shown of a hand and of a player.

Only what every log shows is used: no hole cards, names or currency. Amounts are in big blinds or
pots, and rounded, so that the size of a chip does not show.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.likeness.betting import Betting
from arena.log.batch import Batch
from arena.log.pots import pots_in_big_blinds
from arena.log.schema import ANONYMOUS
from arena.stats.catalogue import STATISTICS
from arena.stats.counting import OpportunityCounts
from arena.util.arrays import divide
from arena_envs.engine.codes import ANTE, FLOP, PREFLOP, RIVER, STREETS, TURN

PLAYER_HANDS = 100
_BUY_IN = 100  # big blinds
_STEPS = {"big_blinds": 0.1, "multiple": 0.1, "pot_share": 0.05}


class Size(NamedTuple):
    description: str
    streets: tuple[int, ...]
    level: int
    unit: str  # a column of `Betting.bets`


_POSTFLOP = (FLOP, TURN, RIVER)
_SIZES = {
    "open_size": Size("An opening raise, in big blinds", (PREFLOP,), 0, "big_blinds"),
    "three_bet_size": Size("A 3-bet, in times the raise", (PREFLOP,), 1, "multiple"),
    "four_bet_size": Size("A 4-bet, in times the 3-bet", (PREFLOP,), 2, "multiple"),
    "flop_bet_size": Size("A flop bet, in pots", (FLOP,), 0, "pot_share"),
    "turn_bet_size": Size("A turn bet, in pots", (TURN,), 0, "pot_share"),
    "river_bet_size": Size("A river bet, in pots", (RIVER,), 0, "pot_share"),
    "raise_size": Size("A post-flop raise, in times the bet", _POSTFLOP, 1, "multiple"),
    "round_open": Size("Opening raises in whole half big blinds", (PREFLOP,), 0, "round"),
    "round_three_bet": Size("3-bets in whole half big blinds", (PREFLOP,), 1, "round"),
    "round_bet": Size("Post-flop bets in whole half big blinds", _POSTFLOP, 0, "round"),
}
_HABITS = {
    "open_habit": Size("Opening raises of the player's usual size", (PREFLOP,), 0, "big_blinds"),
    "bet_habit": Size("Post-flop bets of the player's usual size", _POSTFLOP, 0, "pot_share"),
}
_ON_STACKS = ("short_stack", "full_stack")

STACK_FEATURES = {
    "least_stack": "The smallest stack, in big blinds",
    "median_stack": "The median stack, in big blinds",
    "most_stack": "The largest stack, in big blinds",
    "even_stack": f"Starts with exactly {_BUY_IN} big blinds, of hands dealt",
    **{name: STATISTICS[name].definition for name in _ON_STACKS},
}
TIME_FEATURES = {
    "seconds": "Seconds that a hand takes",
    "seconds_per_action": "Seconds that a hand takes for each action",
}
DESCRIPTIONS = {
    "seats": "Players dealt in",
    "pot": "The final pot, in big blinds",
    "actions": "Actions in a hand",
    **{f"{street}_actions": f"Actions in a hand ({street})" for street in STREETS},
    **{name: size.description for name, size in (_SIZES | _HABITS).items()},
    **{name: statistic.definition for name, statistic in STATISTICS.items()},
    **STACK_FEATURES,
    **TIME_FEATURES,
}
RATES = {*STATISTICS, *_HABITS, "even_stack", *(n for n, s in _SIZES.items() if s.unit == "round")}


def hand_features(batch: Batch, betting: Betting, seconds: NDArray[np.float64]) -> pd.DataFrame:
    """A row for each hand. A rate is over its seats, and NaN where the spot did not come up."""
    is_decision = batch["action_kind"] < ANTE
    pots = _rounded(pots_in_big_blinds(batch), _STEPS["big_blinds"])
    columns = {"seats": batch.seats, "pot": pots}
    columns["actions"] = np.bincount(batch.hand_of_action, is_decision, len(batch))
    for code, street in enumerate(STREETS):
        is_here = is_decision & (batch["action_street"] == code)
        columns[f"{street}_actions"] = np.bincount(batch.hand_of_action, is_here, len(batch))
    columns["seconds"] = np.round(seconds)
    columns["seconds_per_action"] = columns["seconds"] / np.maximum(columns["actions"], 1)
    shared = _by_row(batch, betting, batch.hand_of_seat, len(batch))
    return shared.join(pd.DataFrame(columns))


def player_features(
    batch: Batch, betting: Betting, most: int, rng: np.random.Generator
) -> pd.DataFrame:
    """A row for each of at most so many named players, from their first PLAYER_HANDS hands."""
    players = pd.Series(batch["seat_player"])
    hands = players[players != ANONYMOUS].value_counts().sort_index()
    chosen = pd.Index(rng.permutation(hands.index[hands >= PLAYER_HANDS])[:most])
    is_early = players.groupby(players).cumcount() < PLAYER_HANDS
    rows = np.where(is_early, chosen.get_indexer(players), -1)
    features = _by_row(batch, betting, rows, len(chosen))
    features["seats"] = pd.Series(np.repeat(batch.seats, batch.seats)).groupby(rows).mean()
    for name, size in _HABITS.items():
        sizes = _sizes(betting, size, rows)
        usual = sizes.groupby(level=0).value_counts(normalize=True)
        features[name] = usual.groupby(level=0).max()
    return features


def _by_row(batch: Batch, betting: Betting, rows: NDArray[np.int64], count: int) -> pd.DataFrame:
    """Rates, sizes and stacks, with each seat counted in its row unless that is negative."""
    counts = OpportunityCounts(list(STATISTICS.values()), count)
    counts.add(batch, rows)
    rates = pd.DataFrame(divide(counts.done, counts.opportunities), columns=counts.names)

    columns = {
        name: _sizes(betting, size, rows).groupby(level=0).mean() for name, size in _SIZES.items()
    }
    stacks = batch["seat_stack"] / np.repeat(batch["big_blind"], batch.seats)
    by_row = pd.Series(_rounded(stacks, _STEPS["big_blinds"])).groupby(rows)
    columns["least_stack"] = by_row.min()
    columns["median_stack"] = by_row.median()
    columns["most_stack"] = by_row.max()
    columns["even_stack"] = pd.Series(stacks == _BUY_IN).groupby(rows).mean()
    return rates.join(pd.DataFrame(columns))


def _sizes(betting: Betting, size: Size, rows: NDArray[np.int64]) -> "pd.Series[float]":
    """Each bet of this kind, indexed by its seat's row."""
    bets = betting.bets
    bets = bets[bets["street"].isin(size.streets) & (bets["level"] == size.level)]
    if size.unit == "round":
        values = (2 * bets["big_blinds"].to_numpy() % 1 == 0).astype(float)
    else:
        values = _rounded(bets[size.unit].to_numpy(), _STEPS[size.unit])
    return pd.Series(values, rows[bets["seat"]])


def _rounded(values: NDArray[np.float64], step: float) -> NDArray[np.float64]:
    return np.round(np.round(values / step) * step, 2)
