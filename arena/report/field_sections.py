"""The sections on all the players of a log."""

from dataclasses import replace
from functools import partial

from arena.evolution.analysis import analyze
from arena.evolution.result_tables import payoffs_table
from arena.field.analysis import study_field
from arena.plots.evolution import main_figure
from arena.plots.style_map import style_map_figure
from arena.report import methods
from arena.report.blocks import Answer, Picture, Section
from arena.report.subject import Subject
from arena.results.cells import counted, typeset
from arena.results.findings import Kind, UnsuitableDataError, sentences
from arena.results.table import Column, ResultTable, Row
from arena.stats.result_tables import player_rows, players_table, style_columns

_MOST_TABLE_STRATEGIES = 8
_MOST_IN_A_SIMPLEX = 4


def winners_section(subject: Subject) -> Section:
    """For hands that have neither an owner nor a ranking."""
    rows = player_rows(subject.players)
    question = "Who won most?"
    if not rows:
        why = "Every seat is anonymous, so no player can be followed from hand to hand."
        return Section("players", "The players", Answer(question, "Unknown", [why]), [why])
    winner, loser = (pick(rows, key=_big_blinds_won) for pick in (max, min))
    findings = [
        f"{winner['player']} did best, {_result(winner)}, "
        f"and {loser['player']} did worst, {_result(loser)}.",
        f"Among {counted(len(rows), 'player')}, that may be luck. To see whether it is skill, "
        f"write one player's own page: {subject.command('report', player=winner['player'])}.",
    ]
    return replace(players_section(subject), answer=Answer(question, winner["player"], findings))


def _big_blinds_won(player: Row) -> float:
    return float(player["bb_per_100"] * player["hands"] / 100)


def _result(player: Row) -> str:
    won = f"{_big_blinds_won(player):+,.0f} big blinds"
    return typeset(f"with {won} in {counted(player['hands'], 'hand')}")


def players_section(subject: Subject) -> Section:
    table = replace(players_table(player_rows(subject.players)), title="Most hands first")
    return Section("players", "The players", blocks=[table], methods=methods.STYLES)


def styles_section(subject: Subject) -> Section:
    """For a tournament, whose ranking already has the winrates."""
    columns = [Column.words("player"), Column.count("hands"), *style_columns()]
    note = "Over all matchups. An agent that has several seats has a row for each."
    table = ResultTable(columns, player_rows(subject.players), note=note)
    return Section("players", "Styles", blocks=[table], methods=methods.STYLES)


def field_section(subject: Subject) -> Section:
    section = Section("field", "The field")
    try:
        field = study_field(subject.own_log)
    except UnsuitableDataError as error:
        section.blocks.append(f"There is no map of playing styles: {error.cause}.")
        return section
    if lacking := sentences(field.findings_with_kinds, Kind.TOO_LITTLE_DATA):
        section.blocks += lacking
        return section
    caption = "Each dot is a player, and those who play alike lie close together."
    section.blocks = [
        *sentences(field.findings_with_kinds, Kind.ANSWER),
        Picture(caption, partial(style_map_figure, field), subject.agents),
        f"For each cluster's statistics, run {subject.command('field', player=field.player)}.",
    ]
    section.methods = methods.STYLES | methods.FIELD
    return section


def evolution_section(subject: Subject) -> Section:
    section = Section("evolution", "Evolution")
    section.blocks.append("If everyone here copied whatever wins, which strategy would take over?")
    options: list[str] = []
    try:
        analysis = analyze(subject.everyone)
        if analysis.too_little_data and analysis.survey and analysis.survey.window:
            seats = subject.log.filters.seats
            analysis = analyze(subject.everyone, unknown="shrink", seats=seats or "all")
            options = ["--unknown", "shrink", *([] if seats else ["--seats", "all"])]
    except UnsuitableDataError as error:
        section.blocks.append(f"These hands cannot tell: {error.cause}.")
        return section
    command = subject.command("analyze", *options)
    if not analysis.conclusive:
        why = "there is too little data" if analysis.too_little_data else "any outcome may be luck"
        section.blocks.append(f"Not conclusive: {why}. For the details, run {command}.")
        return section
    caption = "Each strategy's share over time, from one starting mix."
    if len(analysis.strategies) <= _MOST_IN_A_SIMPLEX:
        caption = "Each point is a mix of strategies, and the arrows show which way it moves."
    section.blocks += [
        *sentences(analysis.findings_with_kinds, Kind.ANSWER),
        *analysis.warnings,
        Picture(caption, partial(main_figure, analysis), subject.agents),
    ]
    # A tournament's results are its payoffs, and the page has them already.
    if len(analysis.strategies) <= _MOST_TABLE_STRATEGIES and not subject.is_tournament:
        section.blocks.append(payoffs_table(analysis.payoff_table))
    section.blocks.append(f"For the details, run {command}.")
    section.methods = methods.EVOLUTION
    return section
