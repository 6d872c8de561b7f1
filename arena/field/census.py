"""All that `arena field` needs from a log: each player's counts, and how some of them grew."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.reader import Log
from arena.results.findings import UnsuitableDataError
from arena.stats import counting
from arena.stats.catalogue import STATISTICS
from arena.util.arrays import Floats
from arena_envs.jit.kernels import kernel

NAMES = list(STATISTICS)
BLOCK_HANDS = 10
BLOCKS = 40
LONG_RUN = 130  # hands: 30 to read a player from, and 100 to check the read against
MOST_FOLLOWED = 1000
MOST_PLAYERS = 100_000


@dataclass(frozen=True)
class Census:
    """The last axis of each array of counts is NAMES."""

    ids: NDArray[np.int64]  # in the log, most hands first
    hands: NDArray[np.int64]
    done: Floats
    opportunities: Floats
    followed: NDArray[np.int64]  # rows of players with a long run
    early_done: Floats  # [followed, b]: the counts of their first b blocks of hands
    early_opportunities: Floats
    unnamed_done: Floats  # all anonymous seats together
    unnamed_opportunities: Floats
    unnamed_hands: int
    seats: float  # at the table, for the average seat


def take_census(log: Log, rng: np.random.Generator) -> Census:
    hands, company = np.zeros(len(log.players) + 1, np.int64), 0
    for batch in log.batches(["seat_player"], "Counting players"):
        hands += np.bincount(batch["seat_player"] + 1, minlength=len(hands))
        company += int(batch.seats @ batch.seats)
    unnamed, hands = int(hands[0]), hands[1:]
    ids = np.argsort(-hands, kind="stable")[: np.count_nonzero(hands)]
    if len(ids) == 0:
        raise UnsuitableDataError("there is no named player in these hands", log.folder)
    if len(ids) > MOST_PLAYERS:
        raise UnsuitableDataError(
            f"{len(ids):,} players are more than the limit of {MOST_PLAYERS:,}; "
            "choose fewer with --from, --to or --stakes",
            log.folder,
        )
    hands = hands[ids]
    followed = np.sort(rng.permutation(np.count_nonzero(hands >= LONG_RUN))[:MOST_FOLLOWED])

    rows, first_block = np.full((2, len(log.players)), -1)
    rows[ids] = np.arange(len(ids))
    first_block[ids[followed]] = len(ids) + np.arange(len(followed)) * (BLOCKS + 1) + 1
    last_row = len(ids) + len(followed) * (BLOCKS + 1)
    counts = counting.OpportunityCounts(list(STATISTICS.values()), last_row + 1)
    seen = np.zeros(len(log.players), np.int64)
    for batch in log.batches(counting.COLUMNS, "Counting statistics"):
        counts.add(batch, _rows_of(batch["seat_player"], rows, first_block, seen, last_row))

    def split(counts: Floats) -> tuple[Floats, Floats]:
        totals = counts[: len(ids)]
        early = counts[len(ids) : -1].reshape(len(followed), BLOCKS + 1, len(NAMES))
        np.cumsum(early, axis=1, out=early)
        totals[followed] += early[:, -1]
        return totals, early

    done, early_done = split(counts.done)
    opportunities, early_opportunities = split(counts.opportunities)
    return Census(
        ids=ids,
        hands=hands,
        done=done,
        opportunities=opportunities,
        followed=followed,
        early_done=early_done,
        early_opportunities=early_opportunities,
        unnamed_done=counts.done[-1],
        unnamed_opportunities=counts.opportunities[-1],
        unnamed_hands=unnamed,
        seats=company / (hands.sum() + unnamed),
    )


@kernel
def _rows_of(
    players: NDArray[Any],
    rows: NDArray[Any],
    first_block: NDArray[Any],
    seen: NDArray[Any],
    unnamed_row: int,
) -> NDArray[np.int64]:
    """Where to count each seat: in a block while a followed player has one left, else in total."""
    found = np.empty(len(players), np.int64)
    for i, player in enumerate(players):
        if player < 0:
            found[i] = unnamed_row
            continue
        block = seen[player] // BLOCK_HANDS
        seen[player] += 1
        early = first_block[player] >= 0 and block < BLOCKS
        found[i] = first_block[player] + block if early else rows[player]
    return found
