"""The bets and showdowns of a batch, as anyone at the table saw them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.walk import Deals, Histories, deals_of, histories_of, load_history
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import BET, RAISE
from arena_envs.engine.replay import (
    Replay,
    action_of,
    new_replay,
    next_entry,
    play_entry,
    reach_decision,
)
from arena_envs.engine.sizes import raise_fraction
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import kernel

_BET = np.dtype(
    [
        ("hand", "i8"),
        ("seat", "i8"),  # an index into the batch's `seat_*` columns
        ("street", "i8"),
        ("level", "i8"),  # how many bets and raises came before it on its street
        ("big_blinds", "f8"),  # the total
        ("multiple", "f8"),  # of the bet that it raises, or of the big blind
        ("pot_share", "f8"),
    ]
)


class Betting(NamedTuple):
    bets: pd.DataFrame  # a row for each bet and raise, with the fields of _BET
    showdowns: pd.DataFrame  # `hand` and `strength` for each seat in one; NaN if it was mucked


def betting_of(batch: Batch) -> Betting:
    """The batch needs HISTORY_COLUMNS and DEAL_COLUMNS."""
    bets = np.zeros(np.isin(batch["action_kind"], (BET, RAISE)).sum(), _BET)
    strengths = np.full(batch.seat_offsets[-1], -1.0)
    _walk(new_replay(), histories_of(batch), deals_of(batch), bets, strengths)
    seats = pd.DataFrame({"hand": batch.hand_of_seat})
    seats["strength"] = strengths
    return Betting(pd.DataFrame(bets), seats[strengths != -1])


@kernel
def _walk(
    replay: Replay,
    histories: Histories,
    deals: Deals,
    bets: NDArray[Any],
    strengths: NDArray[np.float64],
) -> None:
    table, count = replay.table, 0
    for hand in range(len(histories.big_blind)):
        load_history(replay, histories, hand)
        first = histories.seat_offsets[hand]
        street = level = 0
        while reach_decision(replay):
            entry = next_entry(replay)
            if entry.kind == BET or entry.kind == RAISE:
                if table.street != street:
                    street = table.street
                    level = 0
                bet, total = bets[count], action_of(table, entry)
                bet.hand = hand
                bet.seat = first + entry.seat
                bet.street = street
                bet.level = level
                bet.big_blinds = total / table.big_blind
                bet.multiple = total / max(table.top_bet, table.big_blind)
                bet.pot_share = raise_fraction(table, total) if table.pot else np.nan
                count += 1
                level += 1
            play_entry(replay)
        for seat in range(table.seats):
            if count_bits(table.in_hand) > 1 and is_in_hand(table, seat):
                one, other = deals.seat_card1[first + seat], deals.seat_card2[first + seat]
                board = deals.board[hand]
                is_known = min(one, other, board.min()) >= 0
                strengths[first + seat] = strength_of(one, other, board, 5) if is_known else np.nan
