"""Reading a log as a stream of batches, in time order."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.filters import Filters
from arena.log.hand import Hand, hands_of
from arena.log.manifest import HANDS, Manifest, Part, checksum
from arena.log.parts import ROW_GROUP_HANDS, in_time_order, times_of
from arena.log.schema import FILLS, NAME_PATHS, NO_TIME, SCHEMA
from arena.util.progress import progress
from arena_envs.errors import InputError, suggest

_SAMPLE_COLUMNS = ["session", "rotation", "learning"]


class Log:
    """The hands of a log that pass the filters. `stored_hands` counts them before filtering."""

    def __init__(self, folder: Path, filters: Filters) -> None:
        self.folder, self.filters = folder, filters
        self.manifest = Manifest.read(folder)
        self.stored_hands = self.manifest.hands
        self.roster = filters.roster_of(self.manifest.players)
        self.players = self.roster.names
        owners = (self.roster.ids[key] for key in self.manifest.heroes if key in self.roster.ids)
        self.heroes = list(dict.fromkeys(owners))
        self._checked: set[str] = set()
        self._chosen: pa.ChunkedArray | None = None
        for part in self.manifest.parts:
            path = folder / HANDS / part.file
            if not path.is_file():
                raise InputError(f"{path}: this part of the log is missing")
            if path.stat().st_size != part.bytes:
                raise InputError(f"{path}: this part of the log is damaged (its size has changed)")
        filters.players_in(self.roster)  # an unknown name is refused before any reading

    def player_id(self, name: str | None = None) -> int:
        """One player's index in `players`. With no name, the files' owner or the merged player."""
        if name is not None:
            return self.roster.only(self.roster.matching(name), repr(name))
        if len(self.heroes) != 1 and self.roster.merged is not None:
            return self.roster.merged
        if not self.heroes:
            choices = suggest("", self.players)
            raise InputError(f"{self.folder}: name a player with --player; {choices}")
        return self.roster.only(self.heroes, "the owner of these hands")

    def about_one(self, player: str | None, subject: str) -> tuple["Log", int]:
        """One player's hands and index. They default to the filters' player, then to the owner."""
        number = self.player_id(self.filters.only_player(subject) if player is None else player)
        return Log(self.folder, replace(self.filters, player=self.players[number])), number

    def of_everyone(self) -> "Log":
        """The hands that pass the filters, whoever played them."""
        return Log(self.folder, replace(self.filters, player=None))

    def only(self, sources: pa.ChunkedArray, hand_ids: pa.ChunkedArray) -> "Log":
        """The same log, whose batches have just these hands."""
        narrowed = copy.copy(self)
        narrowed._chosen = _hand_keys(sources, hand_ids)
        return narrowed

    def batches(
        self, columns: Iterable[str] | None = None, task: str = "Reading hands"
    ) -> Iterator[Batch]:
        """Batches with these columns, or all. Filters that leave no hand are an InputError."""
        wanted = {*(columns or [*SCHEMA.names, "sample"]), *self.filters.columns}
        if self._chosen is not None:
            wanted |= {"source", "hand_id"}
        samples = _SampleCounter() if "sample" in wanted else None
        found = False
        with progress(task, self.stored_hands) as advance:
            for table in _joined_up(self._tables(_stored_columns(wanted))):
                batch = Batch(table, self.roster)
                if len(batch := batch.where(self._passing(batch))):
                    _check_merged(batch)
                    if samples:
                        samples.number(batch)
                    found = True
                    yield batch
                advance(len(table))
        if self.stored_hands and not found:
            raise InputError(f"{self.folder}: no hand passes the filters {self.filters}")

    def hands_with_id(self, hand_id: str) -> Iterator[Hand]:
        """Usually one, but two sites may use the same id."""
        for part in self.manifest.parts:
            with self._open(part) as file:
                for group in range(file.num_row_groups):
                    same = pc.equal(file.read_row_group(group, ["hand_id"])["hand_id"], hand_id)
                    if pc.any(same).as_py():
                        batch = Batch(file.read_row_group(group).filter(same), self.roster)
                        yield from hands_of(batch.where(self.filters.passing(batch)))

    def verify(self) -> None:
        """Check every part now, not when it is first read."""
        for part in self.manifest.parts:
            self._open(part).close()

    def _passing(self, batch: Batch) -> NDArray[np.bool_]:
        keep = self.filters.passing(batch)
        if self._chosen is not None:
            keys = _hand_keys(batch.table["source"], batch.table["hand_id"])
            keep &= pc.is_in(keys, self._chosen).to_numpy()
        return keep

    def _open(self, part: Part) -> pq.ParquetFile:
        path = self.folder / HANDS / part.file
        if part.file not in self._checked and checksum(path) != part.crc32:
            raise InputError(f"{path}: this part of the log is damaged (its checksum is wrong)")
        self._checked.add(part.file)
        return pq.ParquetFile(path, read_dictionary=NAME_PATHS)

    def _tables(self, columns: list[str]) -> Iterator[pa.Table]:
        parts = self.manifest.parts
        if any(earlier.last_time > later.first_time for earlier, later in pairwise(parts)):
            yield from self._merged(list(dict.fromkeys([*columns, "time"])))
            return
        for part in parts:
            with self._open(part) as file:
                for group in range(file.num_row_groups):
                    yield file.read_row_group(group, columns)

    def _merged(self, columns: list[str]) -> Iterator[pa.Table]:
        """Parts that overlap in time, merged while holding about one row group of each."""
        groups = []
        for part in self.manifest.parts:
            with self._open(part) as file:
                groups += [(_start_of(file, i), part, i) for i in range(file.num_row_groups)]
        groups.sort(key=lambda group: group[0])
        next_starts = [start for start, _, _ in groups[1:]] + [-(NO_TIME + 1)]
        held: list[pa.Table] = []
        for (_, part, group), next_start in zip(groups, next_starts, strict=True):
            with self._open(part) as file:
                held.append(file.read_row_group(group, columns))
            cuts = [int(times_of(table).searchsorted(next_start, "right")) for table in held]
            ready = in_time_order(table[:cut] for table, cut in zip(held, cuts, strict=True))
            held = [table[cut:] for table, cut in zip(held, cuts, strict=True) if cut < len(table)]
            for start in range(0, len(ready), ROW_GROUP_HANDS):
                yield ready.slice(start, ROW_GROUP_HANDS)


def open_log(log: "str | Path | Log", filters: Filters | None = None) -> Log:
    """Open a log's folder. An open log is passed through, unless new filters are given."""
    if isinstance(log, Log):
        return Log(log.folder, filters) if filters else log
    return Log(Path(log), filters or Filters())


