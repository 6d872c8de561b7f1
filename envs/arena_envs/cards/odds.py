"""The evaluator, hand strength and equity for Python callers: cards as text, inputs checked."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.cards.equity import exact_equity, sampled_equity
from arena_envs.cards.evaluator import CATEGORIES, category, evaluate_rows
from arena_envs.cards.notation import Cards, parse_cards
from arena_envs.cards.strength import strength_of
from arena_envs.errors import InputError
from arena_envs.jit.streams import STREAM, open_stream

# Exact equity against two random hands takes seconds after the flop, and hours before it.
_MOST_EXACT_OPPONENTS = {0: 1, 3: 2, 4: 2, 5: 2}


class Equity(NamedTuple):
    """Each known hand's share of the pot and its standard error, which is 0 when exact."""

    shares: tuple[float, ...]
    se: tuple[float, ...]


def evaluate(cards: Cards) -> int:
    """The value of the best five of 5 to 7 cards, from 1 to 7462. The higher value wins."""
    return int(evaluate_many([parse_cards(cards)])[0])


def evaluate_many(hands: ArrayLike) -> NDArray[np.int16]:
    """`evaluate` for each row of an array of card numbers. An int8 array is fastest."""
    rows = np.asarray(hands)
    if rows.ndim != 2 or not 5 <= rows.shape[1] <= 7 or rows.dtype.kind not in "iu":
        raise InputError("a hand to evaluate needs 5 to 7 cards")
    if rows.dtype != np.int8:
        rows = np.where((rows >= 0) & (rows < 52), rows, 52).astype(np.int8)
    values = evaluate_rows(np.ascontiguousarray(rows))
    if not values.all():
        raise InputError(f"row {values.argmin()} is not made of different cards from 0 to 51")
    return values


def hand_category(value: int) -> str:
    """The name of a value from `evaluate`, such as `two pair`."""
    if not 1 <= value <= 7462:
        raise InputError(f"{value} is not a hand's value; those run from 1 to 7462")
    return CATEGORIES[category(int(value))]


def hand_strength(hole: Cards, board: Cards = "") -> float:
    """The share of an opponent's possible holdings that the hand beats now, ties counting half."""
    holes, cards = _deal([hole], board)
    return strength_of(holes[0, 0], holes[0, 1], cards, len(cards))


def equity(
    hands: Sequence[Cards],
    board: Cards = "",
    *,
    opponents: int = 0,
    samples: int | None = None,
    seed: int = 0,
) -> Equity:
    """The equity of known `hands` against each other and `opponents` random hands.

    It is exact, unless `samples` asks for that many Monte Carlo deals.
    """
    holes, cards = _deal([hands] if isinstance(hands, str) else hands, board)
    if opponents < 0 or len(holes) == 0 or not 2 <= len(holes) + opponents <= 10:
        raise InputError("equity needs 2 to 10 players, of whom at least one has known cards")
    if samples is None:
        if opponents > _MOST_EXACT_OPPONENTS[len(cards)]:
            raise InputError(
                f"exact equity against {opponents} random hands is too slow; pass samples=100_000"
            )
        return Equity(tuple(exact_equity(holes, cards, opponents).tolist()), (0.0,) * len(holes))
    if samples < 2:
        raise InputError("samples must be at least 2")
    stream = np.zeros(1, STREAM)[0]
    open_stream(stream, seed, 0)
    means, squares = sampled_equity(holes, cards, opponents, samples, stream).tolist()
    variances = (max(0, square - mean**2) for mean, square in zip(means, squares, strict=True))
    return Equity(tuple(means), tuple(math.sqrt(each / (samples - 1)) for each in variances))


def _deal(hands: Sequence[Cards], board: Cards) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    holes, cards = [parse_cards(hand) for hand in hands], parse_cards(board)
    if any(len(hole) != 2 for hole in holes):
        raise InputError("a hand needs exactly two hole cards")
    if len(cards) not in (0, 3, 4, 5):
        raise InputError(f"a board has 0, 3, 4 or 5 cards, not {len(cards)}")
    parse_cards([card for hole in holes for card in hole] + cards)
    return np.array(holes, np.int8).reshape(-1, 2), np.array(cards, np.int8)
