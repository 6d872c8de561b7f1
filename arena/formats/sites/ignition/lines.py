"""What one line of an Ignition hand says.

There is no chat, so every line is the dealer's, and one with an amount in it must be understood.
"""

import functools
import re
from typing import NamedTuple

from arena.formats.draft import ALL_IN
from arena.formats.money import cents
from arena.formats.text_hands import pass_over
from arena_envs.engine import codes

PLAYER = r"(Small Blind|Big Blind|UTG(?:\+\d)?|Dealer)( \[ME\])?"

# What a line can say beyond the engine's kinds of action.
BOTH_BLINDS, TAKES_BACK, WINS, HOLDS, SHOWS, FOLDS_SHOWING = range(-6, 0)

_SPEAKER = re.compile(rf"{PLAYER} ?: (.*)")
_EXCUSE = re.compile(r" ?\((?:timeout|disconnect|auth)\)|-timeout")
# A verb, alone or with cards, an amount, or what a raise adds and comes to.
_MOVE = re.compile(r"(\D+?)(?: \[([^\]]*)\][^$]*| (?:(\$?\d\S*) to )?(\$?\d\S*))?", re.A)
# A deposit comes into play with the next hand, whose stacks include it.
_WITHOUT_EFFECT = ("Set ", "Table deposit ", "Table Info: ", "Player Info: ")

_WITH_AMOUNT = {
    "ante chip": codes.ANTE,
    "small blind": codes.SMALL_BLIND,
    "ante/small blind": codes.SMALL_BLIND,
    "big blind": codes.BIG_BLIND,
    "big blind/bring in": codes.BIG_BLIND,
    "posts chip": codes.POSTED_BLIND,
    "posts dead chip": BOTH_BLINDS,
    "call": codes.CALL,
    "calls": codes.CALL,
    "bets": codes.BET,
    "raises": codes.RAISE,
    "all-in(raise)": codes.RAISE,
    "all-in": ALL_IN,
    "return uncalled portion of bet": TAKES_BACK,
    "hand result": WINS,
    "hand result-side pot": WINS,
}
_WITH_CARDS = {
    "card dealt to a spot": HOLDS,
    "does not show": HOLDS,
    "mucks": HOLDS,
    "folds & shows": FOLDS_SHOWING,
}
_BARE = {"fold": codes.FOLD, "folds": codes.FOLD, "checks": codes.CHECK}


class Move(NamedTuple):
    position: str
    kind: int
    amount: int = 0
    cards: str = ""


@functools.lru_cache(1 << 15)
def read_line(line: str) -> Move | str:
    """A player's move, or the line itself if it is none and moves no money."""
    speaker = _SPEAKER.fullmatch(line)
    said = speaker[3] if speaker else line
    if speaker and (move := _read_move(speaker[1], said)):
        return move
    if not said.startswith(_WITHOUT_EFFECT):
        pass_over(line)
    return line


def _read_move(position: str, said: str) -> Move | None:
    match = _MOVE.fullmatch(_EXCUSE.sub("", said))
    if match is None:
        return None
    verb, cards, added, amount = match.groups()
    verb = verb.lower()
    if amount:
        kind = _WITH_AMOUNT.get(verb)
        if kind is not None and (kind == codes.RAISE) == bool(added):
            return Move(position, kind, cents(amount))
    elif cards:
        if verb == "showdown":  # these are the best five, not the hole cards
            return Move(position, SHOWS)
        if verb in _WITH_CARDS:
            return Move(position, _WITH_CARDS[verb], cards=cards)
    elif verb in _BARE:
        return Move(position, _BARE[verb])
    return None
