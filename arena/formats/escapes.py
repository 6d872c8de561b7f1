"""Names in PokerStars text, which has no quoting: what would be misread is written as `\\u000a`."""

import re

_UNWRITABLE = re.compile(
    r"""
    [\x00-\x1f\x7f\x85\u2028\u2029\ufeff] | ^\s | \s$  # would break the line, or be trimmed
    | \\(?=u[0-9a-f]{4})  # would pass for an escape
    | ^(?=(?i:Seat\ \d|\*\*\*|Dealt\ to\ |Uncalled\ bet\ )|Holdem\ Arena\ ).  # or another line
    | (?<=(?i:hand|game)\ )\#  # or for a new hand
    | (?<=said,\ )"  # or for chat
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\u(?!d[89a-f])([0-9a-f]{4})")


def escape(name: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", name)


def unescape(name: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)
