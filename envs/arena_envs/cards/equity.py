"""Equity: each hand's expected share of a pot once the board is dealt out."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.draws import count_of_rank
from arena_envs.cards.evaluator import (
    CARD_KEYS,
    CARD_MASKS,
    RANK_KEYS,
    sum_cards,
    value_of_flush,
    value_of_ranks,
    value_with,
)
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import Stream, below

# Every way to choose the ranks of up to five cards; those of k cards start at row _FIRST_DRAW[k].
_BY_SIZE = [list(itertools.combinations_with_replacement(range(13), size)) for size in range(6)]
_DRAWS = np.array([draw + (0,) * (5 - len(draw)) for each in _BY_SIZE for draw in each], np.uint8)
_FIRST_DRAW = np.cumsum([0] + [len(each) for each in _BY_SIZE])


@inline_kernel
def _draw(row: int, size: int, cards: int) -> tuple[int, int, int]:
    """The number of ways to draw a row's ranks from a mask of cards, their key and their set."""
    ways, repeats, orders, key, ranks = 1, 0, 1, 0, 0
    for i in range(size):
        rank = np.int64(_DRAWS[row, i])
        repeats = repeats + 1 if (ranks >> rank) & 1 else 0
        ways *= count_of_rank(cards, int(rank)) - repeats
        if ways == 0:
            return 0, 0, 0
        orders *= repeats + 1
        key += RANK_KEYS[rank]
        ranks |= 1 << int(rank)
    return (ways if orders == 1 else ways // orders), key, ranks


@inline_kernel
def best_among(values: NDArray[Any], contenders: int) -> tuple[int, int]:
    """The best value in a set of hands, and how many of them have it."""
    best = winners = 0
    for hand in range(len(values)):
        if (contenders >> hand) & 1:
            winners = 1 if values[hand] > best else winners + (values[hand] == best)
            best = max(best, values[hand])
    return best, winners


@inline_kernel
def _split(values: NDArray[Any], pots: NDArray[Any], ways: int, shares: NDArray[Any]) -> None:
    """Add `ways` to the winners of each pot. 2520 divides evenly among up to ten of them."""
    for pot in range(len(pots)):
        best, winners = best_among(values, pots[pot])
        share = ways * (2520 if winners == 1 else 2520 // winners)
        for hand in range(len(values)):
            if (pots[pot] >> hand) & 1 and values[hand] == best:
                shares[pot, hand] += share


@kernel
def pot_shares(
    holes: NDArray[np.int8], board: NDArray[np.int8], dead: int, pots: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Each hand's exact expected share of each pot, as [pot, hand].

    `pots` holds, for each pot, a bit mask of the hands that contest it. `dead` is a mask of
    further cards that cannot come. Boards are counted by rank first, as if suits did not count;
    the few kinds with three of a suit are then put right.
    """
    hands, to_come = len(holes), 5 - len(board)
    board_key, board_mask = sum_cards(board, len(board))
    deck = 0x1FFF1FFF1FFF1FFF & ~(board_mask | dead)
    keys, masks = np.empty(hands, np.int64), np.empty(hands, np.int64)
    for hand in range(hands):
        first, second = holes[hand, 0], holes[hand, 1]
        keys[hand] = board_key + CARD_KEYS[first] + CARD_KEYS[second]
        masks[hand] = board_mask | CARD_MASKS[first] | CARD_MASKS[second]
        deck &= ~masks[hand]
    shares = np.zeros((len(pots), hands), np.int64)
    values, flushes = np.empty(hands, np.int64), np.empty(hands, np.int64)
    boards = 0
    for row in range(_FIRST_DRAW[to_come], _FIRST_DRAW[to_come + 1]):
        ways, key, _ = _draw(row, to_come, deck)
        if ways:
            boards += ways
            for hand in range(hands):
                values[hand] = value_of_ranks(keys[hand] + key)
            _split(values, pots, ways, shares)
    for suit in range(4):
        suit_cards = 0x1FFF << 16 * suit
        most = 0
        for hand in range(hands):
            most = max(most, count_bits(masks[hand] & suit_cards))
        for suited in range(max(0, 5 - most), to_come + 1):
            others = to_come - suited
            for row in range(_FIRST_DRAW[suited], _FIRST_DRAW[suited + 1]):
                possible, suited_key, ranks = _draw(row, suited, deck & suit_cards)
                if not possible:
                    continue
                for hand in range(hands):
                    flushes[hand] = value_of_flush((masks[hand] >> 16 * suit) | ranks)
                for other_row in range(_FIRST_DRAW[others], _FIRST_DRAW[others + 1]):
                    ways, key, _ = _draw(other_row, others, deck & ~suit_cards)
                    if ways:
                        for hand in range(hands):
                            values[hand] = value_of_ranks(keys[hand] + suited_key + key)
                        _split(values, pots, -ways, shares)
                        for hand in range(hands):
                            values[hand] = max(values[hand], flushes[hand])
                        _split(values, pots, ways, shares)
    equities = np.empty(shares.shape)
    for pot in range(len(pots)):
        for hand in range(hands):
            equities[pot, hand] = shares[pot, hand] / (2520 * boards)
    return equities


@kernel
def exact_equity(
    holes: NDArray[np.int8], board: NDArray[np.int8], opponents: int
) -> NDArray[np.float64]:
    """The equity of each known hand, over every set of holdings for the unknown opponents."""
    known = len(holes)
    seated = np.empty((known + opponents, 2), np.int8)
    used = sum_cards(board, len(board))[1]
    for hand in range(known):
        seated[hand, 0], seated[hand, 1] = holes[hand, 0], holes[hand, 1]
        used |= CARD_MASKS[holes[hand, 0]] | CARD_MASKS[holes[hand, 1]]
    everyone = np.full(1, (1 << len(seated)) - 1)
    total, deals = np.zeros(known), 0
    chosen = np.zeros(opponents, np.int64)
    while True:
        taken = used
        for i in range(opponents):
            first, second = HOLDINGS[chosen[i], 0], HOLDINGS[chosen[i], 1]
            seated[known + i, 0], seated[known + i, 1] = first, second
            taken |= CARD_MASKS[first] | CARD_MASKS[second]
        if count_bits(taken) == len(board) + 2 * len(seated):
            shares = pot_shares(seated, board, 0, everyone)
            deals += 1
            for hand in range(known):
                total[hand] += shares[0, hand]
        # Step to the next non-decreasing choice: the opponents' order does not matter.
        i = opponents - 1
        while i >= 0 and chosen[i] == len(HOLDINGS) - 1:
            i -= 1
        if i < 0:
            break
        chosen[i] += 1
        for later in range(i + 1, opponents):
            chosen[later] = chosen[i]
    for hand in range(known):
        total[hand] /= deals
    return total


@inline_kernel
def _draw_card(stream: Stream, used: int) -> tuple[int, int]:
    while True:
        card = below(stream, 52)
        if not used & CARD_MASKS[card]:
            return card, used | CARD_MASKS[card]


@kernel
def sampled_equity(
    holes: NDArray[np.int8], board: NDArray[np.int8], opponents: int, samples: int, stream: Stream
) -> NDArray[np.float64]:
    """The mean share of each known hand over random deals (row 0), and its mean square (row 1)."""
    known = len(holes)
    board_key, board_mask = sum_cards(board, len(board))
    dealt = board_mask
    for hand in range(known):
        dealt |= CARD_MASKS[holes[hand, 0]] | CARD_MASKS[holes[hand, 1]]
    moments = np.zeros((2, known))
    values = np.empty(known + opponents, np.int64)
    for _ in range(samples):
        key, mask, used = board_key, board_mask, dealt
        for _ in range(5 - len(board)):
            card, used = _draw_card(stream, used)
            key, mask = key + CARD_KEYS[card], mask | CARD_MASKS[card]
        best = winners = 0  # as `best_among`, which is slower in a pass of its own
        for hand in range(len(values)):
            if hand < known:
                values[hand] = value_with(key, mask, holes[hand, 0], holes[hand, 1])
            else:
                first, used = _draw_card(stream, used)
                second, used = _draw_card(stream, used)
                values[hand] = value_with(key, mask, first, second)
            winners = 1 if values[hand] > best else winners + (values[hand] == best)
            best = max(best, values[hand])
        for hand in range(known):
            if values[hand] == best:
                moments[0, hand] += 1 / (winners * samples)
                moments[1, hand] += 1 / (winners * winners * samples)
    return moments
