"""Cutting a text into hands a piece at a time, so that a file of any length fits in memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from arena.formats.draft import MAX_NAME, HandError
from arena_envs.engine.codes import MAX_ACTIONS

LONGEST_LINE = MAX_NAME + 200
MAX_HAND_CHARACTERS = MAX_ACTIONS * LONGEST_LINE

# No start is longer than this, so one that is this far from the end has arrived whole.
_MARGIN = 500


class HandText(NamedTuple):
    line: int
    text: str
    has_start: bool  # false for what comes before the first start, or overflows a section


def sections(pieces: Iterable[str], starts: Callable[[str], Iterable[int]]) -> Iterator[HandText]:
    """Cut the joined pieces at each position that `starts` finds."""
    line, text, has_start = 1, "", False
    for piece in chain(pieces, [None]):
        text += piece or ""
        done, end = 0, len(text) - (0 if piece is None else _MARGIN)
        for start in starts(text):
            if start >= end:
                break
            if start > done:
                yield HandText(line, text[done:start], has_start)
                line += text.count("\n", done, start)
            done, has_start = start, True
        if piece is None or end - done > 2 * MAX_HAND_CHARACTERS:
            yield HandText(line, text[done:end], has_start)
            line += text.count("\n", done, end)
            done, has_start = end, False
        text = text[done:]


def check_length(characters: int) -> None:
    if characters > MAX_HAND_CHARACTERS:
        raise HandError("too large", f"a hand of more than {MAX_HAND_CHARACTERS:,} characters")
