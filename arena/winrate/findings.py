"""A player's measures in plain sentences."""

import math
from typing import Any

import pandas as pd

from arena.log.currencies import money_text
from arena.results.cells import counted
from arena.results.findings import Finding, Kind, of_kind
from arena.stats.intervals import FAMILY_ERROR, t_quantile
from arena.winrate.habits import FEWEST_WINNERS, HABITS
from arena.winrate.leaks import FEWEST_DEALT
from arena.winrate.measures import Measures
from arena.winrate.money import Money
from arena.winrate.names import ESTIMATOR_NAMES
from arena.winrate.regression import in_words
from arena.winrate.regulars import REGULAR_HANDS, Regulars
from arena.winrate.spread import two_figures

_SAMPLES_TO_COMPARE = 30  # with fewer, the ratio of two errors is mostly noise
_SMALLER_ERROR = 0.98  # of the raw mean's, below which the gain is worth a sentence


def findings_of(report: Measures) -> list[Finding]:
    answer = [what_was_won(report.player, report.money), *verdict(report)]
    return [
        *of_kind(Kind.ANSWER, answer + where_it_goes(report.money)),
        *habit_findings(report.habits, report.regulars),
        *starting_hand_findings(report),
        *of_kind(Kind.DETAIL, bot_advice(report) + luck(report)),
        *of_kind(Kind.DETAIL, _samples(report) + _correction(report)),
        *of_kind(Kind.DETAIL, _clear_effects(report) + _gaps(report)),
    ]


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
    return [
        *of_kind(Kind.LEAK, map(_leaking_habit, leaks.itertuples())),
        Finding(Kind.DETAIL, caution),
    ]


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


def _leaking_habit(row: Any) -> str:
    habit = HABITS[row.statistic]
    fault = habit.high if row.leak == "high" else habit.low
    return (
        f"Leak: {fault}. This player {habit.measures} in {row.rate:.0%} of {row.opportunities:,} "
        f"chances, and winning regulars in {row.regulars_low:.0%} to {row.regulars_high:.0%}."
    )


def verdict(report: Measures) -> list[str]:
    best = report.estimators.loc[report.headline]
    rate = f"{report.player}: {best.bb_per_100:+z,.1f} bb/100 over {counted(report.hands, 'hand')}"
    if report.samples < 2:
        why = "one session in which an agent learns is" if report.hands > 1 else "that is"
        return [f"{rate}. No interval can be given: {why} a single sample."]
    if not best.reliable:
        return [f"{rate}. That is too few to say whether this player wins: {best.doubt}."]
    method = "" if report.headline == "raw" else f", {ESTIMATOR_NAMES[report.headline]}"
    lines = [f"{rate}{method} (95% interval {best.low:+,.1f} to {best.high:+,.1f})."]
    if best.more_hands == 0:
        lines.append(f"These hands show a {'winning' if best.low > 0 else 'losing'} player.")
    elif math.isnan(best.more_hands):
        lines.append("These hands do not lean towards winning or towards losing.")
    else:
        lines.append(
            "These hands do not settle whether this player wins: the result could be luck. If "
            f"the estimate is the true winrate, about {best.more_hands:,.0f} more would (with "
            "an 80% chance); the nearer the truth is to zero, the more it takes."
        )
    return lines


def bot_advice(report: Measures) -> list[str]:
    if not report.is_bot:
        return []
    return [
        "For a bot, `arena leaks AGENT --against A,B` finds the decisions that cost most, "
        "by playing the same deals again with other actions."
    ]


def _samples(report: Measures) -> list[str]:
    if report.samples < report.hands and report.estimators.loc[report.headline].reliable:
        return [f"Errors count {counted(report.samples, 'independent sample')}, not hands."]
    return []


def _correction(report: Measures) -> list[str]:
    if not report.corrected_hands:
        return []
    line = "The run made its own correction for luck"
    if report.corrected_hands < report.hands:
        line += f" in {counted(report.corrected_hands, 'hand')}; the rest count as they came"
    return [f"{line}."]


