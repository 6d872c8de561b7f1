"""Payoff tables and payoff matrices as CSV."""

import csv
import io
import math
import re
from pathlib import Path

import numpy as np

from arena.evolution.given import MAX_PAYOFF, table_of_matrices, table_of_matrix, table_of_rows
from arena.evolution.table import PayoffTable
from arena.util.arrays import Flags, Floats, Ints
from arena.util.user_files import read_text, refuse_bad_bytes
from arena_envs.errors import InputError, suggest
from arena_envs.files import write_whole

MAX_BYTES = 16 * 1024 * 1024
MAX_PLAYERS = 40
_EMPTY = ("", "-", "na", "n/a", "nan", "null", "none", "#n/a")
_MINUS = str.maketrans("−–—", "---")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.])\d{3}")


def write_table(table: PayoffTable, path: Path) -> None:
    import pandas as pd

    from arena.util.spreadsheet import csv_text

    write_whole(path, csv_text(pd.DataFrame(table.columns())))


def read_table(path: Path, against: Path | None = None, populations: int = 1) -> PayoffTable:
    """A table with `n_` and `u_` columns, or else a matrix. `against` is the second player's."""
    sheet = _Sheet(path)
    if against is None and sheet.is_table:
        return _table(sheet, populations)
    own, opposing, first = _matrix(sheet)
    if against is not None:
        second = _in_order(_Sheet(against), opposing, own)
        return table_of_matrices(first, second, (own, opposing))
    matrix = _in_order(sheet, own, own)
    if populations == 2:
        return table_of_matrices(matrix, matrix, (own, own))
    return table_of_matrix(matrix, own)


