"""Recognising hands that a log already holds."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.formats.site import sources_where
from arena.log.batch import Batch

# Not the nets, which follow from these: a hand must be known again when its reader is mended.
_CONTENT = ("seat_card1", "seat_card2", "action_amount", "action_kind")
_TABLE = ("time", "board", "rake", "decimals")
COLUMNS = ["source", "hand_id", "seat_stack", "seat_player", *_TABLE, *_CONTENT]

_MOST_RECENT = 1 << 20

Flags = NDArray[np.bool_]


class SeenHands:
    """The hands of a log, at 16 bytes each once there are many."""

    def __init__(self) -> None:
        self._ids, self._hands = _KeySet(), _KeySet()

    def add(self, batch: Batch) -> tuple[Flags, Flags]:
        """Note these hands. Says which are new, and which have a known id with other stacks."""
        ids, hands = _keys(batch)
        is_new = self._ids.add(ids)
        self._hands.add(hands[is_new])
        return is_new, ~self._hands.holds(hands)

    def add_stored(self, batch: Batch) -> None:
        ids, hands = _keys(batch)
        self._ids.add(ids)
        self._hands.add(hands)


class _KeySet:
    def __init__(self) -> None:
        self._sorted = np.array([np.iinfo(np.int64).max])
        self._recent: set[int] = set()

    def holds(self, keys: NDArray[np.int64]) -> Flags:
        is_recent = np.fromiter(map(self._recent.__contains__, keys.tolist()), bool)
        return np.asarray(is_recent | (self._sorted[self._sorted.searchsorted(keys)] == keys))

    def add(self, keys: NDArray[np.int64]) -> Flags:
        """Says which are new. Of a key that comes twice, that is the first."""
        is_new = np.zeros(len(keys), bool)
        is_new[np.unique(keys, return_index=True)[1]] = True
        is_new &= ~self.holds(keys)
        self._recent.update(keys[is_new].tolist())
        if len(self._recent) > _MOST_RECENT:
            recent = np.sort(np.fromiter(self._recent, np.int64))
            self._sorted = np.insert(self._sorted, self._sorted.searchsorted(recent), recent)
            self._recent.clear()
        return is_new


def _keys(batch: Batch) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Hashes of what identifies each hand, and of that with its stacks. They are never stored.

    Two players' copies of a site's hand show different cards, so its id alone identifies it.
    Other sources number their hands from 1 again and again, so all that happened counts too,
    as it does where the id was made from a file's name.
    """
    numbered = sources_where(lambda site: site.unique_ids)
    stacks = _rows(batch["seat_stack"], batch.seat_offsets)
    ids: list[tuple[object, ...]] = list(zip(batch["source"], batch["hand_id"], strict=True))
    contents: list[tuple[object, ...]] = []
    for i, (source, hand_id) in enumerate(zip(batch["source"], batch["hand_id"], strict=True)):
        if source not in numbered or "/" in hand_id:
            contents = contents or _contents(batch)
            ids[i] = (source, hand_id.rpartition("/")[2], stacks[i], contents[i])
    hands = zip(ids, stacks, strict=True)
    return np.fromiter(map(hash, ids), np.int64), np.fromiter(map(hash, hands), np.int64)


def _contents(batch: Batch) -> list[tuple[object, ...]]:
    names = map(tuple, batch.table["seat_player"].cast(pa.list_(pa.string())).to_pylist())
    rake_cents = batch["rake"] // 10 ** np.maximum(batch["decimals"].astype(np.int64) - 2, 0)
    per_hand = [(batch["time"] // 1000).tolist(), map(bytes, batch["board"]), rake_cents.tolist()]
    for column in _CONTENT:
        offsets = batch.seat_offsets if column.startswith("seat") else batch.action_offsets
        per_hand.append(_rows(batch[column], offsets))
    return list(zip(names, *per_hand, strict=True))


def _rows(values: NDArray[Any], offsets: NDArray[np.int64]) -> list[bytes]:
    """Each hand's part of a column."""
    raw, ends = values.tobytes(), (offsets * values.itemsize).tolist()
    return [raw[start:end] for start, end in pairwise(ends)]
