"""The sections of the report that a run's results give."""

from arena.plots.bankroll import bankroll_figures
from arena.report.blocks import Picture, Section
from arena.results.findings import sentences
from arena.runner.findings import findings_of
from arena.runner.result_tables import cross_table, ranking_table, results_table
from arena.runner.standings import Standings

_MOST_CROSSED = 20


def ranking_section(standings: Standings) -> Section:
    ranking = ranking_table(standings)
    title = "Ranking" if ranking.rows else "Results"
    section = Section("ranking", title, sentences(findings_of(standings)), standings.notes)
    if ranking.rows:
        section.blocks.append(ranking)
        if len(ranking.rows) <= _MOST_CROSSED:
            section.blocks.append(cross_table(standings))
    section.blocks.append(results_table(standings))
    return section


def bankroll_section(standings: Standings) -> Section | None:
    figures = bankroll_figures(standings.rows.get("curves", []))
    if not figures:
        return None
    caption = "Mean bankroll over a session, in true chips, with a 95% band."
    if len(figures) > 1:
        caption += " The run's folder has the other matchups."
    return Section("bankrolls", "Bankrolls", blocks=[Picture(caption, figures["bankroll"])])
