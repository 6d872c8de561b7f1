"""Counting statistics over a log, a batch at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.walk import HISTORY_COLUMNS, Histories, histories_of, load_history
from arena.stats.catalogue import Statistic
from arena.stats.moments import HAND, Hand, begin_hand, read_decision, read_outcome, read_post
from arena.stats.samples import RUNNING_SUMS, add_hand, closed
from arena_envs.engine.codes import ANTE, MAX_ACTIONS, MAX_SEATS
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import Replay, new_replay, next_entry, play_entry, reach_entry
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import new_record

COLUMNS = ("seat_player", "seat_net", *HISTORY_COLUMNS)


class _Rules(NamedTuple):
    """The declarations, as one array for each part so that the loop over them vectorises."""

    looks_at: NDArray[np.int64]
    when: NDArray[np.int64]
    does: NDArray[np.int64]
    most: NDArray[np.int64]  # in one hand


class _BySample(NamedTuple):
    """All are empty where no intervals are wanted."""

    samples: NDArray[np.int64]  # by hand
    learning: NDArray[np.bool_]
    running: NDArray[Any]  # RUNNING_SUMS of opportunities, by row and statistic


class OpportunityCounts:
    """`opportunities[row, i]` for statistic `i`, of which `done[row, i]` were taken.

    `by_sample` also keeps their `sums`, and needs the columns `sample` and `learning`.
    """

    def __init__(self, statistics: Sequence[Statistic], rows: int, by_sample: bool = False) -> None:
        self._running = np.zeros((rows if by_sample else 0, len(statistics)), RUNNING_SUMS)
        self.names = [statistic.name for statistic in statistics]
        self.done, self.opportunities = np.zeros((2, rows, len(statistics)))
        parts = [
            (s.when | s.unless, s.when, s.does, MAX_ACTIONS if s.every_action else 1)
            for s in statistics
        ]
        self._rules = _Rules(*np.array(parts, np.int64).reshape(-1, 4).T.copy())

    def add(self, batch: Batch, rows: NDArray[Any]) -> None:
        """Count each seat of a batch with COLUMNS in its row, or not at all if that is negative."""
        by_sample = _BySample(np.zeros(0, np.int64), np.zeros(0, bool), self._running)
        if len(self._running):
            by_sample = _BySample(batch["sample"], batch["learning"], self._running)
        _count(
            new_replay(),
            histories_of(batch),
            rows.astype(np.int64),
            batch["seat_net"],
            self._rules,
            new_record(HAND),
            np.zeros((2 * MAX_SEATS, len(self.names)), np.int64),
            self.done,
            self.opportunities,
            by_sample,
        )

    def sums(self, statistic: int) -> NDArray[Any]:
        """Each row's SUMS, in which `hands` are opportunities and `won` those taken."""
        return closed(self._running[:, statistic])


@inline_kernel
def _match(rules: _Rules, tags: int, in_hand: NDArray[np.int64], seat: int) -> None:
    looks_at, when, does = rules.looks_at, rules.when, rules.does
    for i in range(len(when)):
        is_opportunity = (tags & looks_at[i]) == when[i]
        in_hand[seat, i] += is_opportunity
        in_hand[MAX_SEATS + seat, i] += is_opportunity & ((tags & does[i]) != 0)


@inline_kernel
def _add_to_sample(
    by_sample: _BySample,
    index: int,
    row: int,
    most: NDArray[np.int64],
    in_hand: NDArray[np.int64],
    seat: int,
) -> None:
    sample, in_session = by_sample.samples[index], by_sample.learning[index]
    for i in range(len(most)):
        for opportunity in range(min(in_hand[seat, i], most[i])):
            taken = 1.0 if opportunity < in_hand[MAX_SEATS + seat, i] else 0.0
            add_hand(by_sample.running[row, i], sample, in_session, taken)


@kernel
def _count(
    replay: Replay,
    histories: Histories,
    rows: NDArray[np.int64],
    nets: NDArray[np.int64],
    rules: _Rules,
    hand: Hand,
    in_hand: NDArray[np.int64],
    done: NDArray[np.float64],
    opportunities: NDArray[np.float64],
    by_sample: _BySample,
) -> None:
    table, most = replay.table, rules.most
    for index in range(len(histories.big_blind)):
        first = histories.seat_offsets[index]
        load_history(replay, histories, index)
        begin_hand(hand, replay)
        while reach_entry(replay):
            entry = next_entry(replay)
            if entry.kind >= ANTE:
                read_post(hand, entry)
            else:
                tags = read_decision(hand, table, entry)
                if rows[first + table.to_act] >= 0:
                    _match(rules, tags, in_hand, table.to_act)
            play_entry(replay)
        return_uncalled(table)
        for seat in range(table.seats):
            row = rows[first + seat]
            if row >= 0:
                _match(rules, read_outcome(hand, table, seat, nets[first + seat]), in_hand, seat)
                if len(by_sample.running):
                    _add_to_sample(by_sample, index, row, most, in_hand, seat)
                for i in range(len(most)):
                    opportunities[row, i] += min(in_hand[seat, i], most[i])
                    done[row, i] += min(in_hand[MAX_SEATS + seat, i], most[i])
                    in_hand[seat, i] = in_hand[MAX_SEATS + seat, i] = 0