def _hand_keys(sources: pa.ChunkedArray, hand_ids: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(sources.cast(pa.string()), hand_ids, "\n")


def _check_merged(batch: Batch) -> None:
    if (person := batch.roster.merged) is not None:
        hands, _ = batch.seats_of(person)
        if (np.diff(hands) == 0).any():
            raise InputError("--merge: two of these names play in one hand, so they are two people")


def _joined_up(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Join tiny tables, such as a person's play leaves, since each batch has a fixed cost."""
    waiting: list[pa.Table] = []
    hands = 0
    for table in tables:
        waiting.append(table)
        if (hands := hands + len(table)) >= ROW_GROUP_HANDS // 8:
            yield pa.concat_tables(waiting)
            waiting, hands = [], 0
    if waiting:
        yield pa.concat_tables(waiting)


def _stored_columns(wanted: set[str]) -> list[str]:
    needed = wanted - {"sample"}
    if unknown := needed - set(SCHEMA.names):
        raise KeyError(f"a log has no column {unknown}")
    if "sample" in wanted:
        needed.update(_SAMPLE_COLUMNS)
    if "seat_player" in needed:
        needed.update(["source", "seat_anonymous"])
    if all(name in FILLS for name in needed if name.startswith("seat_")):
        needed.add("seat_number")  # for the seats' offsets
    return [name for name in SCHEMA.names if name in needed]


def _start_of(file: pq.ParquetFile, group: int) -> int:
    times = file.metadata.row_group(group).column(SCHEMA.get_field_index("time")).statistics
    return NO_TIME if times.null_count else int(times.min_raw)


class _SampleCounter:
    def __init__(self) -> None:
        self._last_sample, self._last_session = -1, -1

    def number(self, batch: Batch) -> None:
        sessions = batch["session"]
        same_session = sessions == np.append(self._last_session, sessions[:-1])
        goes_on = same_session & (batch["learning"] | (batch["rotation"] > 0))
        samples = batch.arrays["sample"] = self._last_sample + np.cumsum(~goes_on)
        self._last_sample, self._last_session = samples[-1], sessions[-1]
