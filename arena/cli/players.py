"""The players of a log, in the terminal."""

import pandas as pd

from arena.cli.output import say, show
from arena.stats.intervals import LEAST_DEALS
from arena.stats.result_tables import player_rows, players_table, statistics_in, statistics_table

_MOST_STATISTICS_ACROSS = 8


def print_players(players: pd.DataFrame, total: int) -> None:
    """`players` are the first of `total`."""
    rows = player_rows(players)
    statistics = statistics_in(players)
    if len(rows) > 1 and len(statistics) <= _MOST_STATISTICS_ACROSS:
        show(players_table(rows, statistics))
    else:
        show(players_table(rows))
        if statistics:
            show(statistics_table(rows, statistics))
    say("Winrates here include luck; `arena winrate` takes out what it can.")
    if statistics and len(rows) > 1:
        say("In brackets: the number of opportunities.")
    if players["ci95_low"].isna().any():
        say(f"No interval under {LEAST_DEALS} deals, or from one session in which an agent learns.")
    if players["net"].isna().any():
        say("No net for a player whose hands mix currencies.")
    if len(rows) < total:
        say(f"Showing {len(rows):,} of {total:,} players; --top 0 shows all.")
