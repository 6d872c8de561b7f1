"""Everything that `estimate_winrate` measures."""

from dataclasses import dataclass

import pandas as pd

from arena.winrate.money import Money
from arena.winrate.regulars import Regulars


@dataclass(frozen=True, repr=False)
class Measures:
    """Winrates are in bb/100 and intervals are 95%. docs/winrate.md describes the tables."""

    player: str
    hands: int
    samples: int
    all_ins: int
    hidden_all_ins: int  # left at their real result, as a hand was not shown
    corrected_hands: int  # those whose luck the run took out
    headline: str  # the estimator to quote
    estimators: pd.DataFrame
    left_out: dict[str, str]  # method: reason
    centrewire: pd.DataFrame
    starting_hands: pd.DataFrame | None
    regression: pd.DataFrame
    money: Money
    habits: pd.DataFrame
    regulars: Regulars  # whom the habits are set against
    is_bot: bool

    @property
    def leaks(self) -> pd.DataFrame:
        """The rows of `starting_hands` that stand out, the costliest first."""
        if (table := self.starting_hands) is None:
            return pd.DataFrame()
        cost = table["shortfall"] * table["dealt"] / self.hands
        return table.assign(cost=cost)[table["leak"]].sort_values("cost", ascending=False)

    @property
    def effects(self) -> pd.DataFrame:
        """The rows of `regression` that have an error, apart from the starting hands."""
        return self.regression[self.regression["factor"] != "starting hand"].dropna(subset="se")
