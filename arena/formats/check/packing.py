"""Many drafts as arrays. The check takes them so, and a compiled reader makes them so."""

import functools
import operator
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.formats.check import records
from arena.formats.draft import MAX_BOARDS, Draft, HandError, Refusal
from arena.log.schema import NO_TIME
from arena_envs.cards.notation import UNKNOWN

# The fields of a Draft that are not numbers.
_OBJECTS = ("site", "hand_id", "table", "currency", "owner", "unknown_zone", "wording")
_SEAT_LISTS = {
    "number": "numbers",
    "stack": "stacks",
    "result": "results",
    "staked": "staked",
    "cash_out": "cash_outs",
}

Item = TypeVar("Item")


@dataclass
class Packed:
    """Each hand owns its next `hand.seats` seats and names, and `hand.entries` entries."""

    hands: NDArray[Any]
    seats: NDArray[Any]
    entries: NDArray[Any]
    names: list[str]
    columns: dict[str, list[Any]]  # an item for each hand, of each of _OBJECTS
    damaged_names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.hands)

    @functools.cached_property
    def seat_offsets(self) -> list[int]:
        return [0, *np.cumsum(self.hands["seats"]).tolist()]

    @functools.cached_property
    def entry_offsets(self) -> list[int]:
        return [0, *np.cumsum(self.hands["entries"]).tolist()]

    def names_of(self, index: int) -> list[str]:
        return self.names[self.seat_offsets[index] : self.seat_offsets[index + 1]]

    def entries_of(self, index: int) -> NDArray[Any]:
        return self.entries[self.entry_offsets[index] : self.entry_offsets[index + 1]]

    def unrefused(self) -> list[int]:
        return list(np.flatnonzero(self.hands["fault"] == records.SOUND).tolist())

    def refuse(self, index: int, error: HandError) -> Refusal:
        """Keep a hand from the check."""
        self.hands["fault"][index] = records.REFUSED
        return error.at(int(self.hands["line"][index]))


def pack(found: Sequence[Draft | Packed]) -> Packed:
    """All of these as one, in their order."""
    parts: list[Packed] = []
    for _, run in groupby(found, type):
        items = list(run)
        drafts = [item for item in items if isinstance(item, Draft)]
        parts += [_pack_drafts(drafts)] if drafts else [x for x in items if isinstance(x, Packed)]
    if len(parts) <= 1:
        return parts[0] if parts else _pack_drafts([])
    arrays = ([getattr(part, name) for part in parts] for name in ("hands", "seats", "entries"))
    hands, seats, entries = map(_concatenated, arrays)
    columns = {name: _joined(part.columns[name] for part in parts) for name in _OBJECTS}
    return Packed(hands, seats, entries, _joined(part.names for part in parts), columns)


def pack_tables(drafts: Sequence[Draft]) -> Packed:
    """Drafts whose seats and play are still to be added."""
    hands = np.zeros(len(drafts), records.HAND)
    stated = _numbers(map(attrgetter(*records.STATED), drafts)).reshape(-1, len(records.STATED))
    for column, name in enumerate(records.STATED):
        hands[name] = stated[:, column]
    hands["time"] = [NO_TIME if draft.time is None else draft.time for draft in drafts]
    hands["boards"] = UNKNOWN
    columns = {name: list(map(attrgetter(name), drafts)) for name in _OBJECTS}
    return Packed(hands, np.zeros(0, records.SEAT), np.zeros(0, records.STATED_ENTRY), [], columns)


def _pack_drafts(drafts: Sequence[Draft]) -> Packed:
    packed = pack_tables(drafts)
    hands = packed.hands
    hands["seats"] = [len(draft.names) for draft in drafts]
    hands["entries"] = [len(draft.entries) // 4 for draft in drafts]
    hands["notes"] = [sum(map(records.NOTE_BITS.__getitem__, set(d.notes))) for d in drafts]
    hands["boards"] = _numbers(_padded(d.boards) for d in drafts).reshape(-1, MAX_BOARDS, 5)
    packed.names = _joined(draft.names for draft in drafts)
    packed.columns["owner"] = [d.owner if d.owner in d.names else "" for d in drafts]
    packed.seats = seats = np.zeros(len(packed.names), records.SEAT)
    for field, name in _SEAT_LISTS.items():
        seats[field] = _numbers(map(attrgetter(name), drafts))
    seats["card1"], seats["card2"] = _numbers(draft.cards for draft in drafts).reshape(-1, 2).T
    packed.entries = _numbers(draft.entries for draft in drafts).view(records.STATED_ENTRY)
    return packed


def _padded(boards: list[list[int]]) -> list[int]:
    """Five cards for each of MAX_BOARDS boards, with UNKNOWN where none was dealt."""
    cards = [UNKNOWN] * (5 * MAX_BOARDS)
    for run, board in enumerate(boards):
        cards[5 * run : 5 * run + len(board)] = board
    return cards


def _joined(lists: Iterable[Iterable[Item]]) -> list[Item]:
    return functools.reduce(operator.iadd, lists, list[Item]())


def _numbers(lists: Iterable[Iterable[int]]) -> NDArray[np.int64]:
    """struct takes a third of NumPy's time to convert them."""
    numbers = _joined(lists)
    return np.frombuffer(struct.pack(f"{len(numbers)}q", *numbers), np.int64).copy()


def _concatenated(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """As bytes, since NumPy copies records a field at a time."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)
