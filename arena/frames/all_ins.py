"""What a logged all-in was worth before the last cards came."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena_envs.engine.all_in import all_in_nets, is_all_in, sampled_all_in_nets
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import MAX_SEATS, PREFLOP
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import Replay, board_is_known
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record
from arena_envs.jit.streams import STREAM

# Counting every board before the flop is slow, so past this many all-ins boards are sampled.
EXACT_ALL_INS = 3000
SAMPLED_BOARDS = 100

# One of these, zeroed, lasts a pass over a log.
VALUER = np.dtype([("counted", "i8"), ("stream", STREAM), ("nets", "f8", (MAX_SEATS,))], align=True)


class Payments(NamedTuple):
    rake: NDArray[np.int64]
    fees: NDArray[np.int64]
    promotion: NDArray[np.int64]
    seat_net: NDArray[np.int64]
    seat_cash_out: NDArray[np.int64]


def payments_of(batch: Batch) -> Payments:
    return Payments(*(batch[name] for name in Payments._fields))


@inline_kernel
def rides_on_the_board(table: Table, seat: int, cash_out: int) -> bool:
    """Whether the seat is in an all-in, once the betting is over."""
    # A cash-out was agreed before the cards came, and its fee is a real cost.
    return is_in_hand(table, seat) and is_all_in(table) and cash_out == 0


@kernel
def value_all_in(valuer: Record, replay: Replay, payments: Payments, hand: int) -> bool:
    """Put each seat's expected net in `valuer.nets`. False if a hand was not shown."""
    table = replay.table
    table.rake = payments.rake[hand] + payments.fees[hand] - payments.promotion[hand]
    return_uncalled(table)
    known = board_is_known(table)
    for seat in range(table.seats):
        if is_in_hand(table, seat):
            cards = replay.pockets[seat].cards
            table.shown[seat, 0], table.shown[seat, 1] = cards[0], cards[1]
            known &= min(cards[0], cards[1]) >= 0
    if not known:
        return False
    if table.street == PREFLOP and valuer.counted == EXACT_ALL_INS:
        sampled_all_in_nets(table, 0, SAMPLED_BOARDS, valuer.stream, valuer.nets)
    else:
        valuer.counted += table.street == PREFLOP
        all_in_nets(table, 0, valuer.nets)
    for seat in range(table.seats):
        dead_blind = table.starting_stacks[seat] - table.stacks[seat] - table.committed[seat]
        valuer.nets[seat] -= dead_blind
    return True
