"""From the CSV file to its rows, the oldest first."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from arena.formats.draft import MAX_NAME, HandError, excerpt, read_cards
from arena.formats.sections import LONGEST_LINE
from arena_envs.engine.codes import MAX_SEATS

# A spreadsheet may have changed the separator, and added or moved columns.
_HEADING = re.compile(
    r'^(?=.{0,99}\bentry\b)(?=.{0,99}\bat\b)[\w\ufeff" ]{0,40}([,;\t])[\w" ,;\t]{1,99}$',
    re.MULTILINE | re.IGNORECASE,
)
_HAND_NUMBER = re.compile(r"-- (?:start|end)ing hand #\d")
# A nickname may hold quotes and ` @ ` itself. The first logs have ` # ` before the id.
_PLAYER = re.compile(rf'"(.{{1,{MAX_NAME}}}?) [@#] ([\w-]{{1,40}})"(?![^ .,)])')
_SUITS = str.maketrans("♣♦♥♠,", "cdhs ", "\ufe0f")


class Player(NamedTuple):
    nickname: str
    id: str


class Row(NamedTuple):
    line: int
    entry: str
    words: str  # the entry with single spaces and `@` for each player, as in `@ calls 20`
    players: list[Player]
    at: str
    order: int | None  # a spreadsheet rounds it away


def headings(text: str) -> Iterator[int]:
    """Where the columns are named, if there are hands. Other tables have such columns too."""
    if _HAND_NUMBER.search(text):
        yield from (heading.start() for heading in _HEADING.finditer(text))


def read_rows(text: str, first_line: int) -> list[Row]:
    """The rows of one log, which starts with its heading."""
    heading = _HEADING.match(text)
    table = csv.reader(io.StringIO(text), delimiter=heading[1] if heading else ",")
    rows, line = [], first_line
    try:
        columns = [name.strip('\ufeff" ').lower() for name in next(table)]
        line += 1
        for cells in table:
            cell = dict(zip(columns, map(str.strip, cells), strict=False))
            if entry := cell.get("entry"):
                rows.append(_row(line, entry, cell.get("at", ""), cell.get("order", "")))
            line = first_line + table.line_num
    except csv.Error as error:
        raise HandError("unreadable file", f"line {line}: {excerpt(error)}") from None
    # Many rows share a time, so they are never sorted by it.
    rises = sum((one.at < other.at) - (one.at > other.at) for one, other in pairwise(rows))
    return rows if rises > 0 else rows[::-1]


def _row(line: int, entry: str, at: str, order: str) -> Row:
    entry = entry[: MAX_SEATS * LONGEST_LINE]
    players = [Player(*found) for found in _PLAYER.findall(entry)]
    words = " ".join(_PLAYER.sub("@", entry).split())
    is_whole = order.isdecimal() and len(order) < 20
    return Row(line, entry, words, players, at, int(order) if is_whole else None)


def cards_in(text: str) -> list[int]:
    """As in `10♥, A♠`."""
    return read_cards(text.translate(_SUITS).replace("10", "T"))
