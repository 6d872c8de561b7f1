"""What stands above the seats of a PartyPoker or 888 hand: the site, game, stakes and time."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import NamedTuple

from arena.formats.clock import find_zone, milliseconds, on_clock
from arena.formats.draft import Draft, HandError, excerpt
from arena.formats.money import local_cents
from arena.log.currencies import CHIPS

EIGHT88, PARTYPOKER = "888poker", "partypoker"

_TITLE = re.compile(r"Hand History [Ff]or Game (\w+) \*{4,5}")
_BRAND = re.compile(r"(?:\*{4,5} |^)[^*]*$")
_LONGEST_BRAND = 60
_888_BRANDS = ("888", "cassava", "pacific", "luckyace", "wsop", "snap poker")
_ONTARIO = ".ca-on"  # its dollars are Canadian

_888_GAME = re.compile(
    r"(?P<small>[^/]+)/(?P<big>[^/]+) Blinds (?P<game>.+?)(?: Jackpot table)? - \*\*\* (?P<time>.+)"
)
_888_TIME = re.compile(r"(\d\d?) (\d\d?) (\d{4}) (\d\d?):(\d\d):(\d\d)", re.A)
# The stakes are two blinds, or the most that a player may bring.
_PARTY_GAME = re.compile(
    r"(?:(?P<small>[^/ ]+)/)?(?P<big>[^/ ]*\d[^/ ]*)(?: (?P<currency>[A-Z]{3}))? +"
    r"(?P<fast>(?i:fastforward|spotpoker) )?(?P<game>.+?) *- *(?P<time>[^-]+\d:\d\d:\d\d .*)"
)
_PARTY_TIME = re.compile(
    r"\w+[, ]+(\w{3})\w* (\d\d?),? (\d\d?):(\d\d):(\d\d) (?:(\S+) )?(\d{4})", re.A
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NO_LIMIT_HOLDEM = re.compile(
    r"(?:No Limit|NL) +(?:Texas )?Hold'?em|(?:Texas )?Hold'?em Game Table \(NL\)"
)
_TOURNAMENT = re.compile(r"Trny:|Tourney|Buy-in|Tournament #")
_BUTTON = re.compile(r"Seat (\d\d?) is the button")
_TABLE = re.compile(
    r"Table +(?:Table +)?(.*?)(?: (\d\d?) Max)? *\( ?(Real Money|Play Money|Practice Play) ?\)"
    rf"(?: -- {_BUTTON.pattern})?"
)
_PLAYERS = re.compile(r"Total number of players ?: \d+(?:/(\d\d?))?", re.A)


class Header(NamedTuple):
    draft: Draft
    button: int
    buy_in: int  # where it stands in place of the blinds
    remarks: list[str]  # the lines that are no part of it


def hand_starts(text: str) -> Iterator[int]:
    for title in _TITLE.finditer(text):
        before = text[max(title.start() - _LONGEST_BRAND, 0) : title.start()].rpartition("\n")[2]
        is_chat = ": " in before and "#Game No" not in before
        if not is_chat and (brand := _BRAND.search(before)):
            yield title.start() - len(brand[0])


def read_header(lines: list[str], zone: tzinfo) -> Header:
    """`lines` are those above the first seat."""
    draft = _read_title(lines[0])
    if _TOURNAMENT.search("\n".join(line for line in lines if not line.startswith("Table "))):
        raise HandError("tournament")
    game = table = button = None
    remarks = []
    for line in lines[1:]:
        if match := _TABLE.fullmatch(line):
            table, button = match, match[4] or button
        elif match := _BUTTON.fullmatch(line):
            button = match[1]
        elif match := _PLAYERS.fullmatch(line):
            draft.table_size = int(match[1] or 0)
        elif not game and (match := _game_pattern(draft).fullmatch(line)):
            game = match
        else:
            remarks.append(line)
    if game and not _NO_LIMIT_HOLDEM.fullmatch(game["game"]):
        raise HandError("another game", excerpt(game["game"]))
    if not (game and table and button):
        if remarks:
            raise HandError("unreadable line", excerpt(remarks[0]))
        raise HandError("cut off", "it lacks its stakes, its table or its button")
    draft.table, draft.table_size = table[1], int(table[2] or draft.table_size)
    if table[3] != "Real Money":
        draft.currency = CHIPS
    return Header(draft, int(button), _read_game(draft, game, zone), remarks)


def _game_pattern(draft: Draft) -> re.Pattern[str]:
    return _888_GAME if draft.site == EIGHT88 else _PARTY_GAME


def _read_title(line: str) -> Draft:
    title = _TITLE.search(line)
    if title is None:
        raise HandError("unreadable line", excerpt(line))
    brand = line[: title.start()].strip("* \ufeff").lower()
    # Trackers write every site's hands in PartyPoker's layout, with the true site in brackets.
    origin = line[title.end() :].strip("* ()").lower()
    if (brand and not brand.startswith(_888_BRANDS)) or (origin and "party" not in origin):
        raise HandError("another site", excerpt(line))
    draft = Draft(EIGHT88 if brand else PARTYPOKER, title[1], fast_fold="snap" in brand)
    draft.currency = "CAD" if _ONTARIO in brand else ""
    return draft


def _read_game(draft: Draft, game: re.Match[str], zone: tzinfo) -> int:
    """Returns the buy-in, or 0 if the blinds are stated."""
    said = game.groupdict("")
    draft.fast_fold |= bool(said.get("fast"))
    _read_time(draft, said["time"], zone)
    draft.currency = draft.currency or said.get("currency", "")
    if not said["small"]:
        return local_cents(said["big"])
    draft.small_blind, draft.big_blind = local_cents(said["small"]), local_cents(said["big"])
    return 0


def _read_time(draft: Draft, text: str, zone: tzinfo) -> None:
    if draft.site == EIGHT88 and (match := _888_TIME.fullmatch(text)):
        day, month, year, *clock = match.groups()
    elif (match := _PARTY_TIME.fullmatch(text)) and match[1].lower() in _MONTHS:
        month_name, day, *clock, zone_name, year = match.groups("")
        month = str(_MONTHS.index(month_name.lower()) + 1)
        draft.unknown_zone = "" if find_zone(zone_name) else zone_name
        zone = find_zone(zone_name) or zone
    else:
        raise HandError("unreadable time", excerpt(text))
    draft.time = milliseconds(on_clock((year, month, day, *clock), zone))
