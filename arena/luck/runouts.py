"""The cards still to come, as a sample drawn with every hole card known.

A sampled board goes as far as the next street, and has a few runouts from there to the river.
Each is a fair draw, so an average over them is unbiased however few there are. The boards walk
through one shuffled stub, so enough of them hold every turn or river card exactly once.
"""

from typing import Any, TypeAlias

import numpy as np

from arena_agents._parts.coarse import level_of
from arena_envs.agent.pocket import strength
from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, sum_cards, value_of
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on, is_in_hand
from arena_envs.engine.codes import MAX_SEATS, PREFLOP, RIVER, TURN
from arena_envs.engine.state import Game
from arena_envs.jit.bits import lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import STREAM, below, open_stream

Runouts: TypeAlias = Any

_MOST_BOARDS = 128
_MOST_PER_BOARD = 6
_MOST_RUNOUTS = _MOST_BOARDS * _MOST_PER_BOARD

RUNOUTS = np.dtype(
    [
        ("street", "i8"),
        ("seats", "i8"),
        ("in_hand", "i8"),
        ("board_count", "i8"),
        ("per_board", "i8"),  # the runouts of each board
        ("has_next_levels", "?"),  # many hands end before they are needed
        ("contenders", "i8"),  # the set of seats that the equities are for
        ("stream", STREAM),
        ("stub", "i1", (52,)),
        # By seat, on this street.
        ("holes", "i1", (MAX_SEATS, 2)),
        ("keys", "i8", (MAX_SEATS,)),
        ("masks", "i8", (MAX_SEATS,)),
        ("levels", "i1", (MAX_SEATS,)),
        ("equities", "f8", (MAX_SEATS,)),
        # By sampled board.
        ("boards", "i1", (_MOST_BOARDS, 5)),
        ("board_of_rank", "i8", (13,)),
        ("next_levels", "i1", (_MOST_BOARDS, MAX_SEATS)),
        ("next_equities", "f8", (_MOST_BOARDS, MAX_SEATS)),
        # By runout.
        ("hand_values", "i2", (MAX_SEATS, _MOST_RUNOUTS)),
        ("best", "i2", (_MOST_RUNOUTS,)),
        ("winners", "i2", (_MOST_RUNOUTS,)),
    ],
    align=True,
)

# Entry n is one winner's share of a pot that n split.
_SPLITS = np.array([0.0] + [1 / winners for winners in range(1, MAX_SEATS + 1)])


@inline_kernel
def _gather_stub(runouts: Runouts, game: Game) -> int:
    """Note each seat's cards so far, and put the others in the stub. Returns their number."""
    table = game.table
    key, mask = sum_cards(table.board, table.board_size)
    dealt = mask
    for seat in range(table.seats):
        first, second = game.pockets[seat].cards[0], game.pockets[seat].cards[1]
        runouts.holes[seat, 0], runouts.holes[seat, 1] = first, second
        runouts.keys[seat] = key + CARD_KEYS[first] + CARD_KEYS[second]
        runouts.masks[seat] = mask | CARD_MASKS[first] | CARD_MASKS[second]
        dealt |= runouts.masks[seat]
        if is_in_hand(table, seat):
            runouts.levels[seat] = level_of(strength(table, game.pockets[seat]))
    size = 0
    for card in range(52):
        runouts.stub[size] = card
        size += (dealt & CARD_MASKS[card]) == 0
    return size


@inline_kernel
def _value_hands(runouts: Runouts, runout: int, key: int, mask: int) -> None:
    """Fill `hand_values` for one runout, given the sums of the cards that it adds."""
    seats = runouts.in_hand
    while seats:
        seat = lowest_bit(seats)
        value = value_of(runouts.keys[seat] + key, runouts.masks[seat] | mask)
        runouts.hand_values[seat, runout] = value
        seats &= seats - 1


