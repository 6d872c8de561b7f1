"""Counting statistics over a log, a batch at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.stats.catalogue import Statistic
from arena.stats.moments import HAND, SEAT, begin_hand, read_decision, read_outcome, read_post
from arena_envs.engine.codes import ANTE, MAX_ACTIONS, MAX_SEATS
from arena_envs.jit.kernels import inline_kernel, kernel

COLUMNS = (
    *("big_blind", "seat_player", "seat_stack", "seat_net"),
    *("action_seat", "action_street", "action_kind", "action_amount"),
)


class _Rules(NamedTuple):
    """The declarations, as one array for each part so that the loop over them vectorises."""

    looks_at: NDArray[np.int64]
    when: NDArray[np.int64]
    does: NDArray[np.int64]
    most: NDArray[np.int64]  # in one hand


class Tally:
    """`chances[row, i]` opportunities for statistic `i`, and `done[row, i]` of them taken."""

    def __init__(self, statistics: Sequence[Statistic], rows: int) -> None:
        self.names = [statistic.name for statistic in statistics]
        self.done, self.chances = np.zeros((2, rows, len(statistics)))
        parts = [
            (s.when | s.unless, s.when, s.does, MAX_ACTIONS if s.every_action else 1)
            for s in statistics
        ]
        self._rules = _Rules(*np.array(parts, np.int64).reshape(-1, 4).T.copy())

    def add(self, batch: Batch, rows: NDArray[Any]) -> None:
        """Count each seat of a batch with COLUMNS in its row, or not at all if that is negative."""
        _count(
            batch.seat_offsets,
            batch.action_offsets,
            batch["big_blind"],
            (rows.astype(np.int64), batch["seat_stack"], batch["seat_net"]),
            tuple(batch[f"action_{part}"] for part in ("seat", "street", "kind", "amount")),
            self._rules,
            (np.zeros(1, HAND), np.zeros(MAX_SEATS, SEAT)),
            np.zeros((2 * MAX_SEATS, len(self.names)), np.int64),
            self.done,
            self.chances,
        )


@inline_kernel
def _match(rules: _Rules, tags: int, in_hand: NDArray[np.int64], seat: int) -> None:
    looks_at, when, does = rules.looks_at, rules.when, rules.does
    for i in range(len(when)):
        chance = (tags & looks_at[i]) == when[i]
        in_hand[seat, i] += chance
        in_hand[MAX_SEATS + seat, i] += chance & ((tags & does[i]) != 0)


@kernel
def _count(
    seat_offsets: NDArray[Any],
    action_offsets: NDArray[Any],
    big_blinds: NDArray[Any],
    seat_columns: tuple[NDArray[Any], ...],
    action_columns: tuple[NDArray[Any], ...],
    rules: _Rules,
    state: tuple[NDArray[Any], NDArray[Any]],
    in_hand: NDArray[np.int64],
    done: NDArray[np.float64],
    chances: NDArray[np.float64],
) -> None:
    rows, stacks, nets = seat_columns
    actors, streets, kinds, amounts = action_columns
    hand, seats, most = state[0][0], state[1], rules.most
    for number in range(len(big_blinds)):
        first = seat_offsets[number]
        hand.seats, hand.big_blind = seat_offsets[number + 1] - first, big_blinds[number]
        for seat in range(hand.seats):
            seats[seat].stack, seats[seat].net = stacks[first + seat], nets[first + seat]
        begin_hand(hand, seats)
        for i in range(action_offsets[number], action_offsets[number + 1]):
            actor, street, kind = int(actors[i]), int(streets[i]), int(kinds[i])
            if kind >= ANTE:
                read_post(hand, seats, actor, kind, amounts[i])
            else:
                tags = read_decision(hand, seats, actor, street, kind, amounts[i])
                if rows[first + actor] >= 0:
                    _match(rules, tags, in_hand, actor)
        for seat in range(hand.seats):
            row = rows[first + seat]
            if row >= 0:
                _match(rules, read_outcome(hand, seats, seat), in_hand, seat)
                for i in range(len(most)):
                    chances[row, i] += min(in_hand[seat, i], most[i])
                    done[row, i] += min(in_hand[MAX_SEATS + seat, i], most[i])
                    in_hand[seat, i] = in_hand[MAX_SEATS + seat, i] = 0
