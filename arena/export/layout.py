"""From a batch of a log to the records of records.py, with cards hidden and names replaced."""

import functools
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from arena.export import records
from arena.export.hand_numbers import hand_numbers
from arena.export.records import Rows, Writer
from arena.formats.draft import MAX_NAME, MAX_STACK
from arena.formats.sites.stars.header import POKERSTARS
from arena.log.batch import Batch
from arena.log.currencies import CHIPS, SYMBOLS
from arena.log.notes import Note, has_note
from arena.log.schema import NO_TIME
from arena.log.walk import histories_of
from arena.util.text_buffer import MAX_TEXT_BYTES, TEXT_BUFFER
from arena_envs.engine.replay import new_replay
from arena_envs.errors import InputError
from arena_envs.jit.records import new_record

# Trackers need a time, so hands without one are set a second apart from 2000-01-01 on.
_UNDATED_START = 946_684_800_000
_HOUR = 3_600_000


class Layout:
    """Lays out the batches of one export in turn. `heroes` are ids of the log's players."""

    def __init__(
        self, writer: Writer, heroes: list[int], hide: bool, anonymize: bool, fingerprint: int
    ) -> None:
        self._fingerprint = fingerprint
        self.buffer = new_record(TEXT_BUFFER)
        self.hands_done = 0
        self._replay = new_replay()
        self._writer, self._heroes, self._hide, self._anonymize = writer, heroes, hide, anonymize
        self._spell_name = functools.lru_cache(1 << 16)(writer.spell_name)
        self._text_size = 0

    def lay_out(self, batch: Batch) -> tuple[Rows, Rows, Rows]:
        self._text_size = 0
        hands, seats = self._hands(batch), self._seats(batch)
        entries = np.zeros(batch.action_offsets[-1], records.DESCRIBED_ENTRY)
        for name in records.ENTRY_STORED:
            entries[name] = batch[f"action_{name}"]
        records.fill_derived(self._replay, histories_of(batch), hands, seats, entries)
        self.hands_done += len(batch)
        return hands, seats, entries

    def _hands(self, batch: Batch) -> Rows:
        hands = np.zeros(len(batch), records.HAND)
        for name in (*records.STORED, "session"):
            hands[name] = batch[name]
        hands["first_seat"], hands["seats"] = batch.seat_offsets[:-1], batch.seats
        hands["first_entry"] = batch.action_offsets[:-1]
        hands["entries"] = np.diff(batch.action_offsets)
        hands["ordinal"] = ordinals = self.hands_done + 1 + np.arange(len(batch))
        hands["boards"][:, 0] = batch["board"]
        hands["boards"][:, 1:] = batch["other_boards"].reshape(len(batch), -1, 5)
        hands["dated"] = dated = batch["time"] != NO_TIME
        times = np.where(dated, batch["time"], _UNDATED_START + 1000 * ordinals)
        hands["day"], hands["time"] = _on_calendar(times)
        hands["new_york_day"], hands["new_york_time"] = _on_calendar(_in_new_york(times))
        hands["milliseconds"] = times % 1000
        hands["hand_id"] = self._ids(batch.table["hand_id"].chunk(0))
        if self._writer.has_hand_numbers:
            hands["site_number"] = self._store(hand_numbers(batch, self._fingerprint))

        def describe(
            column: str, spell: Callable[[str], str], **tests: Callable[[str], Any]
        ) -> None:
            values, places = _distinct(batch.table[column].chunk(0))
            hands[column] = self._store([spell(v) if v else "" for v in values])[places]
            for flag, test in tests.items():
                hands[flag] = np.array([test(value) for value in values])[places]

        spell = self._writer.spell
        describe("source", spell, from_stars=lambda source: source == POKERSTARS)
        describe("table", self._spell_name)
        describe(
            "notes",
            spell,
            capped=lambda notes: has_note(notes, Note.CAPPED),
            fast_fold=lambda notes: has_note(notes, Note.FAST_FOLD),
            unknown_stack=lambda notes: has_note(notes, Note.UNKNOWN_STACK),
            unknown_rake=lambda notes: has_note(notes, Note.UNKNOWN_RAKE),
        )
        describe(
            "currency",
            spell,
            in_chips=lambda code: code == CHIPS,
            has_code=lambda code: bool(re.fullmatch("[A-Z]{3}", code)),
            sign=lambda code: self._store([SYMBOLS.get(code, "")])[0],
        )
        return hands

    def _seats(self, batch: Batch) -> Rows:
        seats = np.zeros(batch.seat_offsets[-1], records.SEAT)
        for name in records.SEAT_STORED:
            seats[name] = batch[f"seat_{name}"]
        if self._heroes:
            seats["is_hero"] = np.isin(batch["seat_player"], self._heroes)
        if self._hide:
            unseen = (seats["is_hero"] | seats["shown"]) == 0
            seats["card1"][unseen] = seats["card2"][unseen] = -1
        if self._anonymize:
            ids = np.where(seats["anonymous"], -1 - seats["number"], batch["seat_player"])
            used, places = np.unique(ids, return_inverse=True)
            names = [f"player-{i + 1}" if i >= 0 else f"seat-{-1 - i}" for i in used.tolist()]
        else:
            names, places = _distinct(batch.table["seat_player"].chunk(0).flatten())
        spelt = [self._spell_name(name) for name in names]
        if self._writer.is_imported:
            _check_importable(max(spelt, key=len), seats["stack"].max())
        seats["name"] = self._store(spelt)[places]
        return seats

    def _ids(self, ids: pa.Array) -> NDArray[np.int64]:
        if pc.all(pc.match_substring_regex(ids, _NUMBER.pattern)).as_py():
            return self._store(ids)
        spell = self._writer.spell_id
        return self._store([id if _NUMBER.match(id) else spell(id) for id in ids.to_pylist()])

    def _store(self, texts: Sequence[str] | pa.Array) -> NDArray[np.int64]:
        array = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string())
        _, offset_bytes, content = array.buffers()
        offsets = np.frombuffer(offset_bytes, np.int32, len(array) + 1, 4 * array.offset)
        lengths, start = np.diff(offsets), self._text_size
        if lengths.max() > MAX_TEXT_BYTES:
            name = array[int(lengths.argmax())].as_py()
            raise InputError(f"the name {name[:40]}... is too long to export")
        self._text_size += int(offsets[-1] - offsets[0])
        if self._text_size > start:
            stored = np.frombuffer(content, np.uint8)[offsets[0] : offsets[-1]]
            self.buffer["texts"][start : self._text_size] = stored
        starts = (offsets[:-1] - offsets[0]).astype(np.int64) + start
        return np.asarray(starts * (MAX_TEXT_BYTES + 1) + lengths)


