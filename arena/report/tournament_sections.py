"""The sections of the report that a run's results give."""

import math

from arena.log.roster import matchup_title
from arena.report.blocks import Cell, Picture, Section, Table, figure_cell, interval_cell
from arena.runner.standings import Row, Standings

_MOST_CROSSED = 20


def _rate_cells(row: Row, prefix: str = "") -> list[Cell]:
    low, high = row[f"{prefix}low"], row[f"{prefix}high"]
    return [figure_cell(row[f"{prefix}bb_per_100"]), interval_cell(low, high)]


def _rate_words(row: Row) -> str:
    rate, ends = _rate_cells(row)
    doubt = "no interval" if math.isnan(row["low"]) else f"95% interval {ends.text}"
    return f"{rate.text} bb/100 ({doubt})"


def _ranking_findings(ranking: list[Row], pairs: list[Row]) -> list[str]:
    best, last = ranking[0], ranking[-1]
    said = [
        f"{best['agent']} comes first with {_rate_words(best)}, "
        f"and {last['agent']} last with {_rate_words(last)}."
    ]
    real = [pair for pair in pairs if pair["real"]]
    allowing = ", allowing for the number of comparisons" * (len(pairs) > 1)
    if all(math.isnan(pair["se"]) for pair in pairs):
        return [*said, "With no intervals, this run cannot tell a real difference from luck."]
    if not real:
        return [*said, f"No difference between two agents is larger than luck explains{allowing}."]
    if len(real) > 4:
        return [*said, f"{len(real)} of the {len(pairs)} differences are real{allowing}."]
    wins = [
        " beats ".join([pair["agent"], pair["opponent"]][:: 1 if pair["bb_per_100"] > 0 else -1])
        for pair in real
    ]
    rest = " The other pairs are too close to call." * (len(real) < len(pairs))
    return [*said, f"Beyond luck{allowing}: {'; '.join(wins)}.{rest}"]


def _cross_table(agents: list[str], pairs: list[Row]) -> Table:
    cells = {}
    for pair in pairs:
        for sign in (1, -1):
            cell = figure_cell(sign * pair["bb_per_100"], strong=pair["real"])
            key = (pair["agent"], pair["opponent"])[::sign]
            cells[key] = cell._replace(text=cell.text + " *" * pair["real"])
    empty = figure_cell(None)
    return Table(
        "Cross-table in bb/100: half the gap between the row and the column at the same tables, "
        "which heads-up is what the row wins. * marks a real difference.",
        ["agent", *agents],
        [[agent, *(cells.get((agent, other), empty) for other in agents)] for agent in agents],
    )


def ranking_section(standings: Standings) -> Section:
    section = Section("ranking", "Ranking", notes=standings.notes)
    results, corrected = standings.rows["results"], standings.reduces_luck
    if ranking := standings.rows.get("ranking"):
        pairs = standings.rows["cross_table"]
        section.findings = _ranking_findings(ranking, pairs)
        rows = [
            [row["agent"], figure_cell(row["hands"], ","), *_rate_cells(row)] for row in ranking
        ]
        header = ["agent", "hands", "bb/100", "95% interval"]
        caption = "Each agent's mean over its matchups with others"
        section.blocks.append(Table(f"{caption}{', with less luck' * corrected}.", header, rows))
        if len(ranking) <= _MOST_CROSSED:
            section.blocks.append(_cross_table([row["agent"] for row in ranking], pairs))
    else:
        section.title = "Results"
        best = max(results, key=lambda row: row["bb_per_100"])
        section.findings = [f"The best result is {best['player']}'s: {_rate_words(best)}."]
    section.blocks.append(
        Table(
            "Each player of each matchup.",
            ["matchup", "player", "hands", "bb/100", "95% interval"]
            + ["raw", "raw interval", "worth raw hands"] * corrected,
            (
                [matchup_title(row["matchup"]), row["player"], figure_cell(row["hands"], ",")]
                + _rate_cells(row)
                + (
                    [*_rate_cells(row, "raw_"), figure_cell(row["worth_hands"], ",.0f")]
                    if corrected
                    else []
                )
                for row in results
            ),
        )
    )
    return section


def bankroll_section(standings: Standings) -> Section | None:
    from arena.plots.bankroll import bankroll_figures

    figures = bankroll_figures(standings.rows.get("curves", []))
    if not figures:
        return None
    caption = "Mean bankroll over a session, in true chips, with a 95% band."
    caption += " The run's folder has the other matchups." * (len(figures) > 1)
    return Section("bankrolls", "Bankrolls", blocks=[Picture(caption, figures["bankroll"])])
