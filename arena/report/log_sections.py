"""The sections of the report that any log's hands give."""

import math
from dataclasses import replace

from matplotlib.figure import Figure

from arena.evolution.analysis import analyze
from arena.evolution.result_tables import payoffs_table
from arena.field.analysis import study_field
from arena.log.reader import Log, open_log
from arena.plots.evolution import evolution_figures
from arena.plots.style_map import style_map
from arena.plots.winrate import winrate_figures
from arena.report.blocks import Picture, Section
from arena.results.findings import Kind, UnsuitableDataError, sentences
from arena.stats.players import players
from arena.stats.result_tables import player_rows, players_table
from arena.winrate.analysis import estimate_winrate
from arena.winrate.result_tables import estimators_table, leaks_table

_CAPTIONS = {
    "estimators": "Each estimator with its 95% interval.",
    "simplex": "How the payoff table moves a population of these strategies, from any start.",
    "shares": "Each strategy's share over time, from one starting mix.",
}
_MOST_TABLE_STRATEGIES = 8
_MOST_LEAKS_ON_TOP = 3
_MOST_OUTCOMES_ON_TOP = 4


def _everyone(log: Log) -> Log:
    return open_log(log, replace(log.filters, player=None))


def _pictures(figures: dict[str, Figure]) -> list[Picture]:
    return [Picture(_CAPTIONS.get(name, ""), figure) for name, figure in figures.items()]


def winrate_section(log: Log, player: str) -> Section:
    report = estimate_winrate(log, player)
    section = Section("winrate", f"Winrate and leaks of {report.player}")
    on_top = {Kind.ANSWER: math.inf, Kind.LEAK: _MOST_LEAKS_ON_TOP}
    section.add_findings(report.findings_with_kinds, on_top)
    section.blocks.append(estimators_table(report))
    if len(report.leaks):
        section.blocks.append(leaks_table(report))
    section.blocks += _pictures(winrate_figures(report))
    return section


def players_section(log: Log) -> Section:
    table = players_table(player_rows(players(_everyone(log))))
    table = replace(table, title="Most hands first")
    return Section("players", "Players", blocks=[table])


def field_section(log: Log) -> Section:
    section = Section("field", "The field")
    try:
        field = study_field(log)
    except UnsuitableDataError as error:
        section.notes.append(f"`arena field` has no answer here: {error.cause}.")
        return section
    section.notes += sentences(field.findings_with_kinds, Kind.TOO_LITTLE_DATA)
    if not section.notes:
        section.add_findings(field.findings_with_kinds, {Kind.ANSWER: math.inf})
        picture = Picture("Players who play alike lie close together.", style_map(field))
        section.blocks.append(picture)
    return section


def evolution_section(log: Log) -> Section:
    section = Section("evolution", "Which strategies take over")
    log = _everyone(log)
    try:
        analysis = analyze(log)
        if analysis.too_little_data and analysis.survey and analysis.survey.window:
            seats = log.filters.seats or "all"
            section.notes.append(
                f"Too few hands have labels, so this uses --unknown shrink --seats {seats}."
            )
            analysis = analyze(log, unknown="shrink", seats=seats)
    except UnsuitableDataError as error:
        section.notes.append(f"`arena analyze` has no answer here: {error.cause}.")
        return section
    if analysis.too_little_data:
        return replace(section, notes=analysis.findings)
    section.add_findings(analysis.findings_with_kinds, {Kind.ANSWER: _MOST_OUTCOMES_ON_TOP})
    section.notes += analysis.notes + analysis.warnings
    section.blocks += _pictures(evolution_figures(analysis, arrows=False))
    if len(analysis.strategies) <= _MOST_TABLE_STRATEGIES:
        section.blocks.append(payoffs_table(analysis.payoff_table))
    return section
