"""`arena hands`: the seats that meet a condition."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arena.frames.condition import Condition, as_text
from arena.frames.seats import CHOICES, find_column, seats_in
from arena.log.filters import Filters
from arena.log.hand import Hand, hands_of
from arena.log.reader import Log, open_log
from arena.stats.catalogue import OPPORTUNITIES, STATISTICS
from arena_envs.errors import InputError, suggest

LISTED = (
    *("source", "hand_id", "time", "player", "seat", "position", "cards", "board"),
    *("pot_type", "street", "pot_bb", "currency", "net", "net_bb"),
)
_MOST_VALUES = 1000  # of a column, that are kept to suggest one from


@dataclass(frozen=True)
class Search:
    """`seats` has the first of the `matches` among the seats `searched`, and `log` their hands."""

    seats: pd.DataFrame
    matches: int
    searched: int
    players: list[str]  # whose seats those were; empty for everybody's
    notes: list[str]  # on why a part of the condition could never hold
    log: Log


class _Order(NamedTuple):
    column: str
    direction: str


def search_hands(
    log: str | Path | Log,
    where: str | None = None,
    sort: str | None = None,
    top: int = 20,
    filters: Filters | None = None,
    everyone: bool = False,
) -> Search:
    """The first `top` seats for which `where` holds, or all if it is 0.

    They are in time order, or rise by the column `sort`; `-net_bb` falls. The seats searched are
    those of the filters' players, or else of the files' owner. With no owner, with `everyone`, or
    if `where` names `player`, they are all the seats.
    """
    if top < 0:
        raise InputError(f"--top: give how many to list, or 0 for all, not {top}")
    log = open_log(log, filters)
    condition = Condition(where if where and where.strip() else "true", log.players)
    order = None if sort is None else _order(sort)
    players = log.filters.players_in(log.roster)
    if everyone:
        players = []
    elif not players and "player" not in condition.columns:
        players = log.heroes

    watch = _Watch(condition)
    asked = [*condition.columns, *([order.column] if order else [])]
    columns = list(dict.fromkeys([*LISTED, *asked]))
    kept: list[pa.Table] = []
    matches = searched = 0
    for seats in seats_in(log, "Searching hands", players or None):
        table = seats.table(list(dict.fromkeys([*columns, *watch.opportunities])))
        watch.add(table)
        found = _plain(table.select(columns).filter(condition.holds(table)))
        matches, searched = matches + len(found), searched + len(table)
        kept.append(found)
        if top:
            kept = [_first(kept, order, top)]
    names = [log.players[player] for player in players]
    if not searched:
        raise InputError(f"{log.folder}: {' and '.join(names)} played none of these hands")
    listed = _first(kept, order, top or matches)
    chosen = log.only(listed["source"], listed["hand_id"])
    return Search(listed.to_pandas(), matches, searched, names, list(watch.notes()), chosen)


def hands_found(search: Search) -> list[Hand]:
    """The hand of each row of `search.seats`."""
    if not search.matches:
        return []
    hands = (hand for batch in search.log.batches() for hand in hands_of(batch))
    by_key = {(hand.source, hand.hand_id): hand for hand in hands}
    return [by_key[row.source, row.hand_id] for row in search.seats.itertuples()]


def _order(sort: str) -> _Order:
    name, _, word = sort.strip().partition(" ")
    if word.lower() not in ("", "asc", "desc"):
        raise InputError(f"--sort: give one column, as net_bb or -net_bb, not {sort!r}")
    falls = name.startswith("-") or word.lower() == "desc"
    try:
        return _Order(find_column(name.removeprefix("-")), "descending" if falls else "ascending")
    except InputError as mistake:
        raise InputError(f"--sort: {mistake}") from None


def _plain(table: pa.Table) -> pa.Table:
    """With text in place of dictionaries, which cannot be sorted."""
    fields = [
        field.with_type(pa.string()) if pa.types.is_dictionary(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def _first(tables: list[pa.Table], order: _Order | None, count: int) -> pa.Table:
    """Ties stay in time order, and what is unknown comes last."""
    table = pa.concat_tables(tables)
    if order is None:
        return table.take(pa.array(range(min(count, len(table))), pa.int64()))
    keys = table[order.column]
    if order.column in CHOICES:
        keys = pc.index_in(keys, pa.array(CHOICES[order.column]))
    return table.take(pc.array_sort_indices(keys.combine_chunks(), order.direction)[:count])


class _Watch:
    """Looks out for a statistic whose chance never comes, and a value that no seat has."""

    def __init__(self, condition: Condition) -> None:
        self.opportunities = [
            name + OPPORTUNITIES for name in condition.columns if name in STATISTICS
        ]
        self._missing = list(condition.values)
        self._seen: dict[str, set[str]] = {column: set() for column, _ in self._missing}

    def add(self, table: pa.Table) -> None:
        self.opportunities = [
            name for name in self.opportunities if not table[name].to_numpy().any()
        ]
        for column, seen in self._seen.items():
            values = set(pc.unique(as_text(table[column])).drop_null().to_pylist())
            self._missing = [(c, v) for c, v in self._missing if c != column or v not in values]
            if len(seen) < _MOST_VALUES:
                seen |= values

    def notes(self) -> Iterator[str]:
        for name in self.opportunities:
            yield f"The chance for {name.removesuffix(OPPORTUNITIES)} never came in these hands."
        for column, value in self._missing:
            advice = suggest(value, sorted(self._seen[column]))
            yield f"In these hands {column} is never {value!r}; {advice}"
