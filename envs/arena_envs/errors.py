"""The errors that a user can cause."""

import difflib
from collections.abc import Iterable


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
