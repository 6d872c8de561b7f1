"""`arena players`: a row for each player of a log."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.stats import counting, ledger
from arena.stats.basics import Vpip, aggression_factor
from arena.stats.catalogue import OPPORTUNITIES, find_statistics
from arena.stats.intervals import effective_opportunities, rate_interval
from arena.util.arrays import divide
from arena_envs.errors import InputError, suggest


def players(
    log: str | Path | Log,
    stats: str | Iterable[str] = (),
    vpip: str = "dealt",
    filters: Filters | None = None,
) -> pd.DataFrame:
    """Each player's hands, net, bb/100 with its 95% interval, VPIP, PFR and AGR, most hands first.

    `stats` names more statistics, or is "all". Each adds the columns NAME and NAME_opportunities,
    and NAME_ci95_low and NAME_ci95_high for its 95% interval.
    `vpip` is "dealt", "tracker" or "paper". Filtering by player leaves only those players' rows.
    """
    if vpip not in list(Vpip):
        raise InputError(f"unknown definition of VPIP {vpip!r}: {suggest(vpip, map(str, Vpip))}")
    statistics = find_statistics(stats)
    log = open_log(log, filters)
    book = ledger.Ledger(len(log.players), Vpip(vpip))
    counts = counting.OpportunityCounts(statistics, len(log.players), by_sample=True)
    for batch in log.batches([*ledger.COLUMNS, *(counting.COLUMNS if statistics else ())]):
        book.add(batch)
        if statistics:
            counts.add(batch, batch["seat_player"])

    accounts = book.accounts
    net, currency = book.money()
    winrate = book.winrates()
    columns = {
        "player": log.players,
        "hands": accounts["hands"],
        "net": net,
        "currency": currency,
        "bb_per_100": winrate.bb_per_100,
        "ci95_low": winrate.low,
        "ci95_high": winrate.high,
        "vpip": divide(accounts["played"], accounts["dealt"]),
        "pfr": divide(accounts["raised"], accounts["dealt"]),
        "agr": aggression_factor(accounts["bets"], accounts["calls"]),
        "postflop_bets": accounts["bets"],
        "postflop_calls": accounts["calls"],
    }
    for name, done, opportunities in zip(
        counts.names, counts.done.T, counts.opportunities.T, strict=True
    ):
        if name in columns:  # VPIP and PFR keep the definition that was asked for
            opportunities = accounts["dealt"]
        columns.setdefault(name, divide(done, opportunities))
        columns[name + OPPORTUNITIES] = opportunities.astype(np.int64)
    for i, statistic in enumerate(statistics):
        name, sums = statistic.name, counts.sums(i)
        # As a share, because VPIP and PFR may be out of other hands than those counted here.
        worth = divide(effective_opportunities(sums), sums["hands"], 1.0)
        if statistic.lasts:
            worth[:] = np.nan
        low, high = rate_interval(columns[name], worth * columns[name + OPPORTUNITIES])
        columns[f"{name}_ci95_low"] = low
        columns[f"{name}_ci95_high"] = high

    table = pd.DataFrame(columns)
    if log.filters.player is not None:
        table = table.iloc[log.filters.players_in(log.roster)]
    table = table[table["hands"] > 0]
    return table.sort_values(["hands", "player"], ascending=[False, True], ignore_index=True)
