"""From a file's bytes to text. The file or the user states the encoding: it is never guessed."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings

from arena.formats.draft import DAMAGE, NOT_UTF8, HandError, excerpt
from arena_envs.errors import InputError

_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_XML_ENCODING = re.compile(rb"<\?xml[^>]{0,50}encoding=[\"']([\w-]+)", re.IGNORECASE)


def find_encoding(name: str) -> str:
    try:
        "text".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"--encoding: {name!r} is unknown; give one such as cp1252") from None
    return codecs.lookup(name).name


class DecodedFile:
    """A file's text, in pieces. `encoding` serves unless a byte-order mark or XML names one."""

    def __init__(self, blocks: Iterator[bytes], encoding: str) -> None:
        first = next(blocks, b"")
        self._blocks = chain([first], blocks)
        marked = next((name for mark, name in _MARKS.items() if first.startswith(mark)), None)
        declared = _declared_by_xml(first)
        self._encoding = marked or declared or encoding
        self._is_marked = marked is not None
        self._is_declared = declared is not None
        self.is_damaged = False

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        return map(newlines.decode, self._decode(self._blocks))

    def _decode(self, blocks: Iterable[bytes]) -> Iterator[str]:
        """Strict until the first bad byte, since a sound file may hold U+FFFD itself."""
        decoder = codecs.getincrementaldecoder(self._encoding)()
        for block in blocks:
            state = decoder.getstate()
            try:
                piece = decoder.decode(block)
            except UnicodeDecodeError:
                self.is_damaged = True
                decoder.setstate(state)
                decoder.errors = "replace"
                piece = decoder.decode(block)
            yield piece

    def check_names(self, names: list[str]) -> tuple[str, ...]:
        """Those that have lost letters, and could be taken for one another.

        Only under a byte-order mark, which vouches for the encoding, are they let through.
        """
        damaged = tuple(name for name in names if DAMAGE in name) if self.is_damaged else ()
        if damaged and not self._is_marked:
            reason = NOT_UTF8 if self._encoding == "utf-8" else f"not {self._encoding}"
            remedy = "correct its XML declaration" if self._is_declared else "give its --encoding"
            name = excerpt(damaged[0])
            raise HandError(reason, f"the file has the name {name}; {remedy}, such as cp1252")
        return damaged


def _declared_by_xml(start: bytes) -> str | None:
    declared = _XML_ENCODING.match(start)
    encoding = declared and webencodings.lookup(declared[1].decode())
    if not encoding or encoding.name in ("replacement", "x-user-defined"):
        return None
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return "utf-8" if encoding.name.startswith("utf") else str(encoding.codec_info.name)
