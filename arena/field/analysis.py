"""`arena field`: who is in a log, how they play, and how far their statistics can be trusted."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.field import clusters, quick_read
from arena.field.census import NAMES, Census, take_census
from arena.field.findings import findings_of
from arena.field.missing import hands_needed, match_missing
from arena.field.read_check import FIRST_HANDS, check_reads
from arena.field.result import Field, Structure
from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.stats.catalogue import STATISTICS
from arena.stats.shrinkage import field_shrinkage
from arena.util.arrays import Floats, divide
from arena.util.progress import progress
from arena_envs.errors import InputError

_MIN_HANDS = (500, 200, 100, FIRST_HANDS)
_ENOUGH_PLAYERS = 50
_PROFILE = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "aggression": "aggression",
    "went_to_showdown": "WTSD",
}


def study_field(
    log: str | Path | Log,
    filters: Filters | None = None,
    min_hands: int | None = None,
    groups: int | None = None,
    seed: int = 0,
) -> Field:
    """Map and group a log's players, fill in their missing statistics, and predict the long run.

    The filters' `player` says whom to read; the field is still everybody. Players with `min_hands`
    set the groups: by default 500, or fewer if that leaves under 50 players.
    """
    if groups is not None and not 1 <= groups <= clusters.MOST_GROUPS:
        raise InputError(f"--groups: give 1 to {clusters.MOST_GROUPS}, not {groups}")
    log = open_log(log, filters)
    asked = log.filters.only_player("a read")
    focus = log.player_id(asked) if asked is not None or len(log.heroes) == 1 else None
    rng = np.random.default_rng(seed)
    census = take_census(log.of_everyone(), rng)
    if focus is not None and focus not in census.ids:
        if asked is not None:
            raise InputError(f"{log.folder}: no hand passes the filters {log.filters}")
        focus = None
    min_hands = _min_hands(census, min_hands)
    done, opportunities = census.done, census.opportunities

    with progress("Studying the field", 3) as advance:
        shrinkage = field_shrinkage(done, opportunities)
        predicted = shrunk = shrinkage.rates(done, opportunities)
        check = None
        if len(census.followed) >= quick_read.FEWEST_PLAYERS:
            check = check_reads(census, rng)
            advance(1)
        if check and check.ratio < 1:
            reader = quick_read.Reader(census, np.arange(len(census.followed)))
            predicted, shrinkage = reader.predict(done, opportunities), reader.shrinkage
            advance(1)
        rates = match_missing(done, opportunities, clusters.style_points(predicted), rng)
        statistics = _statistics(census)

    settled = census.hands >= min_hands
    points = clusters.style_points(np.where(settled[:, None], shrunk, predicted))
    core = points[settled][: clusters.MOST_CLUSTERED]
    grouping, chart = clusters.find_groups(core, groups), clusters.draw_up_map(core)
    labels = np.append(grouping.labels, grouping.nearest(points[len(core) :]))
    placed = settled | (census.hands >= FIRST_HANDS)
    group_table = _groups(census, grouping, labels, placed, shrunk)
    index = pd.Index([log.players[i] for i in census.ids], name="player")
    players = pd.DataFrame(
        {
            "player": index,
            "hands": census.hands,
            "cluster": pd.Series(labels, dtype="Int64").where(placed),
            "style": pd.Series(group_table["style"].to_numpy()[labels]).where(placed),
            "provisional": ~settled,
            **dict(zip("xy", chart.place(points).T, strict=True)),
        }
    )

    def by_player(values: object) -> pd.DataFrame:
        return pd.DataFrame(values, index, statistics.index)

    found = Field(
        players=players,
        groups=group_table,
        structure=_structure(grouping),
        statistics=statistics,
        rates=by_player(rates),
        imputed=by_player((opportunities == 0) & ~np.isnan(rates)),
        opportunities=by_player(opportunities.astype(np.int64)),
        predicted=by_player(np.where(opportunities.any(0), predicted, np.nan)),
        read_check=check,
        findings_with_kinds=[],
        player=None if focus is None else log.players[focus],
        min_hands=min_hands,
        map_share=chart.kept,
        _roster=log.roster,
        _shrinkage=shrinkage,
    )
    return replace(found, findings_with_kinds=findings_of(found, census.unnamed_hands))


def _min_hands(census: Census, given: int | None) -> int:
    most = int(census.hands[0])
    if given is None:
        counts = [min(int((census.hands >= n).sum()), _ENOUGH_PLAYERS) for n in _MIN_HANDS]
        return min(_MIN_HANDS[int(np.argmax(counts))] if any(counts) else 1, most)
    if given > most:
        raise InputError(f"--min-hands {given}: the most that any player has is {most:,}")
    return given


def _structure(grouping: clusters.Grouping) -> Structure:
    islands = len(set(grouping.islands))
    if len(grouping.labels) < clusters.FEWEST_TO_JUDGE:
        return "too few players"
    if islands == 1:
        return "continuum"
    return "groups" if islands == len(grouping.centres) else "overlapping groups"


def _statistics(census: Census) -> pd.DataFrame:
    times = census.done.sum(0) + census.unnamed_done
    opportunities = census.opportunities.sum(0) + census.unnamed_opportunities
    seen = census.opportunities > 0
    needed, low, high = np.array([hands_needed(census.hands, column) for column in seen.T]).T
    columns = {
        "definition": [statistic.definition for statistic in STATISTICS.values()],
        "rate": divide(times, opportunities),
        "times": times.astype(np.int64),
        "opportunities": opportunities.astype(np.int64),
        "seen": seen.mean(0),
        "hands_needed": needed,
        "hands_needed_low": low,
        "hands_needed_high": high,
    }
    return pd.DataFrame(columns, pd.Index(NAMES, name="statistic"))


def _groups(
    census: Census,
    grouping: clusters.Grouping,
    labels: clusters.Labels,
    placed: NDArray[np.bool_],
    rates: Floats,
) -> pd.DataFrame:
    rows = []
    for group, island in enumerate(grouping.islands):
        core = np.flatnonzero(grouping.labels == group)
        usual = dict(zip(NAMES, np.median(rates[core], axis=0), strict=True))
        # A player who never met a spot has only the field's rate there, which describes nobody.
        shown = pd.DataFrame(rates[core], columns=NAMES).where(census.opportunities[core] > 0)
        members = (labels == group) & placed
        style = clusters.describe(usual["vpip"], usual["aggression"], census.seats)
        rows.append(
            {
                "cluster": group,
                "style": style,
                "players": np.count_nonzero(members),
                "hands": census.hands[members].sum(),
                "distinct": len(grouping.islands) > 1 and (grouping.islands == island).sum() == 1,
                **shown[list(_PROFILE)].median().to_dict(),
            }
        )
    table = pd.DataFrame(rows)
    # Groups that earn the same words are told apart by the rate in which they differ most.
    apart = table[list(_PROFILE)] - table.groupby("style")[list(_PROFILE)].transform("mean")
    for group in table.index[table["style"].duplicated(keep=False)]:
        name = apart.loc[group].abs().idxmax()
        side = "higher" if apart.loc[group, name] > 0 else "lower"
        table.loc[group, "style"] += f", {side} {_PROFILE[name]}"
    return table
