"""Hand numbers for PokerStars text. A tracker drops a hand whose number it has seen."""

import re
import zlib

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.formats.site import sources_where
from arena.log.batch import Batch
from arena.log.reader import Log

_SITE_ID = re.compile(r"[A-Z]*([0-9]{1,18})")
_LOWEST = 10**17  # far above any site's own, and 18 digits fit a tracker's 64 bits

Hashes = NDArray[np.uint64]


def fingerprint(log: Log) -> int:
    """It differs from run to run, and stays the same as a log grows."""
    return next((part.crc32 for part in log.manifest.parts), 0)


def hand_numbers(batch: Batch, log_fingerprint: int) -> pa.Array:
    """A site's own numbers. Where each log counts from 1, a hash of the log and the hand.

    No filter or option of an export changes them.
    """
    hashed = _LOWEST + _hashes(batch, log_fingerprint) % np.uint64(9 * _LOWEST)
    numbers = pa.array(hashed).cast(pa.string())
    numbered = sources_where(lambda site: site.unique_ids)
    if numbered.isdisjoint(batch["source"]):
        return numbers
    hands = zip(batch["source"], map(_SITE_ID.fullmatch, batch["hand_id"]), strict=True)
    own = [match[1] if match and source in numbered else None for source, match in hands]
    return pa.array(own, pa.string()).fill_null(numbers)


def _hashes(batch: Batch, salt: int) -> Hashes:
    seats = np.zeros(batch.seat_offsets[-1], np.uint64)
    for column in ("seat_number", "seat_stack", "seat_card1", "seat_card2"):
        seats = _mixed(seats, batch[column])
    hashes = np.add.reduceat(_mixed(seats, batch["seat_net"]), batch.seat_offsets[:-1])
    ids = np.fromiter(map(zlib.crc32, map(str.encode, batch["hand_id"])), np.int64)
    for values in (ids, batch["session"], batch["time"], np.int64(salt)):
        hashes = _mixed(hashes, values)
    return hashes


def _mixed(hashes: Hashes, values: NDArray[np.int64] | np.int64) -> Hashes:
    product = (hashes + values.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(product ^ (product >> np.uint64(29)))