@kernel
def sample_runouts(runouts: Runouts, game: Game, boards: int, key: int) -> None:
    """Draw about this many boards for the street after the one that `game` is on."""
    table, stub = game.table, runouts.stub
    street = table.street
    size = _gather_stub(runouts, game)
    next_cards = board_size_on(min(street + 1, RIVER)) - table.board_size
    later_cards = 5 - table.board_size - next_cards
    per_shuffle = size // next_cards if next_cards else 1
    runouts.street = street
    runouts.seats = table.seats
    runouts.in_hand = table.in_hand
    runouts.board_count = min(boards, _MOST_BOARDS if street == PREFLOP else per_shuffle)
    runouts.per_board = _MOST_PER_BOARD if street < TURN else 1
    runouts.has_next_levels = False
    runouts.contenders = 0
    cards_needed = runouts.board_count * next_cards + runouts.per_board * later_cards
    open_stream(runouts.stream, key, street)
    for board in range(runouts.board_count):
        at = board % per_shuffle * next_cards
        if at == 0 and next_cards:
            for i in range(min(size - 1, cards_needed)):
                other = i + below(runouts.stream, size - i)
                stub[i], stub[other] = stub[other], stub[i]
        board_key = board_mask = 0
        for i in range(table.board_size):
            runouts.boards[board, i] = table.board[i]
        for i in range(next_cards):
            card = stub[at]
            runouts.boards[board, table.board_size + i] = card
            board_key += CARD_KEYS[card]
            board_mask |= CARD_MASKS[card]
            at += 1
        for runout in range(runouts.per_board):
            runout_key, runout_mask = board_key, board_mask
            for _ in range(later_cards):
                card = stub[at if at < size else at - size]
                runout_key += CARD_KEYS[card]
                runout_mask |= CARD_MASKS[card]
                at += 1
            _value_hands(runouts, board * runouts.per_board + runout, runout_key, runout_mask)


@kernel
def find_next_levels(runouts: Runouts) -> None:
    """Fill `next_levels`: each live hand's level of strength on each sampled board."""
    if runouts.has_next_levels:
        return
    runouts.has_next_levels = True
    size = board_size_on(runouts.street + 1)
    boards = runouts.boards
    suit_counts = sum_cards(boards[0], size - 1)[0] >> 32  # four bits each
    for rank in range(13):
        runouts.board_of_rank[rank] = -1
    for board in range(runouts.board_count):
        # Turn or river cards of one rank are alike unless they make a flush possible.
        card = boards[board, size - 1]
        rank, suit = card >> 2, card & 3
        alike = board
        if runouts.street > PREFLOP and (suit_counts >> 4 * suit) & 7 < 2:
            if runouts.board_of_rank[rank] < 0:
                runouts.board_of_rank[rank] = board
            alike = runouts.board_of_rank[rank]
        for seat in range(runouts.seats):
            if alike != board:
                runouts.next_levels[board, seat] = runouts.next_levels[alike, seat]
            elif (runouts.in_hand >> seat) & 1:
                first, second = runouts.holes[seat, 0], runouts.holes[seat, 1]
                next_strength = strength_of(first, second, boards[board], size)
                runouts.next_levels[board, seat] = level_of(next_strength)


@kernel
def find_equities(runouts: Runouts, contenders: int) -> None:
    """Fill `equities` and `next_equities` for a pot that this set of seats contests."""
    if runouts.contenders == contenders:
        return
    runouts.contenders = contenders
    count = runouts.board_count * runouts.per_board
    values, best, winners = runouts.hand_values, runouts.best, runouts.winners
    for runout in range(count):
        best[runout] = winners[runout] = 0
    for seat in range(runouts.seats):
        if (contenders >> seat) & 1:
            for runout in range(count):
                value, top = values[seat, runout], best[runout]
                winners[runout] = 1 if value > top else winners[runout] + (value == top)
                best[runout] = max(value, top)
    for seat in range(runouts.seats):
        if (contenders >> seat) & 1:
            total = 0.0
            for board in range(runouts.board_count):
                won = 0.0
                for runout in range(board * runouts.per_board, (board + 1) * runouts.per_board):
                    won += _SPLITS[winners[runout] * (values[seat, runout] == best[runout])]
                runouts.next_equities[board, seat] = won / runouts.per_board
                total += won
            runouts.equities[seat] = total / count
