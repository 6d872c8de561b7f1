"""Matching a line of UTF-8 against a table of phrases, in compiled code."""

import re
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.kernels import inline_kernel, kernel

Text: TypeAlias = Any  # a record with the field `bytes`
Line: TypeAlias = Any

# A line's kind and extent, and the extents of what the phrase's blanks matched.
LINE = np.dtype(
    [(name, "i8") for name in ("kind", "start", "end", "number", "whole", "hundredths")]
    + [(f"{blank}_{edge}", "i8") for blank in ("name", "cards") for edge in ("start", "end")]
)
UNMATCHED = -1

# In a phrase, each blank is one of these bytes, and a zero follows the last word.
_BLANKS = ("name", "any", "amount", "ignored", "cards", "number", "word")
_NAME, _ANY, _AMOUNT, _IGNORED, _CARDS, _NUMBER, _WORD = range(1, len(_BLANKS) + 1)
_PHRASE = np.dtype([("kind", "u1"), ("last", "u1"), ("words", "u1", (78,))])

_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8).astype(np.int64)
_IS_SIGN = np.array([byte > 32 and byte not in b"0123456789.,()+-" for byte in range(256)])
_ZERO, _COMMA, _POINT, _SPACE, _OPEN, _CLOSE = b"0,. []"
_HUGE = 9 * 10**18  # any amount from here on, which would soon overflow


def phrase_table(*kinds: tuple[int, list[str]]) -> NDArray[Any]:
    rows = [(kind, _encoded(phrase)) for kind, phrases in kinds for phrase in phrases]
    table = np.zeros(len(rows), _PHRASE)
    for row, (kind, words) in zip(table, rows, strict=True):
        row["kind"], row["last"] = kind, words[-1]
        row["words"][: len(words) + 1] = [*words, 0]
    return table


def _encoded(phrase: str) -> bytes:
    marked = re.sub(r"\{(\w+)\}", lambda blank: chr(_BLANKS.index(blank[1]) + 1), phrase)
    return marked.encode().lower()


@inline_kernel
def byte_at(text: Text, at: int) -> int:
    return int(np.int64(text.bytes[np.uint64(at)]))


@inline_kernel
def lower_at(text: Text, at: int) -> int:
    return int(_LOWER[text.bytes[np.uint64(at)]])


@inline_kernel
def is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _ZERO + 9


@kernel
def _amount_end(text: Text, at: int, end: int, line: Line) -> int:
    """Read an amount as `money.cents` does, such as `$1,234.5`."""
    sign_end = min(at + 9, end)
    while at < sign_end and _IS_SIGN[byte_at(text, at)]:
        at += 1
    whole = digits = group = commas = 0
    while at < end:
        byte = byte_at(text, at)
        if is_digit(byte):
            digits, group = digits + 1, group + 1
            whole = 10 * whole + byte - _ZERO if whole < _HUGE // 10 else _HUGE
        elif byte == _COMMA and (2 if commas else 1) <= group <= 3:
            commas, group = commas + 1, 0
        else:
            break
        at += 1
    if digits == 0 or (commas and group != 3):
        return UNMATCHED
    line.whole, line.hundredths = whole, 0
    # GGPoker's downloads now and then have a zero byte in place of the point.
    if at + 1 < end and byte_at(text, at) in (_POINT, 0) and is_digit(byte_at(text, at + 1)):
        line.hundredths = 10 * (byte_at(text, at + 1) - _ZERO)
        at += 2
        if at < end and is_digit(byte_at(text, at)):
            line.hundredths += byte_at(text, at) - _ZERO
            at += 1
    return at


@kernel
def _blank_end(text: Text, blank: int, start: int, end: int, line: Line) -> int:
    """Read a blank that can end in only one place."""
    at = start
    if blank == _AMOUNT:
        return _amount_end(text, start, end, line)
    if blank == _IGNORED:
        kept = line.whole, line.hundredths
        at = _amount_end(text, start, end, line)
        line.whole, line.hundredths = kept
        return at
    if blank == _CARDS:
        while at < end and byte_at(text, at) not in (_OPEN, _CLOSE):
            at += 1
        line.cards_start, line.cards_end = start, at
        return at
    if blank == _NUMBER:
        line.number = 0
        while at < min(end, start + 2) and is_digit(byte_at(text, at)):
            line.number = 10 * line.number + byte_at(text, at) - _ZERO
            at += 1
    else:
        while at < end and byte_at(text, at) != _SPACE:
            at += 1
    return at if at > start else UNMATCHED


@kernel
def _matches(text: Text, phrase: Any, at: int, end: int, line: Line) -> bool:
    """As a shell matches `*`: on a mismatch, the last open blank takes one more byte."""
    place, open_place, open_end = 0, UNMATCHED, 0
    while True:
        word = int(phrase.words[np.uint64(place)])
        if word > _WORD:
            at = at + 1 if at < end and lower_at(text, at) == word else UNMATCHED
        elif word == 0:
            if at == end:
                return True
            at = UNMATCHED
        elif word <= _ANY:
            open_place, open_end = place, end if phrase.words[place + 1] == 0 else at
            if word == _NAME:
                line.name_start, line.name_end = at, open_end
            at = open_end
        else:
            at = _blank_end(text, word, at, end, line)
        place += 1
        if at == UNMATCHED:
            if open_place == UNMATCHED or open_end == end:
                return False
            open_end += 1
            following = int(phrase.words[open_place + 1])
            while following > _WORD and open_end < end and lower_at(text, open_end) != following:
                open_end += 1
            place, at = open_place + 1, open_end
            if phrase.words[open_place] == _NAME:
                line.name_end = open_end


@inline_kernel
def match_kind(text: Text, table: NDArray[Any], start: int, end: int, line: Line) -> int:
    """The kind of the first phrase that is all of this text. Its blanks go into `line`."""
    first, last = lower_at(text, start), lower_at(text, end - 1)
    for i in range(len(table)):
        phrase = table[i]
        begins = phrase.words[0] == first or phrase.words[0] <= _WORD
        ends = phrase.last == last or phrase.last <= _WORD
        if begins and ends and _matches(text, phrase, start, end, line):
            return int(np.int64(phrase.kind))
    return UNMATCHED
