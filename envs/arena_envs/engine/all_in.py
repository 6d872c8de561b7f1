"""All-ins paid at their equity, with side pots and rake.

Each function reads a finished `Table`: the uncalled bet is returned, the rake is set, and
`shown` holds the cards of everyone in the hand. Split pots are divided exactly, with no odd chip.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.equity import best_among, pot_shares
from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, sum_cards, value_with
from arena_envs.engine.betting import board_size_on, is_in_hand
from arena_envs.engine.codes import PREFLOP, RIVER
from arena_envs.engine.pots import after_rake, cut_side_pot
from arena_envs.engine.state import Game, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import Stream, below


@inline_kernel
def last_betting_street(table: Table) -> int:
    return int(table.history[table.history_size - 1].street) if table.history_size else PREFLOP


@inline_kernel
def is_all_in(table: Table) -> bool:
    """Whether the hand went to a showdown with cards to come after the last action."""
    return bool(count_bits(table.in_hand) > 1 and last_betting_street(table) < RIVER)


@kernel
def _side_pots(table: Table) -> tuple[NDArray[np.int8], NDArray[np.int64], NDArray[np.int64]]:
    """The live hands; for each pot, a mask of those that contest it; and its chips after rake."""
    live = count_bits(table.in_hand)
    holes, seats = np.empty((live, 2), np.int8), np.empty(live, np.int64)
    hand = 0
    for seat in range(table.seats):
        if is_in_hand(table, seat):
            holes[hand, 0], holes[hand, 1] = table.shown[seat, 0], table.shown[seat, 1]
            seats[hand] = seat
            hand += 1
    masks, chips = np.zeros(live, np.int64), np.empty(live, np.int64)
    contenders, pots, paid = table.in_hand, 0, 0
    while contenders:
        for hand in range(live):
            masks[pots] |= ((contenders >> seats[hand]) & 1) << hand
        reach, contenders = cut_side_pot(table, table.committed, contenders, contenders)
        reach = after_rake(table, reach)
        chips[pots], paid = reach - paid, reach
        pots += 1
    return holes, masks[:pots], chips[:pots]


@kernel
def _pay(
    table: Table, shares: NDArray[np.float64], chips: NDArray[np.int64], nets: NDArray[Any]
) -> None:
    for seat in range(table.seats):
        nets[seat] = -table.committed[seat]
    hand = 0
    for seat in range(table.seats):
        if is_in_hand(table, seat):
            for pot in range(len(chips)):
                nets[seat] += shares[pot, hand] * chips[pot]
            hand += 1


@inline_kernel
def _board_when_all_in(table: Table) -> NDArray[np.int8]:
    board = np.empty(board_size_on(last_betting_street(table)), np.int8)
    for i in range(len(board)):
        board[i] = table.board[i]
    return board


@kernel
def all_in_nets(table: Table, dead: int, nets: NDArray[Any]) -> None:
    """Fill `nets` with each seat's expected chips won, over every board that could have come.

    `dead` is a union of CARD_MASKS that cannot come, such as the folded hands. What a seat paid
    into `table.dead_money` is not taken off.
    """
    holes, masks, chips = _side_pots(table)
    _pay(table, pot_shares(holes, _board_when_all_in(table), dead, masks), chips, nets)


@kernel
def sampled_all_in_nets(
    table: Table, dead: int, boards: int, stream: Stream, nets: NDArray[Any]
) -> None:
    """`all_in_nets` over random boards: unbiased, and far quicker before the flop."""
    holes, masks, chips = _side_pots(table)
    board = _board_when_all_in(table)
    board_key, board_mask = sum_cards(board, len(board))
    dead |= board_mask
    for hand in range(len(holes)):
        dead |= CARD_MASKS[holes[hand, 0]] | CARD_MASKS[holes[hand, 1]]
    shares, values = np.zeros((len(masks), len(holes))), np.empty(len(holes), np.int64)
    for _ in range(boards):
        key, mask, to_come = board_key, board_mask, 5 - len(board)
        while to_come:
            card = below(stream, 52)
            if not (dead | mask) & CARD_MASKS[card]:
                key, mask, to_come = key + CARD_KEYS[card], mask | CARD_MASKS[card], to_come - 1
        for hand in range(len(holes)):
            values[hand] = value_with(key, mask, holes[hand, 0], holes[hand, 1])
        for pot in range(len(masks)):
            best, winners = best_among(values, masks[pot])
            for hand in range(len(holes)):
                if (masks[pot] >> hand) & 1 and values[hand] == best:
                    shares[pot, hand] += 1 / (winners * boards)
    _pay(table, shares, chips, nets)


@kernel
def pay_at_equity(game: Game, boards: int, stream: Stream, nets: NDArray[np.float64]) -> None:
    """Fill `nets` for any finished hand. Before the flop, an all-in is run on `boards` boards."""
    table, dealt = game.table, 0
    for seat in range(table.seats):
        nets[seat] = table.net[seat]
        dealt |= sum_cards(game.pockets[seat].cards, 2)[1]
    if is_all_in(table) and last_betting_street(table) == PREFLOP:
        sampled_all_in_nets(table, dealt, boards, stream, nets)
    elif is_all_in(table):
        all_in_nets(table, dealt, nets)
