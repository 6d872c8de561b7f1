"""The sections on one player: what they won, whether it is skill, where it goes, and to whom."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from arena.frames.search import hands_found, search_hands
from arena.log.currencies import money_text
from arena.plots.winrate import actual_hands_figure, winnings_figure
from arena.report import methods
from arena.report.blocks import Answer, Citation, Picture, Section
from arena.report.subject import Subject
from arena.results.cells import counted, typeset
from arena.results.findings import Kind, sentences
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable
from arena.stats.catalogue import OPPORTUNITIES
from arena.stats.result_tables import player_rows, style_columns
from arena.winrate.analysis import estimate_winrate
from arena.winrate.breakdown import UNNAMED, break_down
from arena.winrate.findings import (
    bot_advice,
    habit_findings,
    luck,
    starting_hand_findings,
    verdict,
    what_was_won,
    where_it_goes,
)
from arena.winrate.money import LINES
from arena.winrate.names import ESTIMATOR_NAMES
from arena.winrate.report import WinrateReport
from arena.winrate.result_tables import breakdown_table, estimators_table, habits_table, money_table

_FEWEST_HANDS = 100  # for a graph or a breakdown
_SPLITS = {
    "position": "By position",
    "pot-type": "By type of pot",
    "street": "By last street",
    "stakes": "By stakes",
    "month": "By month",
}
_MOST_LEAKS_ON_TOP = 3
_HANDS_CITED = 3
_GROUP_COLUMNS = 3  # a breakdown's group, hands and net
_LEAST_JUDGED = 0.5  # of the starting hands, for their chart to be worth drawing
_NO_STYLE = dict.fromkeys(("vpip", "pfr", "agr"), math.nan)


class PersonSections:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._name = subject.owners[0]
        self._log = subject.own_log

    def builders(self) -> list[Callable[[], Section]]:
        return [self._winnings, self._skill, self._breakdown, self._leaks, self._opponents]

    @cached_property
    def _report(self) -> WinrateReport:
        return estimate_winrate(self._log)

    def _advice(self, purpose: str, *command: str) -> str:
        return f"{purpose}, run {self._subject.command(*command, player=self._name)}."

    def _cite(self, label: str, where: str, sort: str | None = None) -> Citation:
        return Citation(label, hands_found(search_hands(self._log, where, sort, _HANDS_CITED)))

    def _winnings(self) -> Section:
        report = self._report
        totals = report.money.totals.itertuples()
        won = " and ".join(typeset(money_text(row.net, row.currency)) for row in totals)
        finding = what_was_won(self._name, report.money)
        answer = Answer(f"What did {self._name} win?", won, [finding])
        section = Section("winnings", "Winnings", answer, methods=methods.MONEY)
        if report.hands < _FEWEST_HANDS:
            section.blocks.append("There are too few hands to draw a graph.")
        else:
            caption = "Running totals. The lines with and without showdown add up to the net."
            section.blocks.append(Picture(caption, partial(winnings_figure, report)))
        section.blocks += [
            money_table(report),
            self._cite("Biggest wins", "net > 0", "-net"),
            self._cite("Biggest losses", "net < 0", "net"),
        ]
        return section

    def _skill(self) -> Section:
        report = self._report
        answer = Answer("Is it skill?", _skill_in_short(report), verdict(report))
        section = Section("skill", "Skill or luck", answer)
        if doubt := report.estimators["doubt"][report.headline]:
            section.blocks.append(f"This winrate cannot be told from luck: {doubt}.")
            return section
        # Each of these takes out more luck. The other estimators are rival values for one figure.
        steps = ("raw", "equity", report.headline)
        table = estimators_table(report)
        rows = [row for row in table.rows if row["estimator"] in steps and row["reliable"]]
        note = "The winrate as luck is taken out of it. The one in bold is the best estimate."
        section.blocks += [
            *luck(report),
            ResultTable([*table.columns[:2], Column.interval()], rows, note=note),
            self._advice("For other estimates, and their course over time", "winrate"),
        ]
        for key in (row["estimator"] for row in rows):
            section.methods[ESTIMATOR_NAMES[key].capitalize()] = methods.ESTIMATORS[key]
        return section

    def _breakdown(self) -> Section:
        report = self._report
        answer = Answer("Where does it go?", _loss_in_short(report), where_it_goes(report.money))
        section = Section("breakdown", "Where the money goes", answer)
        if report.hands < _FEWEST_HANDS:
            section.blocks.append("There are too few hands to split into groups.")
            return section
        tables = {key: self._split_by(key, title) for key, title in _SPLITS.items()}
        costliest = _costliest(tables["position"], "position")
        costliest += _costliest(tables["pot-type"], "type of pot")
        if costliest:
            answer.findings.append(" ".join(costliest))
        section.blocks += [table for table in tables.values() if len(table.rows) > 1]
        advice = self._advice("To split by starting hand", "breakdown", "--by", "hand")
        section.blocks.append(advice)
        return section

    def _split_by(self, key: str, title: str) -> ResultTable:
        """With one interval for each group, which is that of its winrate."""
        table = breakdown_table(break_down(self._log, key), key)
        columns = [*table.columns[:_GROUP_COLUMNS], *WINRATE_COLUMNS]
        return replace(table, columns=columns, title=title)

    def _leaks(self) -> Section:
        report = self._report
        findings = habit_findings(report.habits, report.regulars) + starting_hand_findings(report)
        section = Section("leaks", "Leaks")
        if leaks := sentences(findings, Kind.LEAK):
            found = counted(len(leaks), "leak")
            section.answer = Answer("What could be better?", found, leaks[:_MOST_LEAKS_ON_TOP])
        for leak, examples in zip(leaks, self._examples(), strict=False):
            section.blocks += [leak, examples]
        section.blocks += [each.sentence for each in findings if each.kind != Kind.LEAK]
        if len(report.habits):
            section.blocks.append(replace(habits_table(report), title="Habits"))
            section.methods = methods.HABITS
        hands = report.starting_hands
        if hands is not None and hands["detectable"].notna().mean() > _LEAST_JUDGED:
            caption = "Winrate by starting hand. Any leak is ringed, and other colours may be luck."
            section.blocks.append(Picture(caption, partial(actual_hands_figure, report)))
        section.blocks += bot_advice(report)
        return section

    def _examples(self) -> Iterator[Citation]:
        """For each leak in turn. A habit's costliest hands would show bad luck, not the habit."""
        for row in self._report.habits.itertuples():
            if row.leak == "high":
                yield self._cite("Examples", f"{row.statistic} > 0")
            elif row.leak == "low":
                missed = f"{row.statistic} < {row.statistic}{OPPORTUNITIES}"
                yield self._cite("Chances missed", missed)
        for row in self._report.leaks.itertuples():
            yield self._cite("Biggest losses", f"hand = '{row.hand}' and net < 0", "net")

    def _opponents(self) -> Section:
        section = Section("opponents", "Opponents")
        table = self._split_by("opponent", f"The result of {self._name} against each")
        if all(row["group"] == UNNAMED for row in table.rows):
            section.blocks.append("The site hides opponents' names, so none can be followed.")
            return section
        styles = {row["player"]: row for row in player_rows(self._subject.players)}
        rows = [styles.get(row["group"], _NO_STYLE) | row for row in table.rows]
        note = f"{table.note} VPIP, PFR and AGR are the opponent's own."
        columns = [*table.columns, *style_columns()]
        section.blocks.append(replace(table, columns=columns, rows=rows, note=note))
        section.methods = methods.STYLES
        return section


def _skill_in_short(report: WinrateReport) -> str:
    estimate = report.estimators.loc[report.headline]
    if not estimate["reliable"] or estimate["more_hands"] != 0:
        return "Too soon to tell"
    return "A winning player" if estimate["bb_per_100"] > 0 else "A losing player"


def _loss_in_short(report: WinrateReport) -> str:
    """In the currency of most hands."""
    totals = report.money.totals.iloc[0]
    line = min(("showdown", "non_showdown"), key=totals.get)
    if totals[line] >= 0:
        return "No overall loss"
    return f"{typeset(money_text(totals[line], totals['currency']))} {LINES[line].lower()}"


def _costliest(table: ResultTable, kind: str) -> list[str]:
    row = min(table.rows, key=lambda row: row["net"])
    if row["net"] >= 0 or len(table.rows) == 1:
        return []
    return [f"The costliest {kind} is {row['group']} ({money_text(row['net'], row['currency'])})."]
