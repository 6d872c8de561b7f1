"""Some thousands of hands, as flat arrays that a kernel can read."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.arrow_arrays import texts_to_arrow, to_arrow, to_numpy
from arena.log.notes import Note, has_note
from arena.log.roster import PlayerKey, Roster
from arena.log.schema import ANONYMOUS, CARD_ROW_WIDTHS, DEFAULTS, FILLS, NAME, SCHEMA


class Batch:
    """`batch[column]` is a writable, contiguous array.

    Hand `i` owns the items `seat_offsets[i]:seat_offsets[i + 1]` of each `seat_*` column, and
    likewise for `action_*`. `seat_player` holds indexes into `players`, or ANONYMOUS. `board` has
    five cards a row and `other_boards` ten, padded with -1. `time` is in milliseconds since 1970.
    Text comes as an array of objects, and a null as the value in FILLS.

    A batch from a log also has `sample`, which rises by one with each independent sample: a hand,
    the rotations of a duplicate deal, or a whole session in which an agent learns.
    """

    def __init__(self, table: pa.Table, roster: Roster | None = None) -> None:
        self.table = table.combine_chunks()
        self._roster = roster
        self.arrays: dict[str, NDArray[Any]] = {}

    @classmethod
    def of(
        cls,
        players: Sequence[str],
        seat_offsets: NDArray[Any],
        action_offsets: NDArray[Any],
        **columns: Any,
    ) -> "Batch":
        """Build from columns shaped as above, with `seat_player` indexing `players`.

        One value may stand for a whole column of hands. Those that have DEFAULTS or may be null
        can be left out. A writer numbers the hands if they have no `hand_id`.
        """
        if unknown := set(columns) - set(SCHEMA.names):
            raise KeyError(f"a log has no column {unknown}")
        size = len(seat_offsets) - 1
        offsets = {"seat": seat_offsets, "action": action_offsets}
        columns["seat_player"] = pa.DictionaryArray.from_arrays(
            to_arrow(columns["seat_player"], pa.int32()), texts_to_arrow(players)
        )
        arrays = []
        for field in SCHEMA:
            values = columns.get(field.name, DEFAULTS.get(field.name))
            if values is None and field.nullable:
                arrays.append(pa.nulls(size, field.type))
            elif values is None:
                raise KeyError(f"the column {field.name} is needed")
            elif field.name in CARD_ROW_WIDTHS:
                arrays.append(_card_lists(np.asarray(values, np.int8), field.type))
            elif pa.types.is_list(field.type):
                arrays.append(_lists(offsets[field.name.partition("_")[0]], values, field.type))
            else:
                arrays.append(_hand_column(values, size, field.type))
        return cls(pa.Table.from_arrays(arrays, schema=SCHEMA))

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def __getitem__(self, column: str) -> NDArray[Any]:
        if column not in self.arrays:
            self.arrays[column] = np.require(self._decode(column), requirements=("C", "W"))
        return self.arrays[column]

    def where(self, keep: NDArray[np.bool_]) -> "Batch":
        if keep.all():
            return self
        kept = Batch(self.table.filter(keep), self._roster)
        if "sample" in self.arrays:
            kept.arrays["sample"] = self["sample"][keep]
        return kept

    def seats_of(self, player: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The hands that a player was dealt into, and their place in the `seat_*` columns."""
        seats = np.flatnonzero(self["seat_player"] == player)
        return self.hand_of_seat[seats], seats

    def noted(self, note: Note) -> NDArray[np.bool_]:
        """Which hands have this note."""
        notes = self._chunk("notes")
        found = [has_note(each, note) for each in notes.dictionary.to_pylist()]
        return np.array([*found, False])[np.asarray(notes.indices.fill_null(-1), np.int64)]

    @cached_property
    def seat_offsets(self) -> NDArray[np.int64]:
        return self._offsets_of_any("seat_")

    @cached_property
    def action_offsets(self) -> NDArray[np.int64]:
        return self._offsets_of_any("action_")

    @cached_property
    def seats(self) -> NDArray[np.int64]:
        """How many were dealt into each hand."""
        return np.diff(self.seat_offsets)

    @cached_property
    def hand_of_seat(self) -> NDArray[np.int64]:
        """For each item of the `seat_*` columns, the index of its hand."""
        return np.repeat(np.arange(len(self)), self.seats)

    @cached_property
    def hand_of_action(self) -> NDArray[np.int64]:
        """For each item of the `action_*` columns, the index of its hand."""
        return np.repeat(np.arange(len(self)), np.diff(self.action_offsets))

    @cached_property
    def seat_of_action(self) -> NDArray[np.int64]:
        """For each item of the `action_*` columns, its player's place in the `seat_*` columns."""
        return np.asarray(self.seat_offsets[self.hand_of_action] + self["action_seat"])

    @cached_property
    def roster(self) -> Roster:
        return self._roster or Roster(self._seat_keys[0])

    @property
    def players(self) -> list[str]:
        return self.roster.names

    def _chunk(self, column: str) -> pa.Array:
        chunks = self.table.column(column)
        return chunks.chunk(0) if chunks.num_chunks else pa.array([], chunks.type)

    def _offsets_of_any(self, prefix: str) -> NDArray[np.int64]:
        names = (name for name in self.table.column_names if name.startswith(prefix))
        return _offsets(self._chunk(next(name for name in names if name not in FILLS)))

    def _decode(self, column: str) -> Any:
        if column == "seat_player":
            keys, codes = self._seat_keys
            return np.array([*map(self.roster.ids.__getitem__, keys), ANONYMOUS], np.int32)[codes]
        array = self._chunk(column)
        if column in CARD_ROW_WIDTHS:
            width = CARD_ROW_WIDTHS[column]
            rows = np.full((len(self), width), -1, np.int8)
            rows[np.arange(width) < np.diff(_offsets(array))[:, None]] = array.flatten()
            return rows
        if pa.types.is_list(array.type):
            values = array.flatten().to_numpy(zero_copy_only=False)
            if array.null_count == 0:
                return values
            filled = np.full(self.seat_offsets[-1], FILLS[column], values.dtype)
            filled[np.repeat(np.asarray(array.is_valid()), self.seats)] = values
            return filled
        if array.type == NAME:
            names = np.array([*array.dictionary.to_pylist(), None], object)
            return names[np.asarray(array.indices.fill_null(-1))]
        if column in FILLS and array.null_count == len(array):
            return np.full(len(array), FILLS[column], np.int64)
        if column in FILLS:
            array = array.cast(pa.int64()).fill_null(FILLS[column])
        return array.to_numpy(zero_copy_only=False)

    @cached_property
    def _seat_keys(self) -> tuple[list[PlayerKey], NDArray[Any]]:
        """The players who sat here, and for each seat an index among them, or ANONYMOUS."""
        sources, names = self._chunk("source"), self._chunk("seat_player").flatten()
        codes, count = to_numpy(names.indices).astype(np.int64), len(names.dictionary)
        if len(sources.dictionary) > 1:
            codes = codes + count * np.repeat(np.asarray(sources.indices, np.int64), self.seats)
        if self._chunk("seat_anonymous").null_count < len(self):
            codes = np.where(self["seat_anonymous"], ANONYMOUS, codes)
        sat = np.zeros(count * len(sources.dictionary) + 1, bool)
        sat[codes] = True
        used = np.flatnonzero(sat[:-1])
        places = np.full(len(sat), ANONYMOUS, np.int32)
        places[used] = np.arange(len(used))
        sites = sources.dictionary.take(to_arrow(used // max(count, 1), pa.int64())).to_pylist()
        own_names = names.dictionary.take(to_arrow(used % max(count, 1), pa.int64())).to_pylist()
        return list(zip(sites, own_names, strict=True)), places[codes]


def _offsets(lists: pa.Array) -> NDArray[np.int64]:
    offsets = to_numpy(lists.offsets).astype(np.int64) if len(lists) else np.zeros(1, np.int64)
    return offsets - offsets[:1]


def _lists(offsets: NDArray[Any], values: Any, kind: pa.DataType) -> pa.Array:
    if not isinstance(values, pa.Array):
        values = to_arrow(values, kind.value_type)
    return pa.ListArray.from_arrays(to_arrow(offsets, pa.int32()), values, type=kind)


def _card_lists(rows: NDArray[np.int8], kind: pa.DataType) -> pa.Array:
    dealt = rows >= 0
    return _lists(np.append(0, np.cumsum(np.count_nonzero(dealt, axis=1))), rows[dealt], kind)


def _hand_column(values: Any, size: int, kind: pa.DataType) -> pa.Array:
    if isinstance(values, pa.Array):
        return values.cast(kind)
    if kind == NAME:
        if isinstance(values, str):
            codes = to_arrow(np.zeros(size, np.int32), pa.int32())
            return pa.DictionaryArray.from_arrays(codes, texts_to_arrow([values]))
        return pa.array(values, pa.string()).dictionary_encode()
    if kind == pa.string() or isinstance(values, list):
        return pa.array(values, kind)
    if pa.types.is_timestamp(kind):
        times = np.ascontiguousarray(np.broadcast_to(values, size), np.int64)
        return pa.array(times, kind, mask=times == FILLS["time"])
    return to_arrow(np.broadcast_to(values, size), kind)
