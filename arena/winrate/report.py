"""Everything that `estimate_winrate` finds, and the same in plain sentences."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.results.cells import counted
from arena.results.findings import Finding, Kind, of_kind, sentences
from arena.stats.intervals import FAMILY_ERROR, t_quantile
from arena.winrate.findings import habit_findings, what_was_won, where_it_goes
from arena.winrate.leaks import FEWEST_DEALT
from arena.winrate.money import Money
from arena.winrate.names import ESTIMATOR_NAMES
from arena.winrate.regression import in_words
from arena.winrate.regulars import Regulars
from arena.winrate.spread import two_figures

_SAMPLES_TO_COMPARE = 30  # with fewer, the ratio of two errors is mostly noise
_SMALLER_ERROR = 0.98  # of the raw mean's, below which the gain is worth a sentence


@dataclass(frozen=True, repr=False)
class WinrateReport:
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

    def __repr__(self) -> str:
        return "\n".join(self.findings)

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

    @property
    def findings(self) -> list[str]:
        """Plain text, which includes the player's name as the log has it."""
        return sentences(self.findings_with_kinds)

    @property
    def findings_with_kinds(self) -> list[Finding]:
        answer = [what_was_won(self.player, self.money), *self.verdict()]
        return [
            *of_kind(Kind.ANSWER, answer + where_it_goes(self.money)),
            *habit_findings(self.habits, self.regulars),
            *self.starting_hand_findings(),
            *of_kind(Kind.DETAIL, self.advice() + self.luck()),
            *of_kind(Kind.DETAIL, self._samples() + self._correction()),
            *of_kind(Kind.DETAIL, self.clear_effects() + self._gaps()),
        ]

    def verdict(self) -> list[str]:
        best = self.estimators.loc[self.headline]
        rate = f"{self.player}: {best.bb_per_100:+z,.1f} bb/100 over {counted(self.hands, 'hand')}"
        if self.samples < 2:
            why = "one session in which an agent learns is" if self.hands > 1 else "that is"
            return [f"{rate}. No interval can be given: {why} a single sample."]
        if not best.reliable:
            return [f"{rate}. That is too few to say whether this player wins: {best.doubt}."]
        method = "" if self.headline == "raw" else f", {ESTIMATOR_NAMES[self.headline]}"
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

    def advice(self) -> list[str]:
        if not self.is_bot:
            return []
        return [
            "For a bot, `arena leaks AGENT --against A,B` finds the decisions that cost most, "
            "by playing the same deals again with other actions."
        ]

    def _samples(self) -> list[str]:
        if self.samples < self.hands and self.estimators.loc[self.headline].reliable:
            return [f"Errors count {counted(self.samples, 'independent sample')}, not hands."]
        return []

    def _correction(self) -> list[str]:
        if not self.corrected_hands:
            return []
        line = "The run made its own correction for luck"
        if self.corrected_hands < self.hands:
            line += f" in {counted(self.corrected_hands, 'hand')}; the rest count as they came"
        return [f"{line}."]

    def luck(self) -> list[str]:
        if self.headline == "raw":
            return []
        raw = self.estimators.loc["raw"]
        equity = self.estimators.loc["equity"]
        best = self.estimators.loc[self.headline]
        line = f"The real result is {raw.bb_per_100:+z,.1f} bb/100."
        if self.all_ins and equity.reliable:
            luck = raw.bb_per_100 - equity.bb_per_100
            line += f" Luck in {counted(self.all_ins, 'all-in')} made {luck:+z,.1f} of that."
        if self.samples >= _SAMPLES_TO_COMPARE and 0 < best.se < _SMALLER_ERROR * raw.se:
            worth = two_figures(self.hands * (raw.se / best.se) ** 2)
            line += f" With luck taken out, these hands say as much as {worth:,} real results."
        return [line]

    def starting_hand_findings(self) -> list[Finding]:
        if self.starting_hands is None or self.samples < 2:
            return []
        if len(leaks := self.leaks):
            return of_kind(Kind.LEAK, map(_leak, leaks.itertuples()))
        example = self.starting_hands.set_index("hand").loc["AJo"]
        if example.dealt < FEWEST_DEALT:
            return [
                Finding(Kind.TOO_LITTLE_DATA, "There are too few hands to judge starting hands.")
            ]
        none_found = (
            "No starting hand stands out as a leak among 169 comparisons. That rules out only "
            f"large ones: AJo would have to fall {example.detectable:,.0f} bb/100 short."
        )
        if unjudged := int(self.starting_hands["detectable"].isna().sum()):
            none_found += f" Dealt too seldom to judge at all: {unjudged} of the 169."
        return [Finding(Kind.DETAIL, none_found)]

    def clear_effects(self) -> list[str]:
        # Everyone loses from the blinds, so positions are in the table but are no finding.
        rows = self.effects[self.effects["factor"].isin(_EFFECTS)]
        if rows.empty or not self.estimators.loc["raw"].reliable:
            return []
        reach = t_quantile(self.samples - 1, 1 - FAMILY_ERROR / len(rows))  # Bonferroni
        clear = rows[rows["bb_per_100"].abs() > reach * rows["se"]]
        nothing = f"No clear effect was found for: {', '.join(rows['factor'].unique())}."
        return [_effect(row) for row in in_words(clear).itertuples()] or [nothing]

    def _gaps(self) -> list[str]:
        lines = []
        if self.hidden_all_ins:
            lines.append(
                f"In {self.hidden_all_ins:,} of {counted(self.all_ins, 'all-in')} a hand was not "
                "shown, so the real result stands."
            )
        doubts = self.estimators["doubt"][lambda doubt: doubt != ""].to_dict()
        for heading, reasons in (("Unreliable", doubts), ("Left out", self.left_out)):
            for reason in dict.fromkeys(reasons.values()):
                names = [name for name in reasons if reasons[name] == reason]
                everything = names == list(self.estimators.index)
                which = "every estimator" if everything else "; ".join(map(_in_words, names))
                lines.append(f"{heading} ({which}): {reason}.")
        return lines


def _in_words(method: str) -> str:
    return ESTIMATOR_NAMES.get(method, "leaks in starting hands")


def _leak(row: Any) -> str:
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
