"""What bou's training takes from a log: its deals, and how each player acted in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.reader import Log
from arena_agents._parts.coarse import LEVELS, MOVES, RAISES, level_of, move_of
from arena_envs.cards.strength import strength_of
from arena_envs.engine.codes import ANTE, DEAD_BLIND, MAX_SEATS, PREFLOP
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
SPOTS = 5
UNSEEN = LEVELS  # the level at which moves made with unknown cards are counted

_SEAT_COLUMNS = ("seat_stack", "seat_card1", "seat_card2")
_ACTION_COLUMNS = ("action_seat", "action_street", "action_kind", "action_amount")
_HAND_COLUMNS = ("small_blind", "big_blind", "board")
_DEEPEST_STACK = 1000  # big blinds; some sites give no stacks, and they read as endless


@dataclass(frozen=True)
class Evidence:
    deals: NDArray[Any]
    moves: NDArray[np.float32]  # by player, spot, level of strength or UNSEEN, and move
    raises: NDArray[np.float64]  # by player, before and after the flop: Σ log(size / pot), count


@inline_kernel
def spot_of(street: int, to_call: int, top_bet: int, big_blind: int) -> int:
    """Free or facing a bet, before or after the flop. A raise before the flop is a fifth spot."""
    if street == PREFLOP and to_call and top_bet > big_blind:
        return 4
    return 2 * int(street != PREFLOP) + int(to_call > 0)


def read_evidence(logs: Sequence[Log], most_hands: int, rng: np.random.Generator) -> Evidence:
    """Up to about `most_hands` hands, drawn evenly from the logs and kept in order."""
    stored = sum(log.stored_hands for log in logs)
    share = most_hands / max(stored, 1)
    columns = ("seat_player", *_HAND_COLUMNS, *_SEAT_COLUMNS, *_ACTION_COLUMNS)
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
    moves = np.zeros((len(players), SPOTS, LEVELS + 1, len(MOVES)), np.float32)
    raises = np.zeros((len(players), 2, 2))
    deals = []
    for batch, seated in zip(batches, keys, strict=True):
        deals.append(_deals_of(batch, players.searchsorted(seated)))
        seats, streets, kinds, amounts = (batch[name] for name in _ACTION_COLUMNS)
        _count_moves(deals[-1], batch.action_offsets, seats, streets, kinds, amounts, moves, raises)
    return Evidence(np.concatenate(deals), moves, raises)


def _deals_of(batch: Batch, players: NDArray[Any]) -> NDArray[Any]:
    deals = np.zeros(len(batch), DEAL)
    deals["seats"], deals["big_blind"] = batch.seats, batch["big_blind"]
    deals["small_blind"] = np.minimum(batch["small_blind"], batch["big_blind"])
    hand = np.repeat(np.arange(len(batch)), batch.seats)
    seat = np.arange(len(hand)) - batch.seat_offsets[hand]
    deepest = _DEEPEST_STACK * batch["big_blind"][hand]
    deals["stacks"][hand, seat] = np.clip(batch["seat_stack"], 1, deepest)
    deals["players"][hand, seat] = players
    deals["cards"][:, :5] = batch["board"]
    deals["cards"][hand, 5 + 2 * seat] = batch["seat_card1"]
    deals["cards"][hand, 6 + 2 * seat] = batch["seat_card2"]
    acted_in = np.repeat(np.arange(len(batch)), np.diff(batch.action_offsets))
    antes = batch["action_kind"] == ANTE
    np.maximum.at(deals["ante"], acted_in[antes], batch["action_amount"][antes])
    return deals


@kernel
def _count_moves(
    deals: NDArray[Any],
    offsets: NDArray[np.int64],
    seats: NDArray[np.int8],
    streets: NDArray[np.int8],
    kinds: NDArray[np.int8],
    amounts: NDArray[np.int64],
    moves: NDArray[np.float32],
    raises: NDArray[np.float64],
) -> None:
    bets = np.zeros(MAX_SEATS, np.int64)
    for hand in range(len(deals)):
        deal, street, top_bet, pot = deals[hand], -1, 0, 0
        for i in range(offsets[hand], offsets[hand + 1]):
            if streets[i] != street:
                street, top_bet = streets[i], 0
                bets.fill(0)
            seat, amount = seats[i], amounts[i]
            player, to_call = deal.players[seat], top_bet - bets[seat]
            if kinds[i] < ANTE:
                first, second = deal.cards[5 + 2 * seat], deal.cards[6 + 2 * seat]
                board_size, level = (street + 2 if street else 0), UNSEEN
                if min(first, second) >= 0 and (street == 0 or deal.cards[board_size - 1] >= 0):
                    level = level_of(strength_of(first, second, deal.cards, board_size))
                move = move_of(kinds[i])
                moves[player, spot_of(street, to_call, top_bet, deal.big_blind), level, move] += 1
                if move == RAISES and amount > to_call and pot > 0:
                    sizes = raises[player, min(street, 1)]
                    sizes[0] += math.log((amount - to_call) / (pot + to_call))
                    sizes[1] += 1
            pot += amount
            if kinds[i] != ANTE and kinds[i] != DEAD_BLIND:
                bets[seat] += amount
                top_bet = max(top_bet, bets[seat])
