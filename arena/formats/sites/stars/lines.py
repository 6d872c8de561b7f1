"""What one line of PokerStars text says, whatever hand it is in.

Names are exact. The site's own words may be in any case, as trackers and converters write them.
"""

import functools
import re
from typing import Any

from arena.formats.draft import HandError, read_cards
from arena.formats.money import cents
from arena.formats.sections import LONGEST_LINE
from arena_envs.engine import codes

# A line's kind, whom it is about, its amount or cards, and the line itself.
Meaning = tuple[int, str | None, Any, str]

# The kinds beyond the engine's.
NOTHING, UNKNOWN, FAULTY, SEAT, BOARD, PROMOTION = range(-6, 0)
SITS_OUT, DEALT, SHOWS, FOLDS_SHOWING, BET_AND_MUCK_FOLDS = range(-11, -6)
BOTH_BLINDS, STRADDLES_TO, TAKES_BACK, COLLECTS, CASHES_OUT, SIDE_PAYMENT = range(-17, -11)

_MOST_REMEMBERED = 1 << 14
_FLAGS = re.ASCII | re.IGNORECASE

_SEAT = re.compile(r"(?i:Seat) (\d\d?): (.+) \((\S+) (?i:in chips)(?:, [^()]*)?\)(.*)", re.A)
_PAID = re.compile(
    r"(.+?) (?:collected (\S+) from (?:the )?(?:main |side )?pot(?:[- ]\d+)?"
    r"|cashed out the hand for (\S+)(?: \| Cash Out Fee \S+)?)",
    _FLAGS,
)
_UNCALLED = re.compile(r"Uncalled bet \((\S+)\) returned to (.+)", _FLAGS)
_DEALT = re.compile(r"Dealt to (.+) \[([^\]]*)\]", _FLAGS)
_SHOWS = re.compile(r"(.+) shows \[([^\]]*)\](?: \(.*\))?", _FLAGS)
_PROMOTION = re.compile(r"Cash Drop to Pot ?: total (\S+)", _FLAGS)
# These may be about someone who has no seat, and whose name looks like an amount.
_HARMLESS = re.compile(
    r"Dealt to [^ ]+|.* (?:(?:joins|leaves) the table(?: at seat #\d+)?|is (?:dis)?connected"
    r"|has returned|has timed out[a-z ]*|will be allowed to play[a-z ]*|is sitting out"
    r"|was removed from the table[a-z ]*|has \d+ seconds (?:left )?to [a-z]+)",
    _FLAGS,
)

_ALL_IN = r"(?: and is all[- ]in| and has reached the \S+ cap)?"
_WAGER = re.compile(rf"([a-z][a-z &]*?)(?: \S*\d\S* to| to)? (\S*\d\S*){_ALL_IN}", _FLAGS)
_CARDS = re.compile(r"(folds|shows|mucks) \[([^\]]*)\](?: \(.*\))?", _FLAGS)
_EXCUSE = re.compile(r" \((?:disconnect|timeout)\)", _FLAGS)
# GGPoker's EV Cashout and All-in Insurance, as a player's line or the summary words them.
_CHARGES = (
    r"(?:Pays )?Cashout Risk|Pays All-in Insurance premium|pay premium of all-in insurance"
    r"|AII Premium"
)
_PAYS = (
    r"(?:Receives|EV) Cashout|Receives All-in Insurance compensation|AII Payout"
    r"|get (?:\w+ )?compensation of all-in insurance"
)
_SIDE_PAYMENT = re.compile(rf"(?:({_CHARGES})|{_PAYS}) \(([^\s()]+)\)", _FLAGS)
# A deposit comes into play with the next hand. What insurance costs has a line of its own.
_WITHOUT_EFFECT = ("table deposit ", "get an all-in insurance ")

