"""Everything that `estimate_winrate` finds, and the same in plain sentences."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.stats.intervals import t_quantile
from arena.winrate.leaks import FEWEST_DEALT
from arena.winrate.spread import two_figures

_SAMPLES_TO_COMPARE = 30  # with fewer, the ratio of two errors is mostly noise


@dataclass(frozen=True, repr=False)
class WinrateReport:
    """Winrates are in bb/100 and intervals are 95%. docs/winrate.md describes the tables."""

    player: str
    hands: int
    samples: int
    all_ins: int
    hidden_all_ins: int  # left at their real result, as a hand was not shown
    headline: str  # the estimator to quote
    estimators: pd.DataFrame
    left_out: dict[str, str]  # method: reason
    centrewire: pd.DataFrame
    starting_hands: pd.DataFrame | None
    regression: pd.DataFrame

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
    def findings(self) -> list[str]:
        """Plain text, which includes the player's name as the log has it."""
        return [*self._verdict(), *self._luck(), *self._leaks(), *self._effects(), *self._gaps()]

    def _verdict(self) -> list[str]:
        best = self.estimators.loc[self.headline]
        rate = f"{self.player}: {best.bb_per_100:+z,.1f} bb/100 over {_count(self.hands, 'hand')}"
        if self.samples < 2:
            why = "one session in which an agent learns is" if self.hands > 1 else "that is"
            return [f"{rate}. No interval can be given: {why} a single sample."]
        if not best.reliable:
            return [f"{rate}. That is too few to say whether this player wins: {best.doubt}."]
        lines = [f"{rate} (95% interval {best.low:+,.1f} to {best.high:+,.1f}, {self.headline})."]
        if best.more_hands == 0:
            lines.append(f"These hands show a {'winning' if best.low > 0 else 'losing'} player.")
        elif math.isnan(best.more_hands):
            lines.append("These hands do not lean towards winning or towards losing.")
        else:
            lines.append(
                "These hands do not settle whether this player wins. If the estimate is the true "
                f"winrate, about {best.more_hands:,.0f} more would (with an 80% chance); "
                "the nearer the truth is to zero, the more it takes."
            )
        if self.samples < self.hands:
            lines.append(f"Errors count {_count(self.samples, 'independent sample')}, not hands.")
        return lines

    def _luck(self) -> list[str]:
        if self.headline == "raw":
            return []
        raw, equity, best = (self.estimators.loc[name] for name in ("raw", "equity", self.headline))
        line = f"The real result is {raw.bb_per_100:+z,.1f} bb/100."
        if self.all_ins and equity.reliable:
            luck = raw.bb_per_100 - equity.bb_per_100
            line += f" Luck in {_count(self.all_ins, 'all-in')} made {luck:+z,.1f} of that."
        if self.samples >= _SAMPLES_TO_COMPARE and 0 < best.se < 0.98 * raw.se:
            worth = two_figures(self.hands * (raw.se / best.se) ** 2)
            line += f" With luck taken out, these hands say as much as {worth:,} raw ones."
        return [line]

    def _leaks(self) -> list[str]:
        if self.starting_hands is None or self.samples < 2:
            return []
        if len(leaks := self.leaks):
            return [
                f"Leak: {leak.hand} makes {leak.actual:+,.0f} bb/100 over {leak.dealt:,} deals, "
                f"where its strength and hands like it point to "
                f"{leak.actual + leak.shortfall:+,.0f}. "
                f"That costs about {leak.cost:,.1f} bb/100 overall."
                for leak in leaks.itertuples()
            ]
        example = self.starting_hands.set_index("hand").loc["AJo"]
        if example.dealt < FEWEST_DEALT:
            return ["There are too few hands to look for leaks."]
        return [
            "No starting hand stands out as a leak among 169 comparisons. That rules out only "
            f"large ones: AJo would have to fall {example.detectable:,.0f} bb/100 short."
        ]

    def _effects(self) -> list[str]:
        # Everyone loses from the blinds, so positions are in the table but are no finding.
        rows = self.regression[self.regression["factor"].isin(_EFFECTS)].dropna(subset="se")
        if rows.empty or not self.estimators.loc["raw"].reliable:
            return []
        reach = t_quantile(self.samples - 1, 1 - 0.05 / len(rows))
        clear = rows[rows["bb_per_100"].abs() > reach * rows["se"]]
        nothing = f"No clear effect was found for: {', '.join(rows['factor'].unique())}."
        return [_effect(row) for row in clear.itertuples()] or [nothing]

    def _gaps(self) -> list[str]:
        lines = []
        if self.hidden_all_ins:
            lines.append(
                f"In {self.hidden_all_ins:,} of {_count(self.all_ins, 'all-in')} a hand was not "
                "shown, so the real result stands."
            )
        doubts = self.estimators["doubt"][lambda doubt: doubt != ""].to_dict()
        for heading, reasons in (("Unreliable", doubts), ("Left out", self.left_out)):
            for reason in dict.fromkeys(reasons.values()):
                names = [name for name in reasons if reasons[name] == reason]
                everything = names == list(self.estimators.index)
                which = "every estimator" if everything else ", ".join(names)
                lines.append(f"{heading} ({which}): {reason}.")
        return lines


_EFFECTS = {
    "stack depth": "with a stack of {0.level} than with {0.against}",
    "opponents": "at a table of {0.level}s than at one of {0.against}s",
    "time": "at the end of these hands than at the start",
}


def _effect(row: Any) -> str:
    where = _EFFECTS[row.factor].format(row).replace("fishs", "fish")
    low, high = sorted((abs(row.low), abs(row.high)))
    better = "better" if row.bb_per_100 > 0 else "worse"
    return f"Results are {low:,.0f} to {high:,.0f} bb/100 {better} {where}."


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
