"""The lines that frame a PokerStars hand: site, game, stakes, time, table and total pot."""

import functools
import re
from datetime import tzinfo

from arena.formats.clock import find_zone, hour_starts
from arena.formats.draft import UNSTATED, Draft, HandError, excerpt
from arena.formats.escapes import unescape
from arena.formats.money import cents, currency_of

POKERSTARS, GGPOKER = "pokerstars", "ggpoker"

_FIRST_LINE = re.compile(r"([^#]*) #([\w-]+):((?:[^-\[]*+.)+?)\s*(\d{4}/\d.*)")
_TIME = re.compile(
    r"(\d{4}/\d\d?/\d\d?)[ -]+(\d\d?):([0-5]?\d):([0-5]?\d)\b(?: \(?([A-Z]+(?:[+-][\d:]+)?))?", re.A
)
_MAKERS = {POKERSTARS: r"PokerStars\b.*", GGPOKER: r"(?:GG ?)?Poker Hand"}
_CLUB = re.compile(r"\{.*\}\s*")
# A table of mixed games names this hand's inside the brackets.
_GAME = re.compile(r"[^(]*\(([^(),/]*[a-z]), (.*)\)|([^(]*?)\s*\((.*)\)", re.IGNORECASE)
_STAKES = re.compile(r"([^\s/(]+) ?/ ?([^\s/(]+)(.*)")
_HOLDEM, _NO_LIMIT = r"(?:Texas )?Hold['’ ]?em", r"(?:No[ -]Limit|NL)"
_NO_LIMIT_HOLDEM = re.compile(rf"{_HOLDEM} {_NO_LIMIT}|{_NO_LIMIT} {_HOLDEM}", re.IGNORECASE)
_TABLE = re.compile(r"Table '(.*)'(?: (\d\d?)-max)?.*?Seat #(\d\d?) is the button", re.A | re.I)
_TOTAL = re.compile(r"Total pot:? (\S+)[^|]*(.*)", re.A | re.I)
_DEDUCTION = re.compile(r"\| ?([a-z ]+):? ([^\s|]+)", re.A | re.I)


def read_header(first: str, second: str, zone: tzinfo) -> tuple[Draft, int]:
    """A draft of the hand, and the number of the button's seat."""
    match = _FIRST_LINE.match(first, 0, 500)
    if match is None:
        _read_maker(first.partition(" #")[0])
        raise HandError("unreadable line", excerpt(first))
    maker, hand_id, game, clocks = match.groups()
    site, is_zoom = _read_maker(maker)
    draft = Draft(site, hand_id)
    draft.small_blind, draft.big_blind, draft.cap, draft.currency = _read_stakes(game)
    draft.fast_fold = is_zoom or hand_id.startswith("RC")
    _read_time(draft, clocks, zone)
    draft.table, draft.table_size, button = _read_table(second)
    return draft, button


@functools.lru_cache(64)
def _read_maker(maker: str) -> tuple[str, bool]:
    for site, name in _MAKERS.items():
        if re.fullmatch(name, maker, re.IGNORECASE):
            return site, "zoom" in maker.lower()
    raise HandError("another site", excerpt(maker.rpartition(" ")[0]))


@functools.lru_cache(256)
def _read_stakes(game: str) -> tuple[int, int, int, str]:
    game = _CLUB.sub("", game).strip(" \t-[")
    if re.search(r"Tournament (?:\(.*\) )?#", game, re.IGNORECASE):
        raise HandError("tournament")
    match = _GAME.match(game)
    name = game if match is None else match[1] or match[3]
    if match is None or not _NO_LIMIT_HOLDEM.fullmatch(name):
        raise HandError("another game", excerpt(name))
    stakes = _STAKES.match(stated := match[2] or match[4] or "")
    if stakes is None:
        raise HandError("unreadable amount", excerpt(stated))
    small, big, rest = stakes.groups()
    cap = re.search(r"(\S+) Cap", rest, re.IGNORECASE)
    code = re.search(r"\b(?!CAP)[A-Z]{3}\b", rest)
    currency = code[0] if code else currency_of(big)
    return cents(small), cents(big), cents(cap[1]) if cap else 0, currency


def _read_time(draft: Draft, clocks: str, zone: tzinfo) -> None:
    """The time is shown on one clock or two. The last is the site's own."""
    stamps = _TIME.findall(clocks)
    if not stamps:
        raise HandError("unreadable time", excerpt(clocks))
    for day, hour, minute, second, name in stamps:
        clock = find_zone(name) if name else zone
        if clock is None and draft.time is not None:
            continue
        draft.unknown_zone = "" if clock else name
        earlier, later = hour_starts(day, hour, clock or zone)
        past = 60_000 * int(minute) + 1000 * int(second)
        # An hour comes twice when summer time ends. The other clock tells which one is meant.
        if draft.time != later + past:
            draft.time = earlier + past


@functools.lru_cache(1024)
def _read_table(line: str) -> tuple[str, int, int]:
    match = _TABLE.match(line := line.strip()[:1200])
    if match is None:
        raise HandError("unreadable line" if line else "cut off", excerpt(line) if line else "")
    return unescape(match[1]), int(match[2] or 0), int(match[3])


@functools.lru_cache(1 << 12)
def read_total(line: str) -> tuple[int, int, int, int]:
    """The pot, the rake, all other deductions, and the tax among them."""
    total = _TOTAL.match(line)
    if total is None:
        raise HandError("cut off", f"its summary has no total pot, but {excerpt(line)}")
    taken = {name.lower(): cents(amount) for name, amount in _DEDUCTION.findall(total[2])}
    rake = taken.pop("rake", UNSTATED)
    return cents(total[1]), rake, sum(taken.values()), taken.get("tax", 0)
