"""An evolutionary analysis, in the terminal."""

from collections import Counter

from arena.cli.output import say, show
from arena.evolution.analysis import Analysis
from arena.evolution.result_tables import payoffs_table, rest_points_table, winrates_table
from arena.evolution.table import PayoffTable
from arena.results.cells import counted

_MOST_ROWS = 40
_MOST_STRATEGIES = 6


def print_analysis(analysis: Analysis) -> None:
    for note in analysis.notes:
        say(note)
    say()
    if analysis.hands_used != 0:
        _print_payoffs(analysis.payoff_table)
    if analysis.survey:
        show(winrates_table(analysis.survey))
    _print_rest_points(analysis)
    for finding in analysis.findings:
        say(finding)


def _print_rest_points(analysis: Analysis) -> None:
    portraits = [each for each in (analysis.selection, analysis.selection_mutation) if each]
    tables = [rest_points_table(portrait) for portrait in portraits]
    for name, rest in analysis.without.items():
        tables += [rest_points_table(portrait, without=name) for portrait in rest]
    for table in tables:
        if table.rows:
            show(table)
    if hidden := sum(len(each.notable) - len(each.shown) for each in portraits):
        points = counted(hidden, "rest point")
        say(f"Not shown: {points} that the data do not support. --json has them all.\n")


def _print_payoffs(payoffs: PayoffTable) -> None:
    rows = len(payoffs.status)
    if rows <= _MOST_ROWS and len(payoffs.strategies) <= _MOST_STRATEGIES:
        show(payoffs_table(payoffs))
        return
    by_status = sorted(Counter(payoffs.status.tolist()).items())
    counts = ", ".join(f"{count:,} {status}" for status, count in by_status)
    say(f"The payoff table has {rows:,} rows: {counts}. --out or --json gives them all.\n")
