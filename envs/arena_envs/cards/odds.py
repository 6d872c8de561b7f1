"""The evaluator, hand strength and equity for Python callers: cards as text, inputs checked."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.cards.equity import exact_equity, sampled_equity
from arena_envs.cards.evaluator import CATEGORIES, category, evaluate_rows
from arena_envs.cards.holdings import blocked_by
from arena_envs.cards.isomorphism import RENAMINGS
from arena_envs.cards.notation import Cards, parse_cards, parse_hole
from arena_envs.cards.range_equity import (
    equity_over_deals,
    list_deals,
    merge_isomorphic,
    sample_ranges,
)
from arena_envs.cards.ranges import Range, is_range, weights_of
from arena_envs.cards.sevens import BLOCK, evaluate_sevens
from arena_envs.cards.strength import strength_of
from arena_envs.errors import InputError
from arena_envs.jit.streams import STREAM, Stream, open_stream

# Exact equity against two random hands takes seconds after the flop, and hours before it.
_MOST_EXACT_OPPONENTS = {0: 1, 3: 2, 4: 2, 5: 2}
# By the board's size, about a second's work with ranges, in deals times players.
_MOST_EXACT_HANDS = {0: 1_500, 3: 600_000, 4: 2_600_000, 5: 2_600_000}
_USUAL_SAMPLES = 250_000  # for a standard error of at most 0.001
# Ranges that often clash get fewer deals than were asked for, and so a wider error.
_LEAST_TRIES = 3_000_000
_TRIES_PER_SAMPLE = 100
_FEWEST_DEALS = 200
_CANNOT_BE_DEALT = "these ranges cannot be dealt together"


class Equity(NamedTuple):
    """Each hand's or range's share of the pot and its standard error, which is 0 when exact."""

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
    cards, size = rows.ravel().view(np.uint8), rows.shape[1]
    values = np.empty(len(rows), np.int16)
    in_blocks = len(rows) - len(rows) % BLOCK if size == 7 else 0
    sound = evaluate_rows(cards[size * in_blocks :], size, values[in_blocks:])
    if in_blocks:
        sound &= evaluate_sevens(cards, values[:in_blocks])
    if not sound:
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
    hands: Sequence[Cards | Range] | Range,
    board: Cards = "",
    *,
    opponents: int = 0,
    samples: int | None = None,
    seed: int = 0,
) -> Equity:
    """The equity of `hands`, each two cards or a range, against each other and random `opponents`.

    It is exact where that is quick, and otherwise sampled. `samples` asks for that many deals.
    """
    given = [hands] if isinstance(hands, str | Range) else hands
    players = [Range(str(hand)) if is_range(hand) else hand for hand in given]
    known = [hand for hand in players if not isinstance(hand, Range)]
    holes, cards = _deal(known, board)
    if opponents < 0 or not players or not 2 <= len(players) + opponents <= 10:
        raise InputError("equity needs 2 to 10 players, of whom at least one has a hand or a range")
    if samples is not None and samples < 2:
        raise InputError("samples must be at least 2")
    if len(known) < len(players):
        weights = _live_weights(players, holes, cards)
        return _of_ranges(weights, cards, opponents, samples, seed)
    if samples is None and opponents <= _MOST_EXACT_OPPONENTS[len(cards)]:
        return _exact(exact_equity(holes, cards, opponents))
    samples = samples or _USUAL_SAMPLES
    return _sampled(sampled_equity(holes, cards, opponents, samples, _stream(seed)), samples)


def _live_weights(
    players: Sequence[Cards | Range], holes: NDArray[np.int8], board: NDArray[np.int8]
) -> NDArray[np.float64]:
    """The players' weights, once the board and the known hands are taken out of the ranges."""
    weights = np.array([weights_of(hand) for hand in players])
    blocked = blocked_by(np.append(board, holes))
    for hand, row in zip(players, weights, strict=True):
        if isinstance(hand, Range):
            row[blocked] = 0
            if not row.any():
                raise InputError(
                    f"every hand of the range {str(hand)!r} needs a card that is on the board "
                    "or in another hand"
                )
            row /= row.max()  # so that products of small weights do not vanish
    return weights


def _of_ranges(
    weights: NDArray[np.float64],
    board: NDArray[np.int8],
    opponents: int,
    samples: int | None,
    seed: int,
) -> Equity:
    if samples is None and (exact := _enumerated(weights, board, opponents)):
        return exact
    wanted = samples or _USUAL_SAMPLES
    tries = max(_LEAST_TRIES, _TRIES_PER_SAMPLE * (samples or 0))
    sums, dealt = sample_ranges(weights.cumsum(1), board, opponents, wanted, tries, _stream(seed))
    if dealt >= min(wanted, _FEWEST_DEALS):
        return _sampled(sums / dealt, dealt)
    if samples is not None and (exact := _enumerated(weights, board, opponents)):
        return exact
    raise InputError(f"{_CANNOT_BE_DEALT}, or too rarely to sample: they need the same cards")


def _enumerated(
    weights: NDArray[np.float64], board: NDArray[np.int8], opponents: int
) -> Equity | None:
    """The exact equity, if the deals are few enough."""
    anything = ~blocked_by(board)
    everyone = np.vstack([weights, np.tile(anything, (opponents, 1))])
    most = _MOST_EXACT_HANDS[len(board)] // len(everyone)
    room = most if len(board) else most * len(RENAMINGS)
    deals = np.empty((room, len(everyone)), np.int16)
    count = list_deals(everyone, deals)
    if count < 0:
        return None
    deals = deals[:count]
    chances = everyone[np.arange(len(everyone)), deals].prod(axis=1)
    if not chances.any():
        raise InputError(f"{_CANNOT_BE_DEALT}: they need the same cards")
    if len(board) == 0:
        deals, chances = merge_isomorphic(deals, chances)
    if len(deals) > most:
        return None
    return _exact(equity_over_deals(deals, chances / chances.sum(), board)[: len(weights)])


def _exact(shares: NDArray[np.float64]) -> Equity:
    return Equity(tuple(shares.tolist()), (0.0,) * len(shares))


def _sampled(moments: NDArray[np.float64], samples: int) -> Equity:
    means, squares = moments.tolist()
    variances = (max(0, square - mean**2) for mean, square in zip(means, squares, strict=True))
    return Equity(tuple(means), tuple(math.sqrt(each / (samples - 1)) for each in variances))


def _stream(seed: int) -> Stream:
    stream = np.zeros(1, STREAM)[0]
    open_stream(stream, seed, 0)
    return stream


def _deal(hands: Sequence[Cards], board: Cards) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    holes, cards = [parse_hole(hand) for hand in hands], parse_cards(board)
    if len(cards) not in (0, 3, 4, 5):
        raise InputError(f"a board has 0, 3, 4 or 5 cards, not {len(cards)}")
    parse_cards([card for hole in holes for card in hole] + cards)
    return np.array(holes, np.int8).reshape(-1, 2), np.array(cards, np.int8)