def luck(report: Measures) -> list[str]:
    if report.headline == "raw":
        return []
    raw = report.estimators.loc["raw"]
    equity = report.estimators.loc["equity"]
    best = report.estimators.loc[report.headline]
    line = f"The real result is {raw.bb_per_100:+z,.1f} bb/100."
    if report.all_ins and equity.reliable:
        luck = raw.bb_per_100 - equity.bb_per_100
        line += f" Luck in {counted(report.all_ins, 'all-in')} made {luck:+z,.1f} of that."
    if report.samples >= _SAMPLES_TO_COMPARE and 0 < best.se < _SMALLER_ERROR * raw.se:
        worth = two_figures(report.hands * (raw.se / best.se) ** 2)
        line += f" With luck taken out, these hands say as much as {worth:,} real results."
    return [line]


def starting_hand_findings(report: Measures) -> list[Finding]:
    if report.starting_hands is None or report.samples < 2:
        return []
    if len(leaks := report.leaks):
        return of_kind(Kind.LEAK, map(_leaking_hand, leaks.itertuples()))
    example = report.starting_hands.set_index("hand").loc["AJo"]
    if example.dealt < FEWEST_DEALT:
        return [Finding(Kind.TOO_LITTLE_DATA, "There are too few hands to judge starting hands.")]
    none_found = (
        "No starting hand stands out as a leak among 169 comparisons. That rules out only "
        f"large ones: AJo would have to fall {example.detectable:,.0f} bb/100 short."
    )
    if unjudged := int(report.starting_hands["detectable"].isna().sum()):
        none_found += f" Dealt too seldom to judge at all: {unjudged} of the 169."
    return [Finding(Kind.DETAIL, none_found)]


def _clear_effects(report: Measures) -> list[str]:
    # Everyone loses from the blinds, so positions are in the table but are no finding.
    rows = report.effects[report.effects["factor"].isin(_EFFECTS)]
    if rows.empty or not report.estimators.loc["raw"].reliable:
        return []
    reach = t_quantile(report.samples - 1, 1 - FAMILY_ERROR / len(rows))  # Bonferroni
    clear = rows[rows["bb_per_100"].abs() > reach * rows["se"]]
    nothing = f"No clear effect was found for: {', '.join(rows['factor'].unique())}."
    return [_effect(row) for row in in_words(clear).itertuples()] or [nothing]


def _gaps(report: Measures) -> list[str]:
    lines = []
    if report.hidden_all_ins:
        lines.append(
            f"In {report.hidden_all_ins:,} of {counted(report.all_ins, 'all-in')} a hand was not "
            "shown, so the real result stands."
        )
    doubts = report.estimators["doubt"][lambda doubt: doubt != ""].to_dict()
    for heading, reasons in (("Unreliable", doubts), ("Left out", report.left_out)):
        for reason in dict.fromkeys(reasons.values()):
            names = [name for name in reasons if reasons[name] == reason]
            everything = names == list(report.estimators.index)
            which = "every estimator" if everything else "; ".join(map(_in_words, names))
            lines.append(f"{heading} ({which}): {reason}.")
    return lines


def _in_words(method: str) -> str:
    return ESTIMATOR_NAMES.get(method, "leaks in starting hands")


def _leaking_hand(row: Any) -> str:
    return (
        f"Leak: {row.hand} makes {row.actual:+,.0f} bb/100 over {row.dealt:,} deals, where its "
        f"strength and hands like it point to {row.actual + row.shortfall:+,.0f}. "
        f"That costs about {row.cost:,.1f} bb/100 overall."
    )


_EFFECTS = {
    "stack depth": "with a stack of {0.level} than with {0.against}",
    "opponents": "at a table of {0.level} than at one of {0.against}",
    "time": "at the end of these hands than at the start",
}


def _effect(row: Any) -> str:
    where = _EFFECTS[row.factor].format(row)
    low, high = sorted((abs(row.low), abs(row.high)))
    better = "better" if row.bb_per_100 > 0 else "worse"
    return f"Results are {low:,.0f} to {high:,.0f} bb/100 {better} {where}."
