"""The ranking, and the cross-table that says which differences are real."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from arena.results.table import Row
from arena.stats.intervals import t_quantile
from arena.tournament.scores import MatchupScores

FAMILY_ERROR = 0.05


def ranking(matchups: Sequence[MatchupScores]) -> list[Row]:
    """Each agent's mean winrate over its matchups with others, best first."""
    played: dict[str, list[MatchupScores]] = {}
    for scores in _contested(matchups):
        for agent in dict.fromkeys(scores.matchup.names):
            played.setdefault(agent, []).append(scores)
    rows = [
        {"agent": agent, "matchups": len(own), "hands": sum(scores.hands for scores in own)}
        | _mean_of([(scores, scores.weights(agent)) for scores in own])
        for agent, own in played.items()
    ]
    return _without_p(sorted(rows, key=lambda row: -row["bb_per_100"]))


def cross_table(matchups: Sequence[MatchupScores], order: Sequence[str]) -> list[Row]:
    """For each pair that met, half the gap between their winrates at the same tables.

    Heads-up and without rake, that is what one wins from the other. `real` holds where the method
    of Holm (1979) finds a difference, so the chance of any false finding is at most 5%.
    """
    place = {agent: i for i, agent in enumerate(order)}
    meetings: dict[tuple[str, str], list[tuple[MatchupScores, NDArray[np.float64]]]] = {}
    for scores in _contested(matchups):
        for agent, other in combinations(
            sorted(set(scores.matchup.names), key=place.__getitem__), 2
        ):
            gap = (scores.weights(agent) - scores.weights(other)) / 2
            meetings.setdefault((agent, other), []).append((scores, gap))
    pairs = sorted(meetings, key=lambda pair: (place[pair[0]], place[pair[1]]))
    rows: list[Row] = [
        {"agent": pair[0], "opponent": pair[1]} | _mean_of(meetings[pair]) for pair in pairs
    ]
    real = True
    for rank, row in enumerate(sorted(rows, key=lambda row: row["p"])):
        row["real"] = real = real and bool(row["p"] <= FAMILY_ERROR / (len(rows) - rank))
    return rows


def _contested(matchups: Iterable[MatchupScores]) -> list[MatchupScores]:
    return [scores for scores in matchups if len(set(scores.matchup.names)) > 1]


def _without_p(rows: list[Row]) -> list[Row]:
    return [{key: value for key, value in row.items() if key != "p"} for row in rows]


def _mean_of(terms: Sequence[tuple[MatchupScores, NDArray[np.float64]]]) -> Row:
    """The mean of independent winrates, with the degrees of freedom of Welch (1947)."""
    from scipy import special

    rates = [scores.winrate(weights) for scores, weights in terms]
    mean = float(np.mean([rate.bb_per_100 for rate in rates]))
    variances = np.array([rate.se for rate in rates]) ** 2 / len(rates) ** 2
    se = float(np.sqrt(variances.sum()))
    if not se > 0:
        reach, p = se, 0.0 if se == 0 and mean else 1.0
    else:
        degrees = se**4 / (variances**2 / [scores.degrees for scores, _ in terms]).sum()
        reach, p = t_quantile(degrees) * se, float(2 * special.stdtr(degrees, -abs(mean) / se))
    return {"bb_per_100": mean, "se": se, "low": mean - reach, "high": mean + reach, "p": p}
