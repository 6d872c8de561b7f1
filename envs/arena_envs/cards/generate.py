"""Builds the tables that ship in this folder: `python -m arena_envs.cards.generate`."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ranks = tuple[int, ...]

_SHAPES = {(1, 1, 1, 1, 1): 0, (2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7}


def _rank_sets(ranks: Sequence[int], size: int) -> list[Ranks]:
    every = itertools.combinations_with_replacement(ranks, size)
    return [held for held in every if all(held[i] != held[i + 4] for i in range(size - 4))]


def _worth(held: Ranks, flush: bool) -> Ranks:
    """What orders five cards: the category, then the ranks that break ties."""
    groups = sorted(((count, rank) for rank, count in Counter(held).items()), reverse=True)
    counts, ranks = zip(*groups, strict=True)
    if ranks == (12, 3, 2, 1, 0):
        ranks = (3, 2, 1, 0, -1)
    if len(ranks) == 5 and ranks[0] - ranks[4] == 4:
        return (8 if flush else 4, *ranks)
    return (5 if flush else _SHAPES[counts], *ranks)


def _values() -> tuple[dict[Ranks, int], dict[Ranks, int]]:
    """The value of every set of five to seven ranks, unsuited and suited."""
    fives = [(held, False) for held in _rank_sets(range(13), 5)]
    fives += [(held, True) for held in itertools.combinations(range(13), 5)]
    plain: dict[Ranks, int] = {}
    suited: dict[Ranks, int] = {}
    for value, (held, flush) in enumerate(sorted(fives, key=lambda five: _worth(*five)), 1):
        (suited if flush else plain)[held] = value
    for size in (6, 7):
        for known, sets in (
            (plain, _rank_sets(range(13), size)),
            (suited, itertools.combinations(range(13), size)),
        ):
            for held in sets:
                known[held] = max(known[held[:i] + held[i + 1 :]] for i in range(size))
    return plain, suited


def evaluator_tables() -> dict[str, NDArray[Any]]:
    """A perfect hash from the counts of the seven low and six high ranks to a hand's value.

    High patterns are numbered by size, so those that fit beside a low pattern form one range.
    """
    plain, suited = _values()
    highs = [held for size in range(8) for held in _rank_sets(range(7, 13), size)]
    high_index = np.zeros(5**6, np.uint16)
    for index, high in enumerate(highs):
        high_index[sum(5 ** (rank - 7) for rank in high)] = index
    low_offset = np.zeros(5**7, np.uint32)
    values: list[int] = []
    for size in range(7, -1, -1):
        fitting = [high for high in highs if len(high) + size <= 7]
        for low in _rank_sets(range(7), size):
            low_offset[sum(5**rank for rank in low)] = len(values)
            values += [plain.get(low + high, 0) for high in fitting]
    flush_values = np.zeros(1 << 13, np.uint16)
    for held, value in suited.items():
        flush_values[sum(1 << rank for rank in held)] = value
    return {
        "low_offset": low_offset,
        "high_index": high_index,
        "values": np.array(values, np.uint16),
        "flush_values": flush_values,
    }


def sevens_tables() -> dict[str, NDArray[Any]]:
    """Seven ranks' value is at the start for the lowest four, plus the highest three's index."""
    from arena_envs.cards.sevens import high_index, low_index

    plain, _ = _values()
    highs = sorted(
        itertools.combinations_with_replacement(range(13), 3), key=lambda high: high_index(*high)
    )
    starts = np.zeros(13**4, np.uint16)
    by_ranks: list[int] = []
    for low in itertools.combinations_with_replacement(range(13), 4):
        starts[low_index(*low)] = len(by_ranks)
        by_ranks += [plain.get(low + high, 0) for high in highs if high[0] >= low[-1]]
    return {"starts": starts, "by_ranks": np.array(by_ranks, np.int16)}


def strength_tables() -> dict[str, NDArray[Any]]:
    """`points_by_rank` for each board's ranks and each of the 91 pairs of hole ranks."""
    # Imported here because they load the evaluator's tables, which may not exist yet.
    from arena_envs.cards.evaluator import RANK_KEYS, hash_of_ranks, value_of_ranks
    from arena_envs.cards.points import points_by_rank

    boards = [held for size in (3, 4, 5) for held in _rank_sets(range(13), size)]
    holes = [(high, low) for high in range(13) for low in range(high + 1)]
    keys = RANK_KEYS.tolist()
    board_row = np.zeros(80_000, np.uint16)
    rank_points = np.zeros((len(boards), len(holes)), np.uint16)
    for row, board in enumerate(boards):
        key = sum(keys[rank] for rank in board)
        board_row[hash_of_ranks(key)] = row
        for column, (high, low) in enumerate(holes):
            held = (*board, high, low)
            if held.count(high) <= 4 and held.count(low) <= 4:
                seen = sum(1 << 16 * held[:i].count(rank) + rank for i, rank in enumerate(held))
                mine = value_of_ranks(key + keys[high] + keys[low])
                rank_points[row, column] = points_by_rank(key, seen, mine)
    return {"board_row": board_row, "rank_points": rank_points}


def preflop_equities() -> NDArray[np.float64]:
    """The exact equity of each of the 169 starting hands against one random hand."""
    from arena_envs.cards.equity import exact_equity
    from arena_envs.cards.holdings import HOLDINGS, starting_hand

    examples = {starting_hand(*holding): holding for holding in HOLDINGS}
    board = np.empty(0, np.int8)
    return np.array([exact_equity(examples[i][None].copy(), board, 1)[0] for i in range(169)])


if __name__ == "__main__":
    folder = Path(__file__).parent
    np.savez_compressed(folder / "evaluator.npz", allow_pickle=False, **evaluator_tables())
    np.savez_compressed(folder / "sevens.npz", allow_pickle=False, **sevens_tables())
    np.savez_compressed(folder / "strength.npz", allow_pickle=False, **strength_tables())
    np.save(folder / "preflop_equity.npy", preflop_equities())
