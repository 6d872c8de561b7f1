"""Scoring a hand against every holding: two half-points for a win, and one for a tie."""

from arena_envs.cards.draws import count_of_rank
from arena_envs.cards.evaluator import RANK_KEYS, value_of_flush, value_of_ranks
from arena_envs.jit.bits import count_bits, lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel


@inline_kernel
def _half_points(mine: int, theirs: int) -> int:
    return int(mine > theirs) + int(mine >= theirs)


@inline_kernel
def _unseen(seen: int, rank: int) -> int:
    """How many cards of a rank are not in the mask."""
    return 4 - count_of_rank(seen, rank)


@kernel
def points_by_rank(board_key: int, seen: int, mine: int) -> int:
    """Half-points against every holding if suits did not count: 91 classes, not 1,081 hands."""
    points = 0
    for high in range(13):
        highs = _unseen(seen, high)
        if highs == 0:
            continue
        key = board_key + RANK_KEYS[high]
        if highs > 1:
            pair = value_of_ranks(key + RANK_KEYS[high])
            points += (highs * (highs - 1) >> 1) * _half_points(mine, pair)
        for low in range(high):
            lows = _unseen(seen, low)
            if lows:
                points += highs * lows * _half_points(mine, value_of_ranks(key + RANK_KEYS[low]))
    return points


@inline_kernel
def _two_card_flushes(board_key: int, board_ranks: int, free: int, mine: int) -> int:
    change = 0
    while free:
        low = lowest_bit(free)
        free = highs = free & (free - 1)
        key, ranks = board_key + RANK_KEYS[low], board_ranks | 1 << low
        while highs:
            high = lowest_bit(highs)
            change += _half_points(mine, value_of_flush(ranks | 1 << high))
            change -= _half_points(mine, value_of_ranks(key + RANK_KEYS[high]))
            highs &= highs - 1
    return change


@kernel
def flush_correction(board_key: int, board_ranks: int, suit: int, seen: int, mine: int) -> int:
    """What `points_by_rank` gets wrong about the holdings that make a flush."""
    free = ~(seen >> 16 * suit) & 0x1FFF
    if count_bits(board_ranks) == 3:
        return _two_card_flushes(board_key, board_ranks, free, mine)
    board_flush = value_of_flush(board_ranks)
    change = 0
    for high in range(13):
        high_suited = (free >> high) & 1
        high_others = _unseen(seen, high) - high_suited
        for low in range(high + 1):
            low_suited = (free >> low) & 1
            low_others = _unseen(seen, low) - low_suited
            if low == high:
                both, high_only, low_only = 0, high_suited * high_others, 0
                neither = high_others * (high_others - 1) >> 1
            else:
                both, neither = high_suited * low_suited, high_others * low_others
                high_only, low_only = high_suited * low_others, high_others * low_suited
            if not board_flush:
                neither = 0
            flushes = both + high_only + low_only + neither
            if flushes == 0:
                continue
            plain = value_of_ranks(board_key + RANK_KEYS[high] + RANK_KEYS[low])
            change += (
                both * _half_points(mine, value_of_flush(board_ranks | 1 << high | 1 << low))
                + high_only * _half_points(mine, value_of_flush(board_ranks | 1 << high))
                + low_only * _half_points(mine, value_of_flush(board_ranks | 1 << low))
                + neither * _half_points(mine, board_flush)
                - flushes * _half_points(mine, plain)
            )
    return change
