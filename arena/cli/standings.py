"""The outcome of a run, in the terminal."""

from arena.cli.output import say, show
from arena.runner.conduct import conduct_table
from arena.runner.findings import not_compared, who_is_best
from arena.runner.result_tables import cross_table, ranking_table, results_table
from arena.runner.standings import RESULTS_FILE, Standings

_MOST_ROWS = 60
_MOST_CROSSED = 12


def print_standings(standings: Standings) -> None:
    speed = f"{standings.seconds:.2f} s, {standings.hands / standings.seconds:,.0f} a second"
    say(f"{standings.name}: {standings.hands:,} hands in {speed}")
    say()
    results = results_table(standings)
    ranking = ranking_table(standings)
    if ranking.rows:
        say(who_is_best(standings))
        say()
    if ranking.rows and not standings.is_duel:
        show(ranking)
    if 2 < len(ranking.rows) <= _MOST_CROSSED:
        show(cross_table(standings, mirrored=False))
    if len(results.rows) <= _MOST_ROWS or not ranking.rows:
        show(results)
    else:
        where = f"{standings.folder / RESULTS_FILE} and " if standings.folder else ""
        say(f"The {len(results.rows):,} results by matchup and player are in {where}--json.")
        say()
    if (conduct := conduct_table(standings)).rows:
        show(conduct)
    for note in [*not_compared(standings), *standings.notes]:
        say(note)
    if standings.folder:
        say(f"Saved in {standings.folder}")
