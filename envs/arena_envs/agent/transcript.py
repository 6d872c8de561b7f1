"""All that a session's agents were shown, so that a decision that fails can be replayed."""

import struct
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import IO

from arena_envs.agent.contract import Origin
from arena_envs.agent.view import HandResult, View, packed, unpacked

_HEAD = struct.Struct("II")  # the player, and the length of what follows
_BUFFER_BYTES = 1 << 18
_MOST_BYTES = 1 << 29  # of a temporary file; a few hundred thousand hands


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
        return (unpacked(seen) for _, seen in _entries(BytesIO(zlib.decompress(self.transcript))))


class Transcript:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._file: IO[bytes] | None = None
        self.is_whole = True

    def add(self, player: int, seen: View | HandResult) -> None:
        if len(self._buffer) > _BUFFER_BYTES:
            self._spill()
        content = packed(seen)
        self._buffer += _HEAD.pack(player, len(content)) + content

    def _spill(self) -> None:
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.write(self._buffer)
            self._file.flush()
            has_room = self._file.tell() < _MOST_BYTES
        except OSError:  # a full temporary folder is no reason to stop a run
            has_room = False
        self._buffer.clear()
        if not has_room:
            self.close()
            self.is_whole = False

    def of(self, player: int) -> bytes:
        """For a `Case`."""
        if self._file:
            self._file.seek(0)
        compressor, pieces = zlib.compressobj(level=1), []
        for file in filter(None, [self._file, BytesIO(self._buffer)]):
            for number, seen in _entries(file):
                if number == player:
                    pieces.append(compressor.compress(_HEAD.pack(player, len(seen)) + seen))
        return b"".join([*pieces, compressor.flush()])

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()


def _entries(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    while head := file.read(_HEAD.size):
        player, length = _HEAD.unpack(head)
        yield player, file.read(length)