def _check_importable(longest_name: str, deepest_stack: int) -> None:
    if len(longest_name) > MAX_NAME:
        raise InputError(f"the name {longest_name[:40]}... is too long to export; add --anonymize")
    if deepest_stack > MAX_STACK:
        raise InputError(f"a stack of {deepest_stack:,} is too large for this format; use csv")


_NUMBER = re.compile(r"^(0|[1-9][0-9]{0,17})$")


def _distinct(column: pa.DictionaryArray) -> tuple[list[str], NDArray[Any]]:
    """The values that a column uses, with "" for null, and each item's place among them."""
    indices = np.asarray(column.indices.fill_null(-1)) + 1
    is_used = np.bincount(indices, minlength=1) > 0
    is_used[0] = True
    values = column.dictionary.take(np.flatnonzero(is_used[1:])).to_pylist()
    return ["", *values], (np.cumsum(is_used) - 1)[indices]


def _on_calendar(times: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Milliseconds since 1970 as the numbers yyyymmdd and hhmmss."""
    moments = pa.array(times, pa.timestamp("ms"))

    def digits(*parts: Callable[[pa.Array], pa.Array]) -> NDArray[np.int64]:
        high, middle, low = (part(moments).to_numpy() for part in parts)
        return np.asarray(high * 10_000 + middle * 100 + low)

    return digits(pc.year, pc.month, pc.day), digits(pc.hour, pc.minute, pc.second)


def _in_new_york(times: NDArray[np.int64]) -> NDArray[np.int64]:
    zone = ZoneInfo("America/New_York")
    hours, places = np.unique(times // _HOUR, return_inverse=True)
    shifts = [datetime.fromtimestamp(3600 * hour, zone).utcoffset() for hour in hours.tolist()]
    return np.asarray(times + np.array(shifts, "m8[ms]").astype(np.int64)[places])
