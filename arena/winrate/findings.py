"""What a player won, where it went and which habits stand out, in plain sentences."""

from typing import Any

import pandas as pd

from arena.log.currencies import money_text
from arena.results.cells import counted
from arena.results.findings import Finding, Kind, of_kind
from arena.winrate.habits import FEWEST_WINNERS, HABITS
from arena.winrate.money import Money
from arena.winrate.regulars import REGULAR_HANDS, Regulars


def what_was_won(player: str, money: Money) -> str:
    parts = [
        f"{'lost' if row.net < 0 else 'won'} {money_text(abs(row.net), row.currency, signed=False)}"
        f" in {counted(row.hands, 'hand')}"
        for row in money.totals.itertuples()
    ]
    return f"{player} {', and '.join(parts)}."


def where_it_goes(money: Money) -> list[str]:
    """A sentence or two for each currency."""
    lines = []
    for row in money.totals.itertuples():
        opening = f"In {row.currency}, the" if len(money.totals) > 1 else "The"
        lines.append(
            f"{opening} result is {money_text(row.showdown, row.currency)} at showdown and "
            f"{money_text(row.non_showdown, row.currency)} without.{_rake(row)}"
        )
    return lines


def _rake(row: Any) -> str:
    paid = money_text(row.rake, row.currency, signed=False)
    if row.unknown_rake == row.hands:
        return " The rake is unknown, and has not been taken off."
    if row.unknown_rake:
        return f" The rake took {paid}, and is unknown in {counted(row.unknown_rake, 'hand')}."
    if not row.rake:
        return ""
    unraked = money_text(row.net + row.rake, row.currency)
    return f" The rake took {paid}; before it, the result was {unraked}."


def habit_findings(habits: pd.DataFrame, regulars: Regulars) -> list[Finding]:
    if habits.empty:
        opening = "This player's habits cannot be set against those of winning regulars"
        return [Finding(Kind.TOO_LITTLE_DATA, f"{opening}: {_why_not(regulars)}.")]
    leaks = habits[habits["leak"] != ""]
    whom = f"the {len(regulars.winners):,} winning regulars at {regulars.tables}"
    if leaks.empty:
        tested = counted(len(habits), "statistic")
        return [Finding(Kind.DETAIL, f"None of {tested} lies clearly outside the range of {whom}.")]
    caution = f"Habits are set against {whom}. A difference does not show what it costs."
    return [*of_kind(Kind.LEAK, map(_leak, leaks.itertuples())), Finding(Kind.DETAIL, caution)]


def _why_not(regulars: Regulars) -> str:
    where = f"{REGULAR_HANDS} hands at {regulars.tables}"
    if not regulars.are_named:
        return "the site does not name opponents, so none can be followed from hand to hand"
    if len(regulars.winners) >= FEWEST_WINNERS:
        return "too few chances came for any statistic"
    if not regulars.number:
        return f"no opponent has {where}"
    return (
        f"of {counted(regulars.number, 'opponent')} with {where}, fewer than {FEWEST_WINNERS} "
        "are likely winners once luck is allowed for"
    )


def _leak(row: Any) -> str:
    habit = HABITS[row.statistic]
    fault = habit.high if row.leak == "high" else habit.low
    return (
        f"Leak: {fault}. This player {habit.measures} in {row.rate:.0%} of {row.opportunities:,} "
        f"chances, and winning regulars in {row.regulars_low:.0%} to {row.regulars_high:.0%}."
    )
