"""A condition on the seats table, which SQLite parses and evaluates.

SQLite never sees the user's text. It gets a query made anew from the words that are known, with
every value as a parameter, and its authorizer allows nothing but reading one table in memory.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.frames.seats import CHOICES, TEXT_COLUMNS, find_column
from arena_envs.errors import InputError, suggest

_TOKEN = re.compile(
    r"""(?P<text>'(?:[^']|'')*'|"(?:[^"]|"")*")
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w.]|-bet))
      | (?P<word>\w(?:-bet|[\w$.])*)
      | (?P<sign>[=!<>]=|<>|\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_FUNCTIONS = ("abs", "round", "like")
_WORDS = ("and", "or", "not", "in", "between", "is", "null", "true", "false", *_FUNCTIONS)
_ORDERINGS = ("<", "<=", ">", ">=")
_AS_THEY_ARE = (*_WORDS, *_ORDERINGS, *"+-*/%(),")
# Unlike =, `is` takes null for a value, so an unknown hand is not 'AA'.
_SPELLINGS = {"=": "is", "==": "is", "!=": "is not", "<>": "is not", "none": "null"}
_SPELLINGS |= {"[": "(", "]": ")"}
# SQLite knows these as operations on bits, which bind otherwise than a user of pandas expects.
_WORDS_FOR_SIGNS = {"&": "and", "|": "or", "~": "not", "!": "not"}
_CARDS_ADVICE = "write the higher card first, as 'AhKh' or 'AsAc', or `cards like '%Ah%'` for one"


class _Kind(Enum):
    COLUMN = auto()
    TEXT = auto()
    NUMBER = auto()
    SYNTAX = auto()


class _Token(NamedTuple):
    kind: _Kind
    text: str


class Condition:
    """`columns` are those that it reads, and `values` the texts that it compares them with."""

    def __init__(self, expression: str, players: Sequence[str]) -> None:
        self._choices = CHOICES | {"player": players}
        self._tokens: list[_Token] = []
        self.values: list[tuple[str, str]] = []
        try:
            tokens = list(self._read(expression))
            for clause in _clauses(tokens):
                self._tokens += self._checked(clause)
            self.columns = list(dict.fromkeys(_texts(tokens, _Kind.COLUMN)))
            self._select([])
        except InputError as mistake:
            raise InputError(f"--where: {mistake}") from None
        except sqlite3.Error as error:
            cause = "it stops short" if "incomplete" in str(error) else error
            raise InputError(f"--where: {expression!r} cannot be read: {cause}") from None

    def holds(self, table: pa.Table) -> NDArray[np.bool_]:
        """For each row of a table that has the `columns`."""
        columns = (_for_sqlite(table, name) for name in self.columns)
        holds = np.zeros(len(table), bool)
        holds[self._select(zip(range(len(table)), *columns, strict=True))] = True
        return holds

    def _select(self, rows: Iterable[tuple[Any, ...]]) -> list[int]:
        words, values = [], []
        for kind, text in self._tokens:
            if kind in (_Kind.TEXT, _Kind.NUMBER):
                words.append("?")
                values.append(text if kind == _Kind.TEXT else float(text))
            else:
                words.append(f"[{text}]" if kind == _Kind.COLUMN else text)
        names = ["row", *self.columns]
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(f"create table seats ({', '.join(f'[{name}]' for name in names)})")
            database.executemany(
                f"insert into seats values ({', '.join('?' for _ in names)})", rows
            )
            database.set_authorizer(only_reading)
            found = database.execute(f"select [row] from seats where {' '.join(words)}", values)
            return [row for (row,) in found]

    def _read(self, expression: str) -> Iterator[_Token]:
        for found in _TOKEN.finditer(expression):
            text, word = found[0], found[0].lower()
            if found["text"]:
                yield _Token(_Kind.TEXT, text[1:-1].replace(2 * text[0], text[0]))
            elif found["number"]:
                yield _Token(_Kind.NUMBER, text)
            elif word in _AS_THEY_ARE or word in _SPELLINGS:
                yield _Token(_Kind.SYNTAX, _SPELLINGS.get(word, word))
            elif found["word"]:
                yield _Token(_Kind.COLUMN, self._column(text))
            elif text in _WORDS_FOR_SIGNS:
                raise InputError(f"write `{_WORDS_FOR_SIGNS[text]}` in place of {text}")
            elif text in "'\"":
                raise InputError(f"the quote at {expression[found.start() :]} is never closed")
            else:
                raise InputError(f"{text!r} has no meaning here")

    def _column(self, name: str) -> str:
        try:
            return find_column(name)
        except InputError:
            if any(name in values for values in self._choices.values()):
                raise InputError(f"{name} is a value, so put it in quotes: '{name}'") from None
            raise

    def _checked(self, clause: list[_Token]) -> list[_Token]:
        """Refuse what SQLite would take in a way that nobody means."""
        syntax, texts = _texts(clause, _Kind.SYNTAX), _texts(clause, _Kind.TEXT)
        orderings = sum(sign in _ORDERINGS for sign in syntax)
        if orderings > 1:
            raise InputError("compare two things at a time, as in `-10 < net_bb and net_bb < 10`")
        columns = _texts(clause, _Kind.COLUMN)
        if not columns and len(syntax) < len(clause):
            raise InputError("a value stands without a column; list several as `seats in (2, 3)`")
        if len({column in TEXT_COLUMNS for column in columns}) > 1:
            raise InputError(f"{' and '.join(columns)} cannot be compared; put a value in quotes")
        if len(columns) != 1 or "null" in syntax:
            return clause
        column = columns[0]
        if column == "hand_id":
            return [_as_text(token) for token in clause]
        if column not in TEXT_COLUMNS:
            if texts:
                raise InputError(f"{column} holds numbers, or true and false, not {texts[0]!r}")
        elif not texts:
            raise InputError(f"{column} holds text, so compare it with a value in quotes")
        elif orderings or "between" in syntax:
            if column in self._choices:
                raise InputError(f"{column} has no order; list its values with `{column} in (...)`")
        elif "like" not in syntax:
            for text in texts:
                self._note_value(column, text)
        return clause

    def _note_value(self, column: str, text: str) -> None:
        choices = self._choices.get(column)
        if choices is None:
            self.values.append((column, text))
        elif text not in choices:
            advice = _CARDS_ADVICE if column == "cards" else suggest(text, choices)
            raise InputError(f"{column} is never {text!r}; {advice}")


def only_reading(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    """An authorizer that refuses to attach a file, load an extension, write or recurse."""
    allowed = (
        action == sqlite3.SQLITE_SELECT
        or (action == sqlite3.SQLITE_READ and first == "seats")
        or (action == sqlite3.SQLITE_FUNCTION and second in _FUNCTIONS)
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _clauses(tokens: list[_Token]) -> Iterator[list[_Token]]:
    """The runs that end with `or`, or with an `and` that belongs to no `between`."""
    clause: list[_Token] = []
    for token in tokens:
        clause.append(token)
        syntax = _texts(clause, _Kind.SYNTAX)
        if "or" in syntax or syntax.count("and") > syntax.count("between"):
            yield clause
            clause = []
    yield clause


def _texts(tokens: list[_Token], kind: _Kind) -> list[str]:
    return [token.text for token in tokens if token.kind == kind]


def _as_text(token: _Token) -> _Token:
    return _Token(_Kind.TEXT, token.text) if token.kind == _Kind.NUMBER else token


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A time is `2024-03-31 12:00:00`, which sorts as the time does."""
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("s"), safe=False)
    return column.cast(pa.string())


def _for_sqlite(table: pa.Table, name: str) -> list[Any]:
    """Every number is a float, so that 1 / 2 is a half."""
    column = as_text(table[name]) if name in TEXT_COLUMNS else table[name].cast(pa.float64())
    values: list[Any] = column.to_numpy().tolist()
    return values