_WAGERS = {
    "calls": codes.CALL,
    "bets": codes.BET,
    "raises": codes.RAISE,
    "bet & muck": codes.RAISE,  # the check tells a bet from a raise
    "straddle": STRADDLES_TO,
    "posts": codes.POSTED_BLIND,
    "posts straddle": codes.STRADDLE,
    "posts ante": codes.ANTE,
    "posts the ante": codes.ANTE,
    "posts small blind": codes.SMALL_BLIND,
    "posts big blind": codes.BIG_BLIND,
    "posts missed blind": codes.DEAD_BLIND,
    "posts dead blind": codes.DEAD_BLIND,
    "posts small & big blinds": BOTH_BLINDS,
    "posts small and big blinds": BOTH_BLINDS,
}
_BARE = {
    "folds": codes.FOLD,
    "checks": codes.CHECK,
    "bet & muck folds": BET_AND_MUCK_FOLDS,
    "sits out": SITS_OUT,
    "is sitting out": SITS_OUT,
    "doesn't show hand": NOTHING,
    "mucks hand": NOTHING,
}
# By a heading's words: the street, the run of the board, and the place of its first card.
_STREETS = {
    f"{ordinal}{name}": (street, run, codes.BOARD_SIZES[street - 1])
    for ordinal, run in (("", 0), ("FIRST ", 0), ("SECOND ", 1), ("THIRD ", 2))
    for name, street in (("FLOP", codes.FLOP), ("TURN", codes.TURN), ("RIVER", codes.RIVER))
}


class Meanings(dict[str, Meaning | None]):
    """The lines of a file, with None for those that say nothing. Most come again and again."""

    def __missing__(self, line: str) -> Meaning | None:
        if len(line) >= LONGEST_LINE:
            return UNKNOWN, None, 0, line
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        try:
            self[line] = meaning = _read_line(line.strip())
        except HandError as error:
            return FAULTY, None, error, line
        return meaning


def _read_line(line: str) -> Meaning | None:
    if line[-1:] == ")" and (seat := _SEAT.match(line)) and not seat[4]:
        return SEAT, None, (int(seat[1]), seat[2], cents(seat[3])), line
    if match := _UNCALLED.fullmatch(line):
        return TAKES_BACK, match[2], cents(match[1]), line
    if match := _DEALT.fullmatch(line):
        return DEALT, match[1], read_cards(match[2]), line
    name, _, said = line.rpartition(": ")
    if name and (phrase := _read_phrase(said)):
        kind, value = phrase
        return None if kind == NOTHING else (kind, name, value, line)
    if line[:3] == "***" and line[-1] == "]":
        heading, _, board = line[3:-1].partition("***")
        if street := _STREETS.get(heading.strip().upper()):
            return BOARD, None, (*street, read_cards(board.rpartition("[")[2])), line
    return _read_remark(line)


def _read_remark(line: str) -> Meaning | None:
    if match := _PAID.fullmatch(line):
        return COLLECTS if match[2] else CASHES_OUT, match[1], cents(match[2] or match[3]), line
    if match := _SEAT.match(line):  # with a remark, such as "is sitting out"
        return SEAT, match[2], (int(match[1]), match[2], cents(match[3])), line
    if _HARMLESS.fullmatch(line):
        return None
    if match := _SHOWS.fullmatch(line):
        return SHOWS, match[1], read_cards(match[2]), line
    if match := _PROMOTION.fullmatch(line):
        return PROMOTION, None, cents(match[1]), line
    return (UNKNOWN, None, 0, line) if any(map(str.isdigit, line)) else None


@functools.lru_cache(1 << 15)
def _read_phrase(said: str) -> tuple[int, Any] | None:
    """The kind and the amount or cards in what follows a player's name."""
    said = _EXCUSE.sub("", said)
    if (kind := _BARE.get(said.lower())) is not None:
        return kind, 0
    if (match := _WAGER.fullmatch(said)) and (verb := match[1].lower()) in _WAGERS:
        return _WAGERS[verb], cents(match[2])
    if match := _CARDS.fullmatch(said):
        return FOLDS_SHOWING if match[1].lower() == "folds" else SHOWS, read_cards(match[2])
    if match := _SIDE_PAYMENT.fullmatch(said):
        return SIDE_PAYMENT, _signed(match)
    return (NOTHING, 0) if said.lower().startswith(_WITHOUT_EFFECT) else None


def side_payments(line: str) -> int:
    """The sum of those that a line mentions."""
    return sum(map(_signed, _SIDE_PAYMENT.finditer(line)))


def _signed(payment: re.Match[str]) -> int:
    return -cents(payment[2]) if payment[1] else cents(payment[2])
