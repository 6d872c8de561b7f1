"""What `arena field` finds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from arena.field.read_check import ReadCheck
from arena.log.roster import Roster
from arena.results.findings import Finding, sentences
from arena.stats.shrinkage import Shrinkage
from arena.util.arrays import divide
from arena_envs.errors import InputError

Structure = Literal["groups", "overlapping groups", "continuum", "too few players"]


@dataclass(frozen=True)
class Field:
    """The players of a log. docs/players.md describes each table's columns."""

    players: pd.DataFrame
    groups: pd.DataFrame
    structure: Structure
    statistics: pd.DataFrame
    # A row for each player and a column for each statistic:
    rates: pd.DataFrame
    imputed: pd.DataFrame
    opportunities: pd.DataFrame
    predicted: pd.DataFrame
    read_check: ReadCheck | None
    findings_with_kinds: list[Finding]
    player: str | None  # the one asked about, or else the owner of the files
    min_hands: int  # of the players who set the groups
    map_share: float  # of the squared distances between them, that the map keeps
    _roster: Roster
    _shrinkage: Shrinkage

    @property
    def findings(self) -> list[str]:
        return sentences(self.findings_with_kinds)

    def read(self, player: str) -> pd.DataFrame:
        """One player: each rate so far, its long-run prediction, and everybody else's rate."""
        name = self._roster.names[self._roster.only(self._roster.matching(player), repr(player))]
        if name not in self.rates.index:
            raise InputError(f"{name!r} has no hands that pass the filters")
        opportunities = self.opportunities.loc[name].to_numpy(float)
        rate, predicted = self.rates.loc[name].to_numpy(), self.predicted.loc[name].to_numpy()
        low, high = self._shrinkage.interval(predicted, opportunities)
        others = divide(
            self.statistics["times"].to_numpy() - np.nan_to_num(rate * opportunities).round(),
            self.statistics["opportunities"].to_numpy() - opportunities,
        )
        columns = {"rate": rate, "imputed": self.imputed.loc[name]}
        columns |= {"opportunities": self.opportunities.loc[name], "predicted": predicted}
        columns |= {"ci95_low": low, "ci95_high": high, "others": others}
        return pd.DataFrame(columns, index=self.statistics.index)
