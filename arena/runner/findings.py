"""The outcome of a run, in plain sentences."""

import math

from arena.results.cells import interval, number, typeset
from arena.results.findings import Finding, Kind, of_kind
from arena.results.table import Row
from arena.runner.order import winner_and_loser
from arena.runner.standings import Standings

_MOST_PAIRS_NAMED = 4
_MOST_AGENTS_NAMED = 6
_IN_COMPANY = (
    "At three or more seats an edge is half the gap between two winrates at the same tables, "
    "so it depends on the company."
)


def findings_of(standings: Standings) -> list[Finding]:
    ranking = standings.rows.get("ranking")
    if not ranking:
        best = max(standings.rows["results"], key=lambda row: row["bb_per_100"])
        return [Finding(Kind.ANSWER, f"The best result is {best['player']}'s: {_winrate(best)}.")]
    said = [who_is_best(standings), _differences(standings.rows["cross_table"])]
    return of_kind(Kind.ANSWER, [*said, *not_compared(standings)])


def who_is_best(standings: Standings) -> str:
    """For standings that have a ranking."""
    ranking = standings.rows["ranking"]
    first = ranking[0]
    if len(ranking) == 2:
        pair = standings.rows["cross_table"][0]
        edge = f"edge over {pair['opponent']} is {_winrate(pair)}."
        if standings.best:
            answer = f"{standings.best} is best: its {edge}"
        else:
            answer = f"Neither agent is shown to be best: {pair['agent']}'s {edge}"
    elif standings.best:
        answer = (
            f"{standings.best} is best: it beats each of the other {len(ranking) - 1} beyond luck. "
            f"Its smallest edge is {typeset(number(first['worst']))} bb/100, "
            f"over {first['worst_opponent']}."
        )
    else:
        answer = f"No agent is shown to be best. {_why_none(standings)}"
    is_heads_up = len(standings.rows["results"][0]["matchup"]) == 2
    return answer if is_heads_up else f"{answer} {_IN_COMPANY}"


def _why_none(standings: Standings) -> str:
    ranking = standings.rows["ranking"]
    pairs = standings.rows["cross_table"]
    losers = {winner_and_loser(pair)[1] for pair in pairs if pair["real"]}
    unbeaten = [row["agent"] for row in ranking if row["agent"] not in losers]
    if not unbeaten:
        mix = [
            f"{row['nash_weight']:.0%} {row['agent']}" for row in ranking if row["nash_weight"] > 0
        ]
        if not mix:
            return "Each loses to another."
        return f"Each loses to another, and the mix that none beats is {_listed(mix)}."
    if len(unbeaten) == len(ranking):
        return "None is shown to beat another."
    if len(unbeaten) == 1:
        return f"Only {unbeaten[0]} is unbeaten, but it is not shown to beat all the others."
    return f"These are unbeaten: {_listed(unbeaten)}."


def _listed(words: list[str]) -> str:
    named = ", ".join(words[:_MOST_AGENTS_NAMED])
    more = len(words) - _MOST_AGENTS_NAMED
    return f"{named} and {more} more" if more > 0 else named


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