class _Sheet:
    """The header and the numbered rows of a file, without titles, comments and blank lines."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path, MAX_BYTES)
        self._delimiter = max("\t;,", key=lambda mark: _signs_of(mark, text[:20_000]))
        reader = csv.reader(io.StringIO(text), delimiter=self._delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}:{reader.line_num}: not a CSV file ({error})") from None
        rows = [(line, row) for line, row in rows if any(row) and not row[0].startswith("# ")]
        headers = [at for at, (_, row) in enumerate(rows) if any(map(_is_count, row))]
        self.is_table = bool(headers)
        headers = headers or [at for at, (_, row) in enumerate(rows) if sum(map(bool, row)) > 1]
        if not headers or headers[0] == len(rows) - 1:
            raise InputError(
                f"{path}: no payoffs here; a table has the columns n_NAME and u_NAME for each "
                "strategy, and a row for each mix of players"
            )
        (self.line, self.header), *self.rows = rows[headers[0] :]
        while not self.header[-1]:
            self.header.pop()
        refuse_bad_bytes("".join(self.header), path, self.line)
        for line, row in self.rows:
            refuse_bad_bytes(row[0], path, line)
            if any(row[len(self.header) :]):
                raise self.error(line, f"more cells than the header's {len(self.header)}")
            row += [""] * (len(self.header) - len(row))
        cells = (cell for _, row in self.rows for cell in row)
        commas = any(re.fullmatch(r"\W?\d+,\d+", cell) for cell in cells)
        # The mark that may be grouping thousands in this file.
        self._doubtful = "," if self._delimiter != ";" else "." if commas else ""

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}:{line}: {cause}")

    def numbers(self, columns: list[int], wanted: Flags | None = None) -> Floats:
        """NaN for an empty cell, and for one that is not wanted, whatever it holds."""
        found = np.full((len(self.rows), len(columns)), math.nan)
        for row, column in np.ndindex(found.shape):
            if wanted is None or wanted[row, column]:
                found[row, column] = self._number(*self.rows[row], columns[column])
        return found

    def _number(self, line: int, row: list[str], column: int) -> float:
        cell, name = row[column].translate(_MINUS), self.header[column]
        if cell.lower() in _EMPTY:
            return math.nan
        if (grouped := _GROUPED.fullmatch(cell)) and grouped[1] == self._doubtful:
            whole = cell.replace(self._doubtful, "")
            raise self.error(
                line, f"{name}: {cell!r} can be read two ways; write {whole} or {cell}0"
            )
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            raise self.error(line, f"{name}: {cell[:40]!r} is not a number") from None
        if not abs(value) <= MAX_PAYOFF:
            raise self.error(line, f"{name}: {cell[:40]} is beyond the limit of ±{MAX_PAYOFF:g}")
        return value


def _signs_of(mark: str, text: str) -> tuple[int, int]:
    """The columns that this mark opens, then the lines that have it: a header has no decimals."""
    columns = re.findall(f'{mark} *"?[nu]_', text, re.IGNORECASE)
    return len(columns), sum(mark in line for line in text.splitlines())


def _is_count(name: str) -> bool:
    return name[:2].lower() == "n_"


def _table(sheet: _Sheet, populations: int) -> PayoffTable:
    keys = [name.lower() for name in sheet.header]
    if len({*sheet.header} - {""}) < sum(map(bool, keys)):
        twice = next(name for name in sheet.header if name and sheet.header.count(name) > 1)
        raise sheet.error(sheet.line, f"the column {twice!r} comes twice")

    def column(name: str) -> int:
        if name in sheet.header:
            return sheet.header.index(name)
        free = [each for each in sheet.header if each[2:] == name[2:] or each[2:] not in names]
        for each in free:
            if each.lower() == name.lower():
                return sheet.header.index(each)
        near = [each for each in free if each[:2].lower() == name[:2]]
        hint = suggest(name, near) if near else "each n_NAME needs a u_NAME"
        raise sheet.error(sheet.line, f"no column {name!r}; {hint}")

    names = [name[2:] for name in sheet.header if _is_count(name)]
    counts = np.nan_to_num(sheet.numbers([column(f"n_{name}") for name in names]))
    # Where nobody plays a strategy, a spreadsheet's mean is #DIV/0!.
    payoffs = sheet.numbers([column(f"u_{name}") for name in names], counts > 0)
    if extra := [key for key in keys if key[:2] == "u_" and f"n_{key[2:]}" not in keys]:
        raise sheet.error(sheet.line, f"the column {extra[0]!r} has no n_{extra[0][2:]}")
    if len(names) < 2:
        raise sheet.error(sheet.line, "a table needs at least two strategies")
    population = _populations(sheet, names) if populations == 2 else np.zeros(len(names), np.int64)
    seen: dict[bytes, int] = {}
    for (line, _), row in zip(sheet.rows, counts, strict=True):
        if (row < 0).any() or (row % 1).any():
            raise sheet.error(line, "the n_ columns count players, in whole numbers from 0")
        if not 2 <= row.sum() <= MAX_PLAYERS:
            raise sheet.error(line, f"a row needs 2 to {MAX_PLAYERS} players, not {row.sum():g}")
        if populations == 2 and (np.bincount(population, row) != 1).any():
            raise sheet.error(line, "two populations send one player each")
        if (first := seen.setdefault(row.tobytes(), line)) != line:
            raise sheet.error(line, f"the same players as on line {first}")
    _refuse_stray_rows(sheet, counts.sum(axis=1).astype(np.int64))

    hands = errors = statuses = None
    if "hands" in keys and not np.isnan(given := sheet.numbers([column("hands")])[:, 0]).any():
        if (odd := np.flatnonzero((given < 0) | (given % 1 > 0))).size:
            raise sheet.error(sheet.rows[odd[0]][0], "hands: write a whole number, in digits alone")
        hands = given.astype(np.int64)
    if all(f"se_{name}".lower() in keys for name in names):
        errors = sheet.numbers([column(f"se_{name}") for name in names], counts > 0)
    if "status" in keys:
        statuses = [row[column("status")].lower() for _, row in sheet.rows]
    profiles = counts.astype(np.int64)
    return table_of_rows(names, population, profiles, payoffs, hands, errors, statuses)


def _refuse_stray_rows(sheet: _Sheet, sizes: Ints) -> None:
    """A row alone in its number of players is a slip or a total, and not another table size."""
    rows = np.bincount(sizes)
    for (line, _), size in zip(sheet.rows, sizes, strict=True):
        if rows[size] == 1 and size != rows.argmax():
            raise sheet.error(line, f"this row has {size} players, but others have {rows.argmax()}")


def _populations(sheet: _Sheet, names: list[str]) -> np.ndarray:
    roles = [name.partition(":")[0] for name in names]
    population = np.array([role != roles[0] for role in roles], np.int64)
    if len(set(roles)) != 2 or (np.diff(population) < 0).any() or np.bincount(population).min() < 2:
        raise sheet.error(
            sheet.line,
            "for two populations, name the strategies `ROLE: NAME`, two or more of one role and "
            "then two or more of the other",
        )
    return population


def _matrix(sheet: _Sheet) -> tuple[list[str], list[str], Floats]:
    own, opposing = [row[0] for _, row in sheet.rows], sheet.header[1:]
    unnamed = re.fullmatch(r"[-+]?[\d.,]+", sheet.header[0].translate(_MINUS))
    for names in (own, opposing):
        if unnamed or len(names) < 2 or len({*names} - {""}) < len(names):
            raise sheet.error(
                sheet.line,
                "neither a table, with the columns n_NAME and u_NAME, nor a matrix, with different "
                "strategies named along its top and down its first column",
            )
    payoffs = sheet.numbers(list(range(1, len(sheet.header))))
    if (gaps := np.argwhere(np.isnan(payoffs))).size:
        raise sheet.error(sheet.rows[gaps[0, 0]][0], f"no payoff against {opposing[gaps[0, 1]]!r}")
    return own, opposing, payoffs


def _in_order(sheet: _Sheet, rows: list[str], columns: list[str]) -> Floats:
    own, opposing, payoffs = _matrix(sheet)
    for kind, found, wanted in (("rows", own, rows), ("columns", opposing, columns)):
        if set(found) != set(wanted):
            raise sheet.error(
                sheet.line,
                f"read as a payoff matrix, as it has no n_NAME columns, its {kind} should be "
                f"{', '.join(wanted[:8])}, not {', '.join(found[:8])}",
            )
    return payoffs[[own.index(name) for name in rows]][:, [opposing.index(n) for n in columns]]
