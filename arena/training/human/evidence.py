"""The decisions in some logs, grouped by the seat that made them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
from arena.log.schema import ANONYMOUS
from arena.log.walk import (
    DEAL_COLUMNS,
    HISTORY_COLUMNS,
    Deals,
    Histories,
    deals_of,
    histories_of,
    load_deal,
    load_history,
)
from arena_agents.human.network import ALL_IN, CALL_OPTION, FOLD_OPTION, RAISE_OPTION
from arena_agents.human.situation import (
    SITUATION_FEATURES,
    describe_situation,
    new_betting,
    read_betting,
)
from arena_agents.human.sizes import SIZE, band_of, read_size, spot_of
from arena_envs.cards.evaluator import CARD_MASKS, sum_cards, value_with
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import BET, FOLD
from arena_envs.engine.replay import (
    Replay,
    action_of,
    board_is_known,
    new_replay,
    next_entry,
    play_entry,
    reach_decision,
)
from arena_envs.engine.rivals import deepest_rival
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

MOST_DECISIONS = 16  # of one seat in one hand; any more are left out
NO_SIZE = -1
HIDDEN = -1

_OPEN_CARDS = 0.9  # where this share of all hole cards is known, the site shows them all

DECISION = np.dtype(
    [
        ("seat", "i4"),  # an index in the seats
        ("street", "i1"),
        ("can_fold", "?"),
        ("can_raise", "?"),
        ("move", "i1"),
        ("band", "i1"),  # of a raise's size, or ALL_IN, or NO_SIZE
        ("spot", "i1"),
        ("size", SIZE),
    ],
    align=True,
)

# One player in one hand.
SEAT = np.dtype(
    [
        ("first", "i8"),  # where its decisions begin
        ("decisions", "i8"),
        ("seen", "i8"),  # a mask of the cards known to be elsewhere
        ("player", "i4"),  # numbered on through the logs, or ANONYMOUS
        ("pool", "i2"),  # which log
        ("beaten_by", "i2"),  # the value of the hand to which it mucked at a showdown, or 0
        ("cards", "i1", (2,)),  # or HIDDEN
        ("board", "i1", (5,)),
    ],
    align=True,
)


class Evidence(NamedTuple):
    seats: NDArray[Any]  # only those with a decision
    decisions: NDArray[Any]
    situations: NDArray[np.float16]  # [decision, feature]


def fitted_hands(hands: int, hold_out: float) -> int:
    """How many of a log's hands, from the earliest, are not held out."""
    return round(hands * (1 - hold_out))


def read_evidence(logs: Sequence[Log], spans: Sequence[range]) -> Evidence:
    """Of each log, the hands in its span, counting in time order."""
    parts: list[Evidence] = []
    first_player = seats = decisions = 0
    for pool, (log, span) in enumerate(zip(logs, spans, strict=True)):
        for batch in _batches(log, span):
            part = _evidence_of(batch, log.heroes)
            part.seats["pool"] = pool
            part.seats["player"][part.seats["player"] != ANONYMOUS] += first_player
            part.seats["first"] += decisions
            part.decisions["seat"] += seats
            seats += len(part.seats)
            decisions += len(part.decisions)
            parts.append(part)
        first_player += len(log.players)
    return Evidence(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _batches(log: Log, span: range) -> Iterator[Batch]:
    start = 0
    for batch in log.batches([*HISTORY_COLUMNS, *DEAL_COLUMNS]):
        numbers = start + np.arange(len(batch))
        start += len(batch)
        if (wanted := (numbers >= span.start) & (numbers < span.stop)).any():
            yield batch.where(wanted)


def _evidence_of(batch: Batch, owners: list[int]) -> Evidence:
    known = (batch["seat_card1"] >= 0) & (batch["seat_card2"] >= 0)
    # Cards that would be known whatever the play. Those that someone chose to show are biased.
    is_open = np.isin(batch["seat_player"], owners) | (known.mean() >= _OPEN_CARDS)
    seats = np.zeros(len(known), SEAT)
    seats["player"] = batch["seat_player"]
    seats["board"] = np.repeat(batch["board"], batch.seats, axis=0)
    decisions = np.zeros(batch.action_offsets[-1], DECISION)
    situations = np.zeros((len(decisions), SITUATION_FEATURES), np.float32)
    histories, deals = histories_of(batch), deals_of(batch)
    count = _walk(new_replay(), histories, deals, is_open, seats, decisions, situations)
    order = np.argsort(decisions["seat"][:count], kind="stable")
    seats, decisions = seats[seats["decisions"] > 0], decisions[order]
    seats["first"] = seats["decisions"].cumsum() - seats["decisions"]
    decisions["seat"] = np.repeat(np.arange(len(seats)), seats["decisions"])
    return Evidence(seats, decisions, situations[order].astype(np.float16))


@kernel
def _walk(
    replay: Replay,
    histories: Histories,
    deals: Deals,
    is_open: NDArray[np.bool_],
    seats: NDArray[Any],
    decisions: NDArray[Any],
    situations: NDArray[np.float32],
) -> int:
    table, count = replay.table, 0
    for hand in range(len(histories.big_blind)):
        load_history(replay, histories, hand)
        load_deal(replay, deals, hand)
        first = histories.seat_offsets[hand]
        while reach_decision(replay):
            seat = seats[first + table.to_act]
            is_free_fold = next_entry(replay).kind == FOLD and not table.to_call
            if seat.decisions < MOST_DECISIONS and board_is_known(table) and not is_free_fold:
                _read_decision(replay, decisions[count], situations[count])
                decisions[count].seat = first + table.to_act
                seat.decisions += 1
                count += 1
            play_entry(replay)
        _read_cards(replay, is_open[first:], seats[first:])
    return count


@inline_kernel
def _read_decision(replay: Replay, decision: Record, situation: NDArray[np.float32]) -> None:
    table, entry, betting = replay.table, next_entry(replay), new_betting()
    read_betting(table, betting)
    describe_situation(table, betting, situation)
    decision.street = table.street
    decision.can_fold = table.to_call > 0
    decision.can_raise = table.can_raise or entry.kind >= BET
    decision.band = NO_SIZE
    if entry.kind < BET:
        decision.move = FOLD_OPTION if entry.kind == FOLD else CALL_OPTION
        return
    decision.move = RAISE_OPTION
    total, spot = action_of(table, entry), spot_of(table, betting)
    decision.spot = spot
    if total >= min(table.max_raise_to, deepest_rival(table, table.to_act)):
        decision.band = ALL_IN
    else:
        decision.band = band_of(table, spot, total)
        read_size(table, spot, total, decision.size)


@inline_kernel
def _read_cards(replay: Replay, is_open: NDArray[np.bool_], seats: NDArray[Any]) -> None:
    """What is known of each seat's cards once the hand is over."""
    table = replay.table
    board_key, board = sum_cards(replay.runout, (replay.runout >= 0).sum())
    is_showdown = count_bits(table.in_hand) > 1 and count_bits(board) == 5
    seen, best = board, 0
    for seat in range(table.seats):
        first, second = replay.pockets[seat].cards[0], replay.pockets[seat].cards[1]
        shows = is_showdown and is_in_hand(table, seat)
        if min(first, second) < 0 or not (shows or is_open[seat]):
            first = second = HIDDEN
        else:
            seen |= CARD_MASKS[first] | CARD_MASKS[second]
            if shows:
                best = max(best, value_with(board_key, board, first, second))
        seats[seat].cards[0], seats[seat].cards[1] = first, second
    for seat in range(table.seats):
        seats[seat].seen = seen
        seats[seat].beaten_by = best if is_in_hand(table, seat) else 0
