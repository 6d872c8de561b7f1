"""Where a hand in PokerStars' layout begins, whichever site wrote it."""

import re
from collections.abc import Iterator

# Starting on a literal makes the search many times quicker than starting on a line's start.
_NUMBER = re.compile(r"#(?<=(?i:hand|game) #)[\w-]{1,40}:(?=.{10,300}\d:\d\d?:\d)")
_TABLE_FOLLOWS = re.compile(r"[^\n\"]{0,400}\n\s{0,20}(?i:table) '")
_NAME = re.compile(r"[\w .&'-]{0,50}")
_OWN_NAME = re.compile(r"(?i:pokerstars)\b[\w .]{0,40}$")
_GG_NAME = re.compile(r"(?:GG)?Poker Hand $")
_HAND_ENDED = re.compile(r"Seat \d+: [^\"]*")


def hand_starts(text: str) -> Iterator[int]:
    """On their own line, where files were joined, or on a line that was cut off."""
    for number in _NUMBER.finditer(text):
        end = number.start()
        before = text[max(0, end - 400) : end].rpartition("\n")[2]
        if before in ("PokerStars Hand ", "Poker Hand "):
            yield end - len(before)
        elif maker := _maker(before, _TABLE_FOLLOWS.match(text, end) is not None):
            yield end - len(maker)


def _maker(before: str, table_follows: bool) -> str:
    """The end of `before` that names a site, or nothing if this is no hand's first line."""
    whole = before.rpartition("\ufeff")[2].lstrip()
    own = _OWN_NAME.search(whole)
    # All its words count, or "NAME Poker Hand" would pass for GGPoker's "Poker Hand".
    if not own and _NAME.fullmatch(whole):
        return whole if table_follows or "Poker" in whole else ""
    name = own or _GG_NAME.search(whole)
    if name is None:
        return ""
    lead_in = whole[: name.start()]
    interrupts = table_follows and '"' not in lead_in
    return name[0] if not lead_in or interrupts or _HAND_ENDED.fullmatch(lead_in) else ""
