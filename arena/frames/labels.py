"""A batch's numbers as the text of a table's columns. What is unknown is null."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS, starting_hand
from arena_envs.cards.notation import CARD_NAMES, STARTING_HANDS, format_cards

HOLDING_NAMES = [format_cards((high, low)) for low, high in HOLDINGS.tolist()]
_CARD_BYTES = np.array([*CARD_NAMES, ""], "S2")  # the last serves an index of -1


def labelled(codes: NDArray[Any], labels: Sequence[str]) -> pa.DictionaryArray:
    """A negative code is null."""
    indices = pa.array(codes.astype(np.int32), mask=codes < 0)
    return pa.DictionaryArray.from_arrays(indices, pa.array(labels, pa.string()), safe=False)


def holdings_of(batch: Batch) -> NDArray[Any]:
    """Each seat's index in HOLDING_NAMES, or -1 unless both cards are known."""
    first, second = batch["seat_card1"], batch["seat_card2"]
    return np.where(np.minimum(first, second) >= 0, HOLDING_INDEX[first, second], -1)


def starting_hands(holdings: NDArray[Any]) -> pa.DictionaryArray:
    return labelled(np.where(holdings < 0, -1, _starting_hand_of_each()[holdings]), STARTING_HANDS)


@cache
def _starting_hand_of_each() -> NDArray[np.int64]:
    return np.array([starting_hand(*cards) for cards in HOLDINGS.tolist()])


def boards(cards: NDArray[np.int8]) -> pa.Array:
    """Rows of five cards that are padded with -1, as `Ks9h5d`."""
    return pa.array(_CARD_BYTES[cards].view("S10").ravel()).cast(pa.string())


def months(batch: Batch) -> pa.DictionaryArray:
    times = batch["time"].astype("M8[ms]").astype("M8[M]")
    return pa.array(times.astype(str), pa.string(), mask=np.isnat(times)).dictionary_encode()


def stakes(batch: Batch) -> pa.DictionaryArray:
    """As `0.25/0.50` and `1/2`."""
    unit = 10.0 ** batch["decimals"]
    # A complex number holds both blinds, and sorts much faster than a row of two.
    pairs = batch["small_blind"] / unit + 1j * (batch["big_blind"] / unit)
    distinct, codes = np.unique(pairs, return_inverse=True)
    return labelled(codes, [f"{_blind(pair.real)}/{_blind(pair.imag)}" for pair in distinct])


def _blind(amount: float) -> str:
    if amount.is_integer():
        return f"{amount:.0f}"
    return np.format_float_positional(amount, min_digits=2)
