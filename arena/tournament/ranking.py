"""The ranking, and the cross-table that says which differences are real."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from arena.results.table import Row
from arena.stats.intervals import FAMILY_ERROR, Winrate, mean_of_winrates, winrate_with_error
from arena.tournament.scores import MatchupScores
from arena.tournament.shared_deals import error_of_mean


def ranking(matchups: Sequence[MatchupScores]) -> list[Row]:
    """Each agent's mean winrate over its matchups with others, the highest first."""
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
    """The mean of winrates from different matchups, and `p` for its being zero."""
    from scipy import special

    rates = Winrate(*np.transpose([scores.winrate(weights) for scores, weights in terms]))
    each_degrees = [scores.degrees for scores, _ in terms]
    mean, degrees = mean_of_winrates(rates, each_degrees, np.ones(len(terms)))
    shared = [(scores.shared, weights) for scores, weights in terms if scores.shared]
    if len(shared) > 1 and mean.se > 0:
        se, degrees = error_of_mean(shared)
        mean = winrate_with_error(mean.bb_per_100, se, degrees)
    if mean.se > 0:
        p = float(2 * special.stdtr(degrees, -abs(mean.bb_per_100) / mean.se))
    else:
        p = 0.0 if mean.se == 0 and mean.bb_per_100 else 1.0
    return mean._asdict() | {"p": p}
