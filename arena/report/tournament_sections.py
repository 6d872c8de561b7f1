"""The sections that a run's results give."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from arena.plots.bankroll import bankroll_figure
from arena.plots.bankroll_pages import Curve, panels_of
from arena.plots.ranking import ranking_figure
from arena.report import methods
from arena.report.blocks import Answer, Block, Picture, Section
from arena.report.subject import Subject
from arena.results.cells import listed
from arena.results.findings import sentences
from arena.results.table import ResultTable, Row
from arena.runner.conduct import conduct_table
from arena.runner.findings import findings_of
from arena.runner.order import winner_and_loser
from arena.runner.result_tables import cross_table, ranking_table, results_table
from arena.runner.standings import Standings

_MOST_CROSSED = 20
_MOST_DRAWN = 20
_MOST_BANKROLLS = 6
_MOST_WINNERS_ON_TOP = 3
_MOST_LOSERS_NAMED = 12


def results_section(subject: Subject, standings: Standings) -> Section:
    build = _ranking_section if standings.rows.get("ranking") else _unranked_section
    section = build(subject, standings)
    if standings.reduces_luck:
        section.methods = section.methods | methods.LESS_LUCK
    return section


def _unranked_section(subject: Subject, standings: Standings) -> Section:
    """No two agents met, or this is a card room, whose rows are its types of player."""
    table = _best_first(results_table(standings))
    findings = sentences(findings_of(standings))
    answer = Answer("Who won most?", table.rows[0]["player"], findings)
    if subject.is_tournament:
        return Section("ranking", "Results", answer, [*standings.notes, table])
    table = ResultTable(table.columns[1:], table.rows, "Results by type of player")
    picture = _intervals(subject, "Each type's winrate", table.rows, "player")
    return Section("ranking", "Results", answer, [*standings.notes, table, *picture])


def _best_first(table: ResultTable) -> ResultTable:
    return replace(table, rows=sorted(table.rows, key=lambda row: -row["bb_per_100"]))


def _ranking_section(subject: Subject, standings: Standings) -> Section:
    who_is_best, *details = sentences(findings_of(standings))
    answer = Answer("Who is best?", standings.best or "No clear winner", [who_is_best])
    section = Section("ranking", "Ranking", answer, methods=methods.RANKING)
    matchups = replace(results_table(standings), title="Results by matchup")
    wins = [] if standings.is_duel else _wins(standings)
    if wins:
        answer.findings.append(" ".join(wins[:_MOST_WINNERS_ON_TOP]))
        section.blocks += details
    else:
        answer.findings.extend(details)
    section.blocks += standings.notes
    if standings.is_duel:
        section.blocks.append(matchups)
        return section
    ranking = ranking_table(standings, with_pairs=False)
    caption = "Each agent's mean over its matchups with others"
    section.blocks += [ranking, *_intervals(subject, caption, ranking.rows, "agent")]
    if len(ranking.rows) <= _MOST_CROSSED:
        section.blocks.append(cross_table(standings))
    most_mixed_first = sorted(matchups.rows, key=lambda row: -len(set(row["matchup"])))
    section.blocks.append(replace(matchups, rows=most_mixed_first))
    section.methods = methods.RANKING | methods.NASH
    return section


def _wins(standings: Standings) -> list[str]:
    """Whom each agent beats, in the ranking's order."""
    beaten = defaultdict(list)
    for pair in standings.rows["cross_table"]:
        if pair["real"]:
            winner, loser = winner_and_loser(pair)
            beaten[winner].append(loser)
    said = []
    for row in standings.rows["ranking"]:
        losers = beaten[row["agent"]]
        if len(losers) > _MOST_LOSERS_NAMED + 1:
            losers[_MOST_LOSERS_NAMED:] = [f"{len(losers) - _MOST_LOSERS_NAMED} more"]
        if losers:
            said.append(f"{row['agent']} beats {listed(losers)}.")
    return said


def _intervals(subject: Subject, caption: str, rows: Sequence[Row], key: str) -> list[Block]:
    if any(row["ci95"] is None for row in rows):
        return []
    caption += ", with its 95% interval."
    if len(rows) > _MOST_DRAWN:
        caption += f" These are the first {_MOST_DRAWN}."
    rows = rows[:_MOST_DRAWN]
    draw = partial(ranking_figure, [row[key] for row in rows], rows)
    return [Picture(caption, draw, subject.agents)]


def conduct_section(standings: Standings) -> Section | None:
    """Only faults are worth a place among the answers, since they change the results."""
    table = conduct_table(standings)
    if not table.rows:
        return None
    section = Section("conduct", "Faults and speed", blocks=[table])
    if faulty := [row["agent"] for row in table.rows if row["faults"]]:
        finding = f"Some decisions of {listed(faulty)} failed, and were played as checks or folds."
        section.answer = Answer("Did every agent work?", "No", [finding])
        section.methods = methods.FAULTS
    return section


def bankroll_section(subject: Subject, standings: Standings) -> Section:
    section = Section("bankrolls", "Bankrolls")
    if all(math.isnan(row["low"]) for row in standings.rows["results"]):
        section.blocks.append("There are too few hands or sessions to tell a trend from luck.")
        return section
    places = {row["agent"]: place for place, row in enumerate(standings.rows["ranking"])}

    def dullness(panel: list[Curve]) -> tuple[int, int]:
        agents = set(panel[0]["matchup"])
        return -len(agents), min(places.get(agent, len(places)) for agent in agents)

    panels = sorted(panels_of(standings.rows["curves"]), key=dullness)
    caption = "Big blinds won over a session, luck included, with a 95% band."
    if len(panels) > _MOST_BANKROLLS:
        caption += f" These are {_MOST_BANKROLLS} matchups; the run's bankroll.png has more."
    draw = partial(bankroll_figure, panels[:_MOST_BANKROLLS])
    section.blocks.append(Picture(caption, draw, subject.agents))
    section.methods = methods.BANKROLLS
    return section
