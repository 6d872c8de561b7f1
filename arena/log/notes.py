"""The log's `notes` column: what is unusual about a hand."""

from collections.abc import Iterable
from enum import StrEnum

_SEPARATOR = ", "


class Note(StrEnum):
    """Stored logs hold these words: never change them."""

    DEAD_BLIND = "dead blind"
    POSTED_BLIND = "posted blind"
    NO_SMALL_BLIND = "no small blind"
    SHORT_BIG_BLIND = "short big blind"
    IRREGULAR_RAISE = "irregular raise"
    CAPPED = "capped"
    RUN_TWICE = "run twice"
    RUN_THREE_TIMES = "run three times"
    CASH_OUT = "cash-out"
    PROMOTION = "promotion"
    UNKNOWN_STACK = "unknown stack"
    UNKNOWN_RAKE = "unknown rake"
    FAST_FOLD = "fast-fold"
    BOMB_POT = "bomb pot"
    DOUBLE_BOARD = "double board"
    BOUNTY = "bounty"


def write_notes(notes: Iterable[Note]) -> str | None:
    return _SEPARATOR.join(notes) or None


def has_note(notes: str | None, note: Note) -> bool:
    return notes is not None and note in notes.split(_SEPARATOR)
