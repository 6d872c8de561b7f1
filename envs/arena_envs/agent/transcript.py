"""All that a session's agents were shown, so that a decision that fails can be replayed.

Writing each snapshot whole would take longer than playing, so we keep only the words in which it
differs from the one before.
"""

import struct
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.contract import Origin
from arena_envs.agent.snapshots import SNAPSHOT
from arena_envs.agent.view import HandResult, View, packed, unpacked
from arena_envs.jit import python_api as python
from arena_envs.jit.bits import lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import address_of, record_at
from arena_envs.jit.records import Record, new_record

_LENGTH = struct.Struct("I")  # of what follows
_PAGE_CHANGES = 1 << 15
_MOST_BYTES = 1 << 29  # of a temporary file; about a million hands

_WORD_BYTES = 4
_BLOCK = 64  # words that are compared at once
_WORDS = SNAPSHOT.itemsize // _WORD_BYTES
_SIZE, _PLAYER = _WORDS, _WORDS + 1  # the places of the two changes that end a snapshot
_ROOM = _PAGE_CHANGES + _WORDS + 2

# The changes since a snapshot of zeros.
PAGE = np.dtype(
    [
        ("turn", "i8"),  # the address of a Python function that empties it
        ("full", "i8"),
        ("used", "u8"),
        ("latest", "i4", (_WORDS,)),
        ("words", "i4", (_ROOM,)),
        ("places", "u2", (_ROOM,)),
    ],
    align=True,
)
_words_at = record_at(np.dtype([("words", "i4", (_WORDS,))]))


@dataclass(frozen=True)
class Case:
    """What it takes to bring a fresh agent to the call at which it failed."""

    origin: Origin
    keys: tuple[int, int, int]  # the arguments of `fresh`
    transcript: bytes  # compressed
    is_whole: bool = True
    was_asked_to_state: bool = False  # its probabilities, before each action
    # A compiled agent plays unseen, so it has these in place of its earlier calls.
    memory: bytes | None = None
    stream: int | None = None

    def calls(self) -> Iterator[View | HandResult]:
        return map(unpacked, _pieces(BytesIO(zlib.decompress(self.transcript))))


class Transcript:
    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self.is_whole = True

    @cached_property
    def page(self) -> Record:
        """For `write_down`. Most sessions have only compiled agents, and need none."""
        page, self._turn = new_record(PAGE), self._spill
        page["turn"], page["full"] = id(self._turn), _PAGE_CHANGES
        return page

    def add(self, player: int, seen: View | HandResult) -> None:
        _write_down(self.page.base, player, np.frombuffer(packed(seen), np.int32))

    def _written(self) -> bytes:
        page, used = self.page, self.page["used"]
        return _piece(page["words"][:used].tobytes()) + _piece(page["places"][:used].tobytes())

    def _spill(self) -> None:
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.write(self._written())
            self._file.flush()
            has_room = self._file.tell() < _MOST_BYTES
        except OSError:  # a full temporary folder is no reason to stop a run
            has_room = False
        self.page["used"] = self.page["latest"] = 0
        if not has_room:
            self._drop_file()
            self.is_whole = False

    def of(self, player: int) -> bytes:
        """For a `Case`."""
        if self._file:
            self._file.seek(0)
        compressor, compressed = zlib.compressobj(level=1), []
        for file in filter(None, [self._file, BytesIO(self._written())]):
            for number, snapshot in _snapshots(file):
                if number == player:
                    compressed.append(compressor.compress(_piece(snapshot)))
        return b"".join([*compressed, compressor.flush()])

    def close(self) -> None:
        self._drop_file()
        vars(self).pop("page", None)  # now, as its circle of references would keep it for long

    def _drop_file(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()


def _piece(content: bytes) -> bytes:
    return _LENGTH.pack(len(content)) + content


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    while head := file.read(_LENGTH.size):
        yield file.read(*_LENGTH.unpack(head))


def _snapshots(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each with its player."""
    pieces = _pieces(file)
    for stored_words in pieces:
        words = np.frombuffer(stored_words, np.int32)
        places = np.frombuffer(next(pieces), np.uint16)
        latest, start = np.zeros(_PLAYER + 1, np.int32), 0
        for stop in (np.flatnonzero(places == _PLAYER) + 1).tolist():
            latest[places[start:stop]] = words[start:stop]
            yield int(latest[_PLAYER]), latest[: latest[_SIZE]].tobytes()
            start = stop


@inline_kernel
def _add_change(page: Record, used: Any, place: Any, word: int) -> Any:
    page.places[used], page.words[used] = place, word
    return used + np.uint64(1)


@inline_kernel
def _write_changes(page: Record, player: int, words: NDArray[np.int32], size: int) -> None:
    if page.used >= page.full:
        lock = python.take_lock()
        python.release(python.call(page.turn))
        python.leave_python(lock)
    used = page.used
    for first in range(0, size, _BLOCK):
        changed = 0
        for i in range(min(_BLOCK, size - first)):
            place = np.uint64(first + i)
            changed |= int(words[place] != page.latest[place]) << i
        while changed:
            place = np.uint64(first + lowest_bit(changed))
            page.latest[place] = words[place]
            used = _add_change(page, used, place, words[place])
            changed ^= 1 << lowest_bit(changed)
    used = _add_change(page, used, _SIZE, size)
    page.used = _add_change(page, used, _PLAYER, player)


@inline_kernel
def write_down(page: Record, player: int, snapshot: Record, size: int) -> None:
    """Add the first `size` bytes of a SNAPSHOT."""
    _write_changes(page, player, _words_at(address_of(snapshot)).words, size // _WORD_BYTES)


@kernel
def _write_down(pages: NDArray[Any], player: int, words: NDArray[np.int32]) -> None:
    _write_changes(pages[0], player, words, len(words))
