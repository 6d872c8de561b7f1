"""Cutting a log into hands, and keeping track of what outlasts a hand."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from arena.formats.draft import Draft, HandError, Refusal
from arena.formats.site import ReadOptions
from arena.formats.sites.pokernow import wording
from arena.formats.sites.pokernow.hands import Game, read_hand
from arena.formats.sites.pokernow.people import find_owner, name_players
from arena.formats.sites.pokernow.rows import Row, headings, read_rows

_MAX_CHARACTERS = 50_000_000  # a log is read backwards, and so whole
_FILE_NAME = re.compile(r"poker_now_log_([\w-]+)")
_PLAY = (wording.STACKS, wording.POST, wording.PASS, wording.WAGER, wording.END)


def read_pokernow(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    """The hands of one log, or of several that were joined."""
    named = _FILE_NAME.search(options.stem)
    table = named[1] if named else options.stem
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > _MAX_CHARACTERS:
            yield Refusal(1, "too large", f"a log of more than {_MAX_CHARACTERS:,} characters")
            return
    line, counted = 1, 0
    for start, end in pairwise([*headings(text), len(text)]):
        line, counted = line + text.count("\n", counted, start), start
        try:
            yield from _read_log(read_rows(text[start:end], line), table, options)
        except HandError as error:
            yield error.at(line)


def _read_log(rows: list[Row], table: str, options: ReadOptions) -> Iterator[Draft | Refusal]:
    before, *hands = _cut(rows)
    names = name_players(rows)
    has_fee = any("Simulated Fee" in row.words for row in rows)
    game = Game(table, options.zone, names, find_owner(hands, names), has_fee)
    _note_blinds(game, before)
    for hand in hands:
        try:
            yield read_hand(hand, game)
        except HandError as error:
            yield error.at(hand[0].line)
        _note_blinds(game, hand)


def _cut(rows: list[Row]) -> list[list[Row]]:
    """The rows before any hand, then each hand's. Shows and bounties come after its end."""
    parts: list[list[Row]] = [[]]
    is_open = False
    for row in rows:
        has_lost_start = not is_open and any(play.fullmatch(row.words) for play in _PLAY)
        if has_lost_start or row.words.startswith("-- starting hand"):
            parts.append([])
            is_open = True
        parts[-1].append(row)
        is_open &= not wording.END.fullmatch(row.words)
    return parts


def _note_blinds(game: Game, rows: list[Row]) -> None:
    """They serve for a hand in which nobody posts them whole."""
    for row in rows:
        stated = wording.NEW_BLIND.fullmatch(row.words) or wording.POST.fullmatch(row.words)
        if stated and not row.words.endswith("all in"):
            game.blinds[wording.POSTS[stated[1]]] = stated[2]
