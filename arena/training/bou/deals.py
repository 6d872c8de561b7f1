"""What bou's training takes from a log: its deals, and how each player acted in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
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
from arena_agents._parts.coarse import LEVELS, MOVES, RAISES, level_of, move_of
from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import ANTE, MAX_SEATS, PREFLOP
from arena_envs.engine.replay import (
    Replay,
    board_is_known,
    new_replay,
    next_entry,
    play_entry,
    reach_decision,
)
from arena_envs.engine.state import Pocket, Table
from arena_envs.errors import InputError
from arena_envs.jit.kernels import inline_kernel, kernel

DEAL = np.dtype(
    [
        ("seats", "i8"),
        ("small_blind", "i8"),
        ("big_blind", "i8"),
        ("ante", "i8"),
        ("stacks", "i8", (MAX_SEATS,)),
        ("players", "i4", (MAX_SEATS,)),
        ("cards", "i1", (5 + 2 * MAX_SEATS,)),  # the board, then each seat's; -1 where unknown
    ],
    align=True,
)
FACINGS = 5
UNSEEN = LEVELS  # the level at which moves made with unknown cards are counted

_DEEPEST_STACK = 1000  # big blinds; some sites give no stacks, and they read as endless


@dataclass(frozen=True)
class Evidence:
    deals: NDArray[Any]
    moves: NDArray[np.float32]  # by player, what is faced, level of strength or UNSEEN, and move
    raises: NDArray[np.float64]  # by player, before and after the flop: Σ log(size / pot), count


@inline_kernel
def facing_of(street: int, to_call: int, top_bet: int, big_blind: int) -> int:
    """Free or facing a bet, before or after the flop. A raise before the flop is a fifth case."""
    if street == PREFLOP and to_call and top_bet > big_blind:
        return 4
    return 2 * int(street != PREFLOP) + int(to_call > 0)


def read_evidence(logs: Sequence[Log], most_hands: int, rng: np.random.Generator) -> Evidence:
    """Up to about `most_hands` hands, drawn evenly from the logs and kept in order."""
    stored = sum(log.stored_hands for log in logs)
    share = most_hands / max(stored, 1)
    columns = ("small_blind", *HISTORY_COLUMNS, *DEAL_COLUMNS)
    batches, keys = [], []
    for number, log in enumerate(logs):
        for whole in log.batches(columns):
            playable = (whole.seats >= 2) & (whole["big_blind"] > 0)
            if len(batch := whole.where(playable & (rng.random(len(whole)) < share))):
                batches.append(batch)
                # Anonymous seats share the id -1, and so are fitted as one player.
                keys.append(batch["seat_player"].astype(np.int64) * len(logs) + number)
    if not batches:
        raise InputError(f"{logs[0].folder}: the log has no hands to train on")
    players = np.unique(np.concatenate(keys))
    moves = np.zeros((len(players), FACINGS, LEVELS + 1, len(MOVES)), np.float32)
    raises = np.zeros((len(players), 2, 2))
    deals = []
    for batch, seated in zip(batches, keys, strict=True):
        fitted_ids = players.searchsorted(seated).astype(np.int32)
        deals.append(_deal_records(batch, fitted_ids))
        dealt = deals_of(batch)._replace(seat_player=fitted_ids)
        _count_moves(new_replay(), histories_of(batch), dealt, moves, raises)
    return Evidence(np.concatenate(deals), moves, raises)


def _deal_records(batch: Batch, players: NDArray[Any]) -> NDArray[Any]:
    deals = np.zeros(len(batch), DEAL)
    deals["seats"], deals["big_blind"] = batch.seats, batch["big_blind"]
    deals["small_blind"] = np.minimum(batch["small_blind"], batch["big_blind"])
    hand = batch.hand_of_seat
    seat = np.arange(len(hand)) - batch.seat_offsets[hand]
    deepest = _DEEPEST_STACK * batch["big_blind"][hand]
    deals["stacks"][hand, seat] = np.clip(batch["seat_stack"], 1, deepest)
    deals["players"][hand, seat] = players
    deals["cards"][:, :5] = batch["board"]
    deals["cards"][hand, 5 + 2 * seat] = batch["seat_card1"]
    deals["cards"][hand, 6 + 2 * seat] = batch["seat_card2"]
    antes = batch["action_kind"] == ANTE
    np.maximum.at(deals["ante"], batch.hand_of_action[antes], batch["action_amount"][antes])
    return deals


@inline_kernel
def _level_seen(table: Table, pocket: Pocket) -> int:
    if board_is_known(table) and min(pocket.cards[0], pocket.cards[1]) >= 0:
        return level_of(strength(table, pocket))
    return UNSEEN


@kernel
def _count_moves(
    replay: Replay,
    histories: Histories,
    deals: Deals,
    moves: NDArray[np.float32],
    raises: NDArray[np.float64],
) -> None:
    table = replay.table
    for hand in range(len(deals.board)):
        load_history(replay, histories, hand)
        load_deal(replay, deals, hand)
        while reach_decision(replay):
            entry, to_call = next_entry(replay), table.to_call
            player, move = table.player_ids[entry.seat], move_of(entry.kind)
            facing = facing_of(table.street, to_call, table.top_bet, table.big_blind)
            moves[player, facing, _level_seen(table, replay.pockets[entry.seat]), move] += 1
            if move == RAISES and table.pot > 0:
                sizes = raises[player, min(table.street, 1)]
                sizes[0] += math.log((entry.amount - to_call) / (table.pot + to_call))
                sizes[1] += 1
            play_entry(replay)
