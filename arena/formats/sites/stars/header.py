"""The first two lines of a PokerStars or GGPoker hand: site, game, stakes, time and table."""

import functools
import re
from collections.abc import Iterator
from datetime import tzinfo
from urllib.parse import parse_qsl

from arena.formats.clock import agreed_time, find_zone, on_clock
from arena.formats.draft import Draft, HandError, excerpt
from arena.formats.money import cents, currency_of

POKERSTARS, GGPOKER = "pokerstars", "ggpoker"

# Our exports end a hand with what the format has no place for, dressed as chat so that other
# readers pass over it. Real chat never comes after the summary.
ORIGIN = '\nHoldem Arena said, "'

# Starting on a literal makes the search many times quicker than starting on a line's start.
_START = re.compile(r"Poker[^\n#]{0,40} (?:Hand|Game) #[\w-]{1,40}:[^\n]{10,300}?\d:\d\d:\d\d")
_LEAD_IN = re.compile(r"\w{0,12}|\s*|Seat \d+: [^\"]*|[^\"]*\ufeff\s*")
_TABLE_FOLLOWS = re.compile(r"[^\n\"]{0,100}\n\s{0,20}Table '")
_FIRST_LINE = re.compile(r"([^#]*) (?:Hand|Game) #([\w-]+):\s*(.*?)\s*[-\[]\s*(\d{4}/\d.*)")
_TIME = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)[ -]+(\d\d?):(\d\d):(\d\d)(?: \(?([A-Z]+))?", re.A)
_CLUB = re.compile(r"\{.*\}\s*")
_GAME = re.compile(r"([^(]*?)\s*\((.*)\)")
_STAKES = re.compile(r"([^\s/(]+)/([^\s/(]+)(.*)")
_NO_LIMIT_HOLDEM = re.compile(r"Hold['’]?em No Limit|No Limit Hold['’]?em", re.IGNORECASE)
_TABLE = re.compile(r"Table '(.*)'(?: (\d\d?)-max)?.*?Seat #(\d\d?) is the button", re.A)


def hand_starts(text: str) -> Iterator[int]:
    """Where hands begin: on their own line, where files were joined, or on a cut-off line."""
    for match in _START.finditer(text):
        start = match.start()
        if start and text[start - 1] != "\n":
            lead_in = text[max(0, start - 400) : start].rpartition("\n")[2]
            interrupts = '"' not in lead_in and _TABLE_FOLLOWS.match(text, match.end())
            if not (interrupts or _LEAD_IN.fullmatch(lead_in)):
                continue
            if lead_in.isalnum() and not match[0].startswith(
                "PokerStars"
            ):  # another site, such as PPPoker
                start -= len(lead_in)
        yield start


def read_origin(draft: Draft, summary: str) -> None:
    """Give a hand that we exported its own site, id, owner and anonymous seats back."""
    if ORIGIN not in summary:
        return
    origin = dict(parse_qsl(summary.partition(ORIGIN)[2].partition('"')[0]))
    draft.site, draft.hand_id = origin.get("source", draft.site), origin.get("id", draft.hand_id)
    roles = origin.get("seats", "")[: len(draft.names)]
    draft.owner = draft.names[roles.index("o")] if "o" in roles else ""
    draft.anonymous = sum(1 << seat for seat, role in enumerate(roles) if role == "a")
    if "undated" in origin:
        draft.time = None
    draft.unknown_rake = "unknown-rake" in origin
    if "unnamed" in origin:
        draft.table = ""
    draft.currency = origin.get("currency", draft.currency)
    if origin.get("size", "").isdecimal():
        draft.table_size = int(origin["size"][:3])
    fees = min(cents(origin.get("fees", "0")), draft.rake)
    draft.rake, draft.fees = draft.rake - fees, draft.fees + fees


def read_header(first: str, second: str, zone: tzinfo) -> tuple[Draft, int]:
    """A draft of the hand, and the number of the button's seat."""
    match = _FIRST_LINE.match(first[:500])
    if match is None:
        raise HandError("unreadable line", excerpt(first))
    maker, hand_id, game, clocks = match.groups()
    is_gg = maker in ("Poker", "GGPoker")
    if not is_gg and not maker.startswith("PokerStars"):
        raise HandError("another site", excerpt(maker))
    draft = Draft(GGPOKER if is_gg else POKERSTARS, hand_id)
    draft.small_blind, draft.big_blind, draft.cap, draft.currency = _read_stakes(game)
    draft.fast_fold = "Zoom" in maker or hand_id.startswith("RC")
    readings = [
        on_clock(stamp[:6], clock)
        for stamp in _TIME.findall(clocks)
        if (clock := find_zone(stamp[6]) if stamp[6] else zone)
    ]
    if not readings:
        raise HandError("unreadable time", excerpt(clocks))
    draft.time = agreed_time(readings)
    draft.table, draft.table_size, button = _read_table(second)
    return draft, button


@functools.lru_cache(256)
def _read_stakes(game: str) -> tuple[int, int, int, str]:
    game = _CLUB.sub("", game)
    if "Tournament #" in game:
        raise HandError("tournament")
    match = _GAME.match(game)
    if match is None or not _NO_LIMIT_HOLDEM.fullmatch(match[1]):
        raise HandError("another game", excerpt(match[1] if match else game))
    stakes = _STAKES.match(match[2])
    if stakes is None:
        raise HandError("unreadable amount", excerpt(match[2]))
    small, big, rest = stakes.groups()
    cap, code = re.search(r"(\S+) Cap", rest), re.search(r"\b[A-Z]{3}\b", rest)
    currency = code[0] if code else currency_of(big)
    return cents(small), cents(big), cents(cap[1]) if cap else 0, currency


@functools.lru_cache(1024)
def _read_table(line: str) -> tuple[str, int, int]:
    match = _TABLE.match(line)
    if match is None:
        raise HandError("unreadable line" if line else "cut off", excerpt(line) if line else "")
    return match[1], int(match[2] or 0), int(match[3])
