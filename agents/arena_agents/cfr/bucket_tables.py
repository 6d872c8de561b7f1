"""Building the flop's and the turn's bucket of every holding on every board, up to suits."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.cfr.features import (
    FEATURES,
    assign_buckets,
    first_alike,
    flop_features,
    new_river_strengths,
    turn_features,
)
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.isomorphism import board_classes
from arena_envs.cores import usable_cores

_MOST_THREADS = 4  # each keeps 90 MB of river strengths

# describe(board, firsts, features) fills the features of a board's holdings.
Describe = Callable[[NDArray[np.int8], NDArray[np.int64], NDArray[np.int64]], None]


def features_on(board: NDArray[np.int8], describe: Describe) -> tuple[NDArray[Any], NDArray[Any]]:
    """`first_alike`, and the features."""
    firsts = np.empty(len(HOLDINGS), np.int64)
    features = np.empty((len(HOLDINGS), FEATURES), np.int64)
    first_alike(board, firsts)
    describe(board, firsts, features)
    return firsts, features


def street_table(
    size: int, describe: Describe, centres: NDArray[np.float32]
) -> tuple[NDArray[np.int32], NDArray[np.uint16]]:
    """The places of the boards of this size, and the buckets by class of board and holding."""
    classes = board_classes(size)
    buckets = np.empty((len(classes.boards), len(HOLDINGS)), np.uint16)

    def fill(rows: range) -> None:
        for row in rows:
            assign_buckets(*features_on(classes.boards[row], describe), centres, buckets[row])

    cores = min(usable_cores(), _MOST_THREADS)
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(fill, [range(first, len(buckets), cores) for first in range(cores)]))
    return classes.places, buckets


def describing_turns() -> Describe:
    own = threading.local()

    def describe(board: NDArray[np.int8], firsts: NDArray[Any], features: NDArray[Any]) -> None:
        if not hasattr(own, "rivers"):
            own.rivers = new_river_strengths()
        turn_features(board, firsts, own.rivers, features)

    return describe


def describing_flops(
    turn_places: NDArray[np.int32], turn_buckets: NDArray[Any], turn_centres: NDArray[np.float32]
) -> Describe:
    def describe(board: NDArray[np.int8], firsts: NDArray[Any], features: NDArray[Any]) -> None:
        flop_features(board, firsts, turn_places, turn_buckets, turn_centres, features)

    return describe


def build_tables(
    flop_centres: NDArray[np.float32], turn_centres: NDArray[np.float32]
) -> dict[str, NDArray[Any]]:
    turn_places, turn_buckets = street_table(4, describing_turns(), turn_centres)
    describe = describing_flops(turn_places, turn_buckets, turn_centres)
    flop_places, flop_buckets = street_table(3, describe, flop_centres)
    return {
        "flop_places": flop_places,
        "flop_buckets": flop_buckets,
        "turn_places": turn_places,
        "turn_buckets": turn_buckets,
    }
