"""The errors that a user can cause."""

import difflib
import errno
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class InputError(ValueError):
    """A mistake in what the user gave. The message names the place and the cause."""


class IllegalActionError(InputError):
    """An action that the rules forbid. The table is left as it was."""


def suggest(word: object, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or else a few of them."""
    names = list(valid)
    for spelling in (str(word), str(word).lower()):
        if nearest := difflib.get_close_matches(spelling, names, n=1, cutoff=0.5):
            return f"did you mean {nearest[0]!r}?"
    if not names:
        return "there is nothing to choose from"
    return "choose from " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")


def printable(text: object) -> str:
    """With control codes spelt out, so that a terminal does not obey them."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def refusing_path(message: Callable[[OSError], str]) -> Iterator[None]:
    """A place that cannot be written to is the user's mistake. A full disk is not."""
    try:
        yield
    except OSError as error:
        if is_disk_full(error):
            raise
        raise InputError(message(error)) from None
