"""The order of a ranking, and whether the agents all met the same opposition."""

import heapq
import math
from collections import Counter
from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np

from arena.results.table import Row


def is_balanced(results: list[Row]) -> bool:
    """Whether there was one matchup, or any two agents could swap names and leave the same ones."""
    tables = Counter(tuple(sorted(row["matchup"])) for row in results)
    contested = {table: rows for table, rows in tables.items() if len(set(table)) > 1}
    agents = len({agent for table in contested for agent in table})
    # A shape is how many seats each agent has, as (2, 1) for a, a and b.
    by_shape: dict[tuple[int, ...], list[int]] = {}
    for table, rows in contested.items():
        by_shape.setdefault(tuple(sorted(Counter(table).values())), []).append(rows)
    return len(contested) <= 1 or all(
        len(rows) == _tables_of_shape(shape, agents) and len(set(rows)) == 1
        for shape, rows in by_shape.items()
    )


def _tables_of_shape(shape: tuple[int, ...], agents: int) -> int:
    alike = math.prod(map(math.factorial, Counter(shape).values()))
    return math.perm(agents, len(shape)) // alike


def never_met(ranking: list[Row], pairs: list[Row]) -> list[tuple[str, str]]:
    met = {frozenset((pair["agent"], pair["opponent"])) for pair in pairs}
    agents = [row["agent"] for row in ranking]
    return [pair for pair in combinations(agents, 2) if frozenset(pair) not in met]


def winner_and_loser(pair: Row) -> tuple[str, str]:
    if pair["bb_per_100"] > 0:
        return pair["agent"], pair["opponent"]
    return pair["opponent"], pair["agent"]


def by_head_to_head(rows: list[Row], pairs: list[Row]) -> list[list[Row]]:
    """The ranking's rows in tiers, with no agent above one that really beat it.

    A tier has several agents only if they beat each other in a circle. Where the results leave
    the order open, the earlier row comes first.
    """
    place = {row["agent"]: i for i, row in enumerate(rows)}
    beats = np.zeros((len(rows), len(rows)), bool)
    for winner, loser in (winner_and_loser(pair) for pair in pairs if pair["real"]):
        beats[place[winner], place[loser]] = True
    reaches = beats | np.eye(len(rows), dtype=bool)
    for between in range(len(rows)):  # Warshall's closure: SciPy's graphs are slow to import
        reaches[reaches[:, between]] |= reaches[between]
    # A tier goes by the place of its earliest row.
    tier_of = (reaches & reaches.T).argmax(axis=1)
    sorter = TopologicalSorter[int](dict.fromkeys(tier_of.tolist(), ()))
    for above, below in tier_of[np.argwhere(beats)].tolist():
        if above != below:
            sorter.add(below, above)
    sorter.prepare()
    tiers = []
    ready: list[int] = []
    while sorter.is_active():
        for tier in sorter.get_ready():
            heapq.heappush(ready, tier)
        tier = heapq.heappop(ready)
        tiers.append([rows[i] for i in np.flatnonzero(tier_of == tier)])
        sorter.done(tier)
    return tiers


def pairs_in_order(ranking: list[Row], pairs: list[Row]) -> list[Row]:
    """The cross-table, with the higher placed of each pair as its `agent`."""
    place = {row["agent"]: i for i, row in enumerate(ranking)}
    turned = [
        pair if place[pair["agent"]] < place[pair["opponent"]] else _mirrored(pair)
        for pair in pairs
    ]
    return sorted(turned, key=lambda pair: (place[pair["agent"]], place[pair["opponent"]]))


def _mirrored(pair: Row) -> Row:
    return pair | {
        "agent": pair["opponent"],
        "opponent": pair["agent"],
        "bb_per_100": -pair["bb_per_100"],
        "low": -pair["high"],
        "high": -pair["low"],
    }
