"""What one line of play says, in any of the layouts that PartyPoker and 888 have had."""

import functools
import re

from arena.formats.draft import ALL_IN, PUTS_IN, read_cards
from arena.formats.money import local_cents
from arena.formats.sites import _moves
from arena.formats.sites._moves import Move
from arena_envs.engine import codes

# A sign, the digits with their marks, and a sign or a code.
MONEY = r"[^\w\s()\[\]]?\s?\d(?:[\d.,'\s]*\d)?(?:\s?(?:[A-Z]{3}|[^\w\s()\[\].,+|]))?"
_CARDS = r"\[([^\]]*)\]"
_RUN = r"(?:(?:First|Second) runout )?"

# What the summary of PartyPoker's exported hands says.
RAKE, BALANCE = -20, -21

_KINDS = {
    "folds": codes.FOLD,
    "checks": codes.CHECK,
    "calls": codes.CALL,
    "bets": PUTS_IN,
    "raises": PUTS_IN,
    "is all-in": ALL_IN,
    "posts ante": codes.ANTE,
    "posts ante of": codes.ANTE,
    "posts the ante": codes.ANTE,
    "posts small blind": codes.SMALL_BLIND,
    "posts big blind": codes.BIG_BLIND,
    "posts straddle": codes.STRADDLE,
    "posts big blind + dead": _moves.BOTH_BLINDS,
    "posts dead blind": codes.DEAD_BLIND,
}
_VERBS = "|".join(re.escape(verb) for verb in _KINDS if verb not in ("folds", "checks"))
_BARE = re.compile(r"(.+) (folds|checks)\.?")
# The first amount is always the chips that are added.
_WAGER = re.compile(rf"(.+?) ((?i:{_VERBS})) *[\[(]? ?({MONEY}) ?[\])]?(?: to {MONEY})?\.?")
_DEAD_AND_LIVE = re.compile(rf"(.+) posts dead blind \[ ?({MONEY}) \+ ({MONEY}) ?\]")
_STREET = re.compile(
    rf"(?i){_RUN}\*\* Dealing (?:first |second )?(flop|turn|river) \*\*[ :]*{_CARDS}"
)
_PAYMENTS = {
    re.compile(rf"{_RUN}(.+) collected \[ ?({MONEY}) ?\]"): _moves.WINS,
    re.compile(rf"(.+?) wins ({MONEY})(?: chips)?(?: from .*pot.*| with .*|\.)?"): _moves.WINS,
    re.compile(rf"(.+) Cashout Amount is ({MONEY})"): _moves.CASHES_OUT,
}
_HOLDINGS = {
    re.compile(rf"Dealt to (.+) {_CARDS}"): _moves.DEALT,
    re.compile(rf"{_RUN}(.+?) shows {_CARDS}\D*"): _moves.SHOWS,
    re.compile(rf"{_RUN}(.+?) (?:mucks|doesn't show) {_CARDS}\D*"): _moves.HOLDS,
}
_POTS = re.compile(rf"Main Pot: {MONEY}(?:[ |]+Side Pot \d+: {MONEY})*[ |]*(?:Rake: ({MONEY}))?")
_BALANCE = re.compile(
    rf"(.+?) (?:Cashed out +)?balance ({MONEY}), (?:bet|lost|didn't bet|sits out)[^\[]*"
    rf"(?:{_CARDS}.*)?"
)
# These have numbers, and move no money.
_REMARK = re.compile(
    r"#Game No ?: ?\d+|Creating (?:Main|Side) Pot .*|Board: \[.*\]|Game #\w+ starts\.?"
    r"|[^$€£\[]+ \d+ (?:sec|minute)\D*"
    r"|.+ (?:Cash-out Premium %|probabili?ty) is [\d.]+"
)

# 888 names the cards in the language of the player's program.
_FOREIGN_CARDS = {
    "Kreuz": "c",
    "Karo": "d",
    "Herz": "h",
    "Pik": "s",
    "Kn": "J",
    "B": "J",
    "D": "Q",
    "V": "Q",
    "H": "K",
    "E": "A",
}
_FOREIGN = re.compile(r"Kreuz|Karo|Herz|Pik|\b(?:Kn|[BDVHE])")


def _cards(text: str) -> tuple[int, ...]:
    english = _FOREIGN.sub(lambda word: _FOREIGN_CARDS[word[0]], text)
    return tuple(read_cards(english.replace(",", " ")))


@functools.lru_cache(1 << 14)
def read_line(line: str) -> tuple[Move, ...] | None:
    """The moves in a line, or None if it is unknown."""
    if match := _BARE.fullmatch(line):
        return (Move(line, match[1], _KINDS[match[2]]),)
    if match := _WAGER.fullmatch(line):
        return (Move(line, match[1], _KINDS[match[2].lower()], local_cents(match[3])),)
    if match := _STREET.fullmatch(line):
        return (Move(line, match[1].lower(), _moves.BOARD, cards=_cards(match[2])),)
    if match := _DEAD_AND_LIVE.fullmatch(line):
        parts = {codes.DEAD_BLIND: local_cents(match[2]), codes.POSTED_BLIND: local_cents(match[3])}
        return tuple(Move(line, match[1], kind, amount) for kind, amount in parts.items() if amount)
    for pattern, kind in _PAYMENTS.items():
        if match := pattern.fullmatch(line):
            return (Move(line, match[1], kind, local_cents(match[2])),)
    for pattern, kind in _HOLDINGS.items():
        if match := pattern.fullmatch(line):
            return (Move(line, match[1], kind, cards=_cards(match[2])),)
    return () if _REMARK.fullmatch(line) else _read_summary_line(line)


def _read_summary_line(line: str) -> tuple[Move, ...] | None:
    if match := _POTS.fullmatch(line):
        return (Move(line, "", RAKE, local_cents(match[1])),) if match[1] else ()
    if match := _BALANCE.fullmatch(line):
        balance = Move(line, match[1], BALANCE, local_cents(match[2]))
        kind = _moves.HOLDS if "(folded)" in line else _moves.SHOWS
        return (
            (balance, Move(line, match[1], kind, 0, _cards(match[3]))) if match[3] else (balance,)
        )
    return None
