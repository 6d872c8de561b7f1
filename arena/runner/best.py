"""Who is best: what the cross-table says of each agent, which the number of weak ones cannot sway.

It needs only what every stored run holds.
"""

from collections import Counter

import numpy as np

from arena.results.table import Row
from arena.runner.nash import equilibrium, nash_averages, nash_bounds
from arena.runner.order import winner_and_loser
from arena.stats.intervals import FAMILY_ERROR, t_quantile
from arena.util.arrays import Floats


def best_agent(ranking: list[Row], pairs: list[Row]) -> str | None:
    """The one with a real win over every other."""
    wins = Counter(winner_and_loser(pair)[0] for pair in pairs if pair["real"])
    return next((agent for agent, count in wins.items() if count == len(ranking) - 1), None)


def with_nash_and_worst(ranking: list[Row], pairs: list[Row]) -> list[Row]:
    """The ranking's rows with each agent's Nash average and worst matchup."""
    agents = [row["agent"] for row in ranking]
    table = _Gaps(agents, pairs)
    return [
        row | nash | table.worst(place)
        for place, (row, nash) in enumerate(zip(ranking, table.nash(), strict=True))
    ]


class _Gaps:
    """The cross-table as matrices. A pair that never met has a gap of NaN."""

    def __init__(self, agents: list[str], pairs: list[Row]) -> None:
        from scipy import special

        self._agents = agents
        place = {agent: i for i, agent in enumerate(agents)}
        self._gaps = np.full((len(agents), len(agents)), np.nan)
        np.fill_diagonal(self._gaps, 0)
        self._errors = np.zeros_like(self._gaps)
        self._degrees = np.full_like(self._gaps, np.inf)
        for pair in pairs:
            agent = place[pair["agent"]]
            opponent = place[pair["opponent"]]
            self._gaps[agent, opponent] = pair["bb_per_100"]
            self._gaps[opponent, agent] = -pair["bb_per_100"]
            both_ways = ([agent, opponent], [opponent, agent])
            self._errors[both_ways] = pair["se"]
            if pair["se"] > 0:
                # A run stores no degrees of freedom, but the width of its interval tells them.
                quantile = (pair["high"] - pair["bb_per_100"]) / pair["se"]
                self._degrees[both_ways] = special.stdtridf(1 - FAMILY_ERROR / 2, quantile)

    def _reach(self, comparisons: int, of: int | slice = slice(None)) -> Floats:
        """Of intervals so wide that this many hold at once, by Bonferroni's inequality."""
        quantile = t_quantile(self._degrees[of], 1 - FAMILY_ERROR / comparisons)
        return np.asarray(quantile * self._errors[of])

    def nash(self) -> list[Row]:
        count = len(self._agents)
        weights = averages = low = high = np.full(count, np.nan)
        if not np.isnan(self._gaps).any():
            weights = equilibrium(self._gaps)
            averages = nash_averages(self._gaps, weights)
            if not np.isnan(self._errors).any():
                low, high = nash_bounds(self._gaps, self._reach(count * (count - 1) // 2))
        columns = {"nash": averages, "nash_low": low, "nash_high": high, "nash_weight": weights}
        # Adding zero turns the solver's -0.0 into 0.0.
        return [{key: float(columns[key][i]) + 0.0 for key in columns} for i in range(count)]

    def worst(self, agent: int) -> Row:
        """The least of several estimates tends to be too low, so its upper limit allows for all."""
        gaps = self._gaps[agent]
        met = np.setdiff1d(np.flatnonzero(~np.isnan(gaps)), agent)
        opponent = met[gaps[met].argmin()]
        return {
            "worst": float(gaps[opponent]) + 0.0,
            "worst_low": float((gaps - self._reach(1, agent))[met].min()),
            "worst_high": float((gaps + self._reach(len(met), agent))[met].min()),
            "worst_opponent": self._agents[opponent],
        }
