"""Builds the table that ships in this folder: `python -m arena.winrate.generate`."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.winrate.flops import ON_FLOP, flop_class, worth
from arena_envs.cards.equity import sampled_equity
from arena_envs.cards.holdings import HOLDINGS, starting_hand
from arena_envs.cards.strength import strength_of
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import new_record
from arena_envs.jit.streams import STREAM

FLOPS = 19_600
DEALS = 400_000  # for each equity, which leaves a standard error below 0.001


@kernel
def _every_flop(first: int, second: int, counts: NDArray[Any], means: NDArray[Any]) -> None:
    board = np.empty(3, np.int8)
    for low in range(52):
        for middle in range(low + 1, 52):
            for high in range(middle + 1, 52):
                if first in (low, middle, high) or second in (low, middle, high):
                    continue
                board[0], board[1], board[2] = low, middle, high
                counts[flop_class(first, second, board)] += 1
                ahead, far_ahead = worth(strength_of(first, second, board, 3))
                means[0] += ahead / FLOPS
                means[1] += far_ahead / FLOPS


def table_row(hand: int) -> dict[str, NDArray[Any]]:
    """One starting hand's flops by class, their mean `worth`, and its equity against 1 to 5."""
    holding = next(pair for pair in HOLDINGS if starting_hand(*pair) == hand)
    counts, means = np.zeros(ON_FLOP, np.int32), np.zeros(2)
    _every_flop(int(holding[0]), int(holding[1]), counts, means)
    stream, board = new_record(STREAM), np.empty(0, np.int8)
    stream["state"] = hand
    equities = [
        sampled_equity(holding[None].copy(), board, opponents, DEALS, stream)[0, 0]
        for opponents in range(1, 6)
    ]
    return {"flop_counts": counts, "flop_worth": means, "equities": np.array(equities)}


if __name__ == "__main__":
    rows = [table_row(hand) for hand in range(169)]
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    path = Path(__file__).with_name("starting_hands.npz")
    np.savez_compressed(path, allow_pickle=False, **columns)
