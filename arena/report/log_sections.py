"""The sections of the report that any log's hands give."""

from dataclasses import replace

from arena.evolution.analysis import Analysis, analyze
from arena.field.analysis import study_field
from arena.log.reader import Log, open_log
from arena.plots.evolution import evolution_figures
from arena.plots.style_map import style_map
from arena.plots.winrate import winrate_figures
from arena.report.blocks import Cell, Picture, Section, Table, figure_cell, interval_cell
from arena.stats.players import players
from arena.winrate.analysis import estimate_winrate
from arena_envs.errors import InputError

_CAPTIONS = {
    "estimators": "Each estimator with its 95% interval.",
    "simplex": "Where a population of these strategies goes, from any start.",
}
_MOST_TABLE_STRATEGIES = 8


def _everyone(log: Log) -> Log:
    return open_log(log, replace(log.filters, player=None))


def winrate_section(log: Log, player: str) -> Section:
    report = estimate_winrate(log, player)
    headline = report.findings
    section = Section("winrate", f"Winrate and leaks of {report.player}")
    has_verdict = report.estimators.loc[report.headline].reliable
    leaks = [line for line in headline[1:] if line.startswith("Leak")][:3]
    section.findings = headline[: 2 if has_verdict else 1] + leaks
    section.notes = [line for line in headline if line not in section.findings]
    rows = [
        [
            Cell(row.Index, strong=row.Index == report.headline),
            *(figure_cell(row.bb_per_100), interval_cell(row.low, row.high)),
            "quote this" if row.Index == report.headline else "" if row.reliable else "unreliable",
        ]
        for row in report.estimators.itertuples()
    ]
    section.blocks.append(
        Table(
            "Estimates of the true winrate.", ["estimator", "bb/100", "95% interval", "note"], rows
        )
    )
    if len(report.leaks):
        rows = [
            [
                leak.hand,
                figure_cell(leak.dealt, ","),
                figure_cell(leak.actual),
                figure_cell(leak.cost, ",.1f"),
            ]
            for leak in report.leaks.itertuples()
        ]
        section.blocks.append(
            Table("Leaks.", ["hand", "dealt", "bb/100", "cost in bb/100 overall"], rows)
        )
    section.blocks += [
        Picture(_CAPTIONS.get(name, ""), figure) for name, figure in winrate_figures(report).items()
    ]
    return section


def players_section(log: Log) -> Section:
    rows = (
        [
            row.player,
            figure_cell(row.hands, ","),
            figure_cell(row.bb_per_100),
            interval_cell(row.ci95_low, row.ci95_high),
            *(
                figure_cell(row.vpip, ".0%"),
                figure_cell(row.pfr, ".0%"),
                figure_cell(row.agr, ".2f"),
            ),
        ]
        for row in players(_everyone(log)).itertuples()
    )
    header = ["player", "hands", "bb/100", "95% interval", "VPIP", "PFR", "AGR"]
    caption = "Most hands first. These winrates are the true chips, luck included."
    return Section("players", "Players", blocks=[Table(caption, header, rows)])


def field_section(log: Log) -> Section | None:
    try:
        found = study_field(log)
    except InputError:  # too few players to map
        return None
    if found.structure == "too few players":
        return None
    picture = Picture("Players who play alike lie close together.", style_map(found))
    return Section(
        "field",
        "The field",
        found.findings[1:2],
        found.findings[:1] + found.findings[2:],
        [picture],
    )


def evolution_section(log: Log) -> Section | None:
    log, notes = _everyone(log), []
    try:
        analysis = analyze(log)
        if analysis.too_little_data and analysis.survey and analysis.survey.window:
            seats = log.filters.seats or "all"
            analysis = analyze(log, unknown="shrink", seats=seats)
            notes = [f"Too few hands have labels, so this uses --unknown shrink --seats {seats}."]
    except InputError:  # one strategy alone, or more than a table can hold
        return None
    section = Section("evolution", "Which strategies take over", notes=notes)
    if analysis.too_little_data:
        section.notes = analysis.findings
        return section
    # An attractor with no error bar is no headline.
    attractors = analysis.selection.attractors if analysis.selection else []
    leading = 0 if any(point.exists is None for point in attractors) else 4
    section.findings = analysis.findings[:leading]
    section.notes += analysis.findings[leading:] + analysis.notes + analysis.warnings
    figures = evolution_figures(analysis, arrows=False)
    section.blocks = [Picture(_CAPTIONS.get(name, ""), figure) for name, figure in figures.items()]
    if len(analysis.strategies) <= _MOST_TABLE_STRATEGIES:
        section.blocks.append(_payoff_table(analysis))
    return section


def _payoff_table(analysis: Analysis) -> Table:
    def payoff(row: dict[str, float], name: str) -> Cell:
        cell, error = figure_cell(row[f"u_{name}"], "+.3f"), row.get(f"se_{name}")
        if not row[f"n_{name}"]:
            return figure_cell(None)
        return cell._replace(text=f"{cell.text} ± {error:.3f}") if error else cell

    names = analysis.strategies
    return Table(
        "Payoffs in big blinds a hand, ± one standard error, for each mix of players.",
        [*(f"{name} players" for name in names), *names, "hands", "row"],
        (
            [
                *(figure_cell(row[f"n_{name}"], "d") for name in names),
                *(payoff(row, name) for name in names),
                *(figure_cell(row.get("hands"), ",.0f"), row["status"]),
            ]
            for row in analysis.payoff_table.rows()
        ),
    )
