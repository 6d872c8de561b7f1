"""Recognising hands that a log already holds."""

import numpy as np
from numpy.typing import NDArray

from arena.formats.site import sources_where
from arena.log.batch import Batch

_CONTENT = ("seat_card1", "seat_card2", "seat_net", "action_amount", "action_kind")
COLUMNS = ["source", "hand_id", "seat_stack", "seat_player", "time", *_CONTENT]

_MOST_RECENT = 1 << 20


class SeenHands:
    """A set of hands, at eight bytes each once there are many."""

    def __init__(self) -> None:
        self._sorted = np.array([np.iinfo(np.int64).max])
        self._recent: set[int] = set()

    def add(self, batch: Batch) -> NDArray[np.bool_]:
        """Note these hands, and say which are new."""
        keys = _keys(batch)
        is_new = self._sorted[self._sorted.searchsorted(keys)] != keys
        for i, key in enumerate(keys.tolist()):
            if key in self._recent:
                is_new[i] = False
            self._recent.add(key)
        if len(self._recent) > _MOST_RECENT:
            recent = np.sort(np.fromiter(self._recent, np.int64))
            self._sorted = np.insert(self._sorted, self._sorted.searchsorted(recent), recent)
            self._recent.clear()
        return np.asarray(is_new)


def _keys(batch: Batch) -> NDArray[np.int64]:
    """A hash of each hand. It is never stored, so it may differ from one process to the next.

    Two players' copies of a site's hand show different cards, so its id and stacks identify it.
    Other sources number their hands from 1 again and again, so all that happened counts too,
    as it does where the id was made from a file's name.
    """
    seat_at, action_at = batch.seat_offsets.tolist(), batch.action_offsets.tolist()
    stacks, keys = batch["seat_stack"], []
    numbered = sources_where(lambda site: site.unique_ids)
    names: list[str] = []
    for i, (source, hand_id) in enumerate(zip(batch["source"], batch["hand_id"], strict=True)):
        seats = slice(seat_at[i], seat_at[i + 1])
        key: tuple[object, ...] = (source, hand_id.rpartition("/")[2], stacks[seats].tobytes())
        if source not in numbered or "/" in hand_id:
            names = names or batch.table["seat_player"].chunk(0).flatten().cast("str").to_pylist()
            actions = slice(action_at[i], action_at[i + 1])
            key += (int(batch["time"][i]) // 1000, *names[seats])
            key += tuple(batch[c][seats if "seat" in c else actions].tobytes() for c in _CONTENT)
        keys.append(hash(key))
    return np.array(keys, np.int64)
