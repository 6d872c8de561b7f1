"""The outcome of a run, in plain sentences."""

import math

from arena.results.cells import interval, number, typeset
from arena.results.findings import Finding, Kind, of_kind
from arena.results.table import Row
from arena.runner.order import winner_and_loser
from arena.runner.standings import Standings

_MOST_PAIRS_NAMED = 4


def findings_of(standings: Standings) -> list[Finding]:
    ranking = standings.rows.get("ranking")
    if not ranking:
        best = max(standings.rows["results"], key=lambda row: row["bb_per_100"])
        return [Finding(Kind.ANSWER, f"The best result is {best['player']}'s: {_winrate(best)}.")]
    differences = _differences(standings.rows["cross_table"])
    if not standings.balanced:
        return of_kind(Kind.ANSWER, [differences, *not_compared(standings)])
    first = ranking[0]
    last = ranking[-1]
    order = (
        f"{first['agent']} comes first with {_winrate(first)}, "
        f"and {last['agent']} last with {_winrate(last)}."
    )
    return of_kind(Kind.ANSWER, [order, differences])


def not_compared(standings: Standings) -> list[str]:
    """A sentence on the pairs that never met, if there are any."""
    pairs = standings.not_compared
    if len(pairs) > _MOST_PAIRS_NAMED:
        return [f"{len(pairs):,} pairs of agents never met, so they are not compared."]
    named = "; ".join(" and ".join(pair) for pair in pairs)
    return [f"Not compared, since they never met: {named}."] if pairs else []


def _winrate(row: Row) -> str:
    doubt = "no interval"
    if not math.isnan(row["low"]):
        doubt = f"95% interval {interval(row['low'], row['high'])}"
    return typeset(f"{number(row['bb_per_100'])} bb/100 ({doubt})")


def _differences(pairs: list[Row]) -> str:
    if all(math.isnan(pair["se"]) for pair in pairs):
        return "With no intervals, this run cannot tell a real difference from luck."
    real = [pair for pair in pairs if pair["real"]]
    allowing = ", allowing for the number of comparisons" if len(pairs) > 1 else ""
    if not real:
        return f"No difference between two agents that met is larger than luck explains{allowing}."
    if len(real) > _MOST_PAIRS_NAMED:
        return f"{len(real)} of the {len(pairs)} differences are real{allowing}."
    sentence = f"Beyond luck{allowing}: {'; '.join(map(_win, real))}."
    if len(real) < len(pairs):
        sentence += " The other pairs that met are too close to call."
    return sentence


def _win(pair: Row) -> str:
    return " beats ".join(winner_and_loser(pair))
