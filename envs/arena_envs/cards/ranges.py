"""Ranges: a weight for each holding, read from the notation that players use."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS
from arena_envs.cards.notation import RANKS, SUITS, Cards, parse_hole
from arena_envs.errors import InputError

_ACE = len(RANKS) - 1
_EVERYTHING = ("ANY", "RANDOM")
_STARTING_HAND = re.compile(f"([{RANKS}])([{RANKS}])([SO]?)")
_COMBO = re.compile(f"[{RANKS}][{SUITS}]..", re.IGNORECASE)
_WEIGHT = re.compile(r"(\d+\.?\d*|\.\d+)(e-\d+)?%?")
_DASHES = "[-\N{EN DASH}\N{EM DASH}]"

_LOW_RANKS, _HIGH_RANKS = HOLDINGS.T >> 2
_SUITED = (HOLDINGS[:, 0] & 3) == (HOLDINGS[:, 1] & 3)
_BY_SUFFIX = {"S": _SUITED, "O": ~_SUITED, "": np.ones_like(_SUITED)}


class Range:
    """The holdings that a player may have, such as `Range("22+, AJs-A2s, KQo:0.5, 7h6h")`.

    A holding that is named twice takes its last weight, so `any, 72o:0` leaves one hand out.
    """

    def __init__(self, text: "str | Range") -> None:
        if not isinstance(text, str | Range):
            raise InputError(f"a range is text such as '22+,AJs+', not {text!r}")
        self._text, self._weights = _read(str(text))

    @property
    def weights(self) -> NDArray[np.float64]:
        """From 0 to 1 for each of the 1,326 HOLDINGS. It cannot be changed."""
        return self._weights

    def __len__(self) -> int:
        """How many combos have any weight."""
        return int(np.count_nonzero(self._weights))

    def __contains__(self, hand: "Cards | Range") -> bool:
        """Whether two cards, or all the combos of another range such as `AKs`, have any weight."""
        return bool(self._weights[weights_of(hand) > 0].all())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Range({self._text!r})"

    def __reduce__(self) -> tuple[type["Range"], tuple[str]]:
        return Range, (self._text,)


def is_range(hand: Cards | Range) -> bool:
    """Whether to read it as a range. Text that is only ranks with suits, like `Ah Kh`, is cards."""
    if not isinstance(hand, str):
        return isinstance(hand, Range)
    return not re.fullmatch(rf"[\s,]*((10|[{RANKS}])[{SUITS}][\s,]*){{0,3}}", hand, re.IGNORECASE)


def weights_of(hand: Cards | Range) -> NDArray[np.float64]:
    """A range's weights, or those of the range that is just these two cards."""
    if isinstance(hand, Range) or is_range(hand):
        return Range(str(hand)).weights
    weights = np.zeros(len(HOLDINGS))
    weights[HOLDING_INDEX[parse_hole(hand)]] = 1
    return weights


class _Hand(NamedTuple):
    """Two ranks, and `S` for suited, `O` for offsuit or nothing for both."""

    high: int
    low: int
    suffix: str


@lru_cache(maxsize=1024)
def _read(text: str) -> tuple[str, NDArray[np.float64]]:
    """The text without its spacing, and its weights."""
    joined = re.sub(rf" ?({_DASHES}|:) ?", r"\1", " ".join(text.split()))
    parts = re.findall(r"[^ ,;]+", joined)
    weights = np.zeros(len(HOLDINGS))
    for part in parts:
        hands, colon, weight = part.partition(":")
        try:
            named = _holdings(hands.replace("10", "T"))
            weights[named] = _weight(weight) if colon else 1.0
        except InputError as error:
            raise InputError(f"{part!r} in the range: {error}") from None
    if not weights.any():
        raise InputError(f"the range {text!r} holds no hand")
    # Equal texts share this array, and one that rests on bytes can never be made writable.
    return ",".join(parts), np.frombuffer(weights.tobytes())


def _weight(text: str) -> float:
    if _WEIGHT.fullmatch(text):
        weight = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if weight <= 1:
            return weight
    raise InputError("a weight is a number from 0 to 1, such as 0.5, or a percentage, such as 50%")


def _holdings(text: str) -> NDArray[np.bool_]:
    """Which of HOLDINGS a part names."""
    named = np.zeros(len(HOLDINGS), bool)
    if text.upper() in _EVERYTHING:
        return ~named
    if _COMBO.fullmatch(text):
        named[HOLDING_INDEX[parse_hole(text)]] = True
        return named
    for high, low, suffix in _hands(text.upper()):
        named |= (high == _HIGH_RANKS) & (low == _LOW_RANKS) & _BY_SUFFIX[suffix]
    return named


def _hands(text: str) -> Iterable[_Hand]:
    ends = re.split(_DASHES, text)
    if len(ends) == 2:
        return _span(_hand(ends[0]), _hand(ends[1]))
    if not text.endswith("+"):
        return [_hand(text)]
    first = _hand(text[:-1])
    gap = first.high - first.low
    if gap <= 1:  # pairs and connectors have no better kicker, so both cards climb
        return _span(first, _Hand(_ACE, _ACE - gap, first.suffix))
    return _span(first, first._replace(low=first.high - 1))


def _span(one: _Hand, other: _Hand) -> Iterable[_Hand]:
    bottom, top = sorted((one, other))
    if bottom.suffix != top.suffix:
        raise InputError("both ends must be suited (s), both offsuit (o), or both neither")
    lows = range(bottom.low, top.low + 1)
    gap = top.high - top.low
    if bottom.high - bottom.low == gap:
        return [_Hand(low + gap, low, top.suffix) for low in lows]
    if bottom.high == top.high and gap > 0:
        return [top._replace(low=low) for low in lows]
    raise InputError("the ends must share their top card, as in AJs-A2s, or gap, as in T9s-65s")


def _hand(text: str) -> _Hand:
    match = _STARTING_HAND.fullmatch(text)
    if not match:
        raise InputError("write hands such as QQ, AK, AKs, AKo, AhKh, 22+, A2s+, T9s-65s or any")
    low, high = sorted((RANKS.index(match[1]), RANKS.index(match[2])))
    if high == low and match[3]:
        raise InputError("a pair takes no s or o")
    return _Hand(high, low, match[3])
