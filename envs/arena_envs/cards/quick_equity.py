"""One hand's equity against one range, in well under a millisecond, for agents as they play."""

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.equity import sampled_equity
from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, sum_cards, value_of, value_with
from arena_envs.cards.holdings import HOLDING_KEYS, HOLDING_MASKS, HOLDINGS
from arena_envs.cards.range_equity import put_holding
from arena_envs.jit.kernels import kernel
from arena_envs.jit.streams import STREAM, open_stream, subkey, uniform

_MOST_EXACT_ON_FLOP = 60  # combos
_QUICK_SAMPLES = 3000  # for a standard error below 0.01


@kernel
def equity_against(
    first: int, second: int, board: NDArray[np.int8], weights: NDArray[np.float64]
) -> float:
    """Exact or sampled, the same cards always get the same answer.

    If the cards in sight rule out the whole range, the opponent may hold anything.
    """
    if len(weights) != len(HOLDINGS):
        raise ValueError("equity needs the 1,326 weights of a Range")
    seen = sum_cards(board, len(board))[1] | CARD_MASKS[first] | CARD_MASKS[second]
    live, chances = _live(weights, seen)
    if len(live) == 0:
        live, chances = _live(np.ones(len(HOLDINGS)), seen)
    if len(board) >= 4 or (len(board) == 3 and len(live) <= _MOST_EXACT_ON_FLOP):
        return _exact_against(first, second, board, live, chances)
    return _sampled_against(first, second, board, live, chances)


@kernel
def _live(weights: NDArray[np.float64], seen: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The holdings of a range that use none of a mask of cards, and the chance of each."""
    live, chances = np.empty(len(HOLDINGS), np.int64), np.empty(len(HOLDINGS))
    count, total = 0, 0.0
    for holding in range(len(HOLDINGS)):
        if weights[holding] > 0 and not HOLDING_MASKS[holding] & seen:
            live[count], chances[count] = holding, weights[holding]
            total += weights[holding]
            count += 1
    for i in range(count):
        chances[i] /= total
    return live[:count], chances[:count]


@kernel
def _exact_against(
    first: int,
    second: int,
    board: NDArray[np.int8],
    live: NDArray[np.int64],
    chances: NDArray[np.float64],
) -> float:
    """After the flop. Taking each runout once is many times quicker than `pot_shares` by combo."""
    board_key, board_mask = sum_cards(board, len(board))
    seen = board_mask | CARD_MASKS[first] | CARD_MASKS[second]
    to_come = 5 - len(board)
    won = total = 0.0
    for runout in range((1, 52, len(HOLDINGS))[to_come]):
        key = mask = 0
        if to_come == 1:
            key, mask = CARD_KEYS[runout], CARD_MASKS[runout]
        elif to_come == 2:
            key, mask = HOLDING_KEYS[runout], HOLDING_MASKS[runout]
        if mask & seen:
            continue
        key, mask = key + board_key, mask | board_mask
        mine = value_with(key, mask, first, second)
        for i in range(len(live)):
            if not HOLDING_MASKS[live[i]] & mask:
                theirs = value_of(key + HOLDING_KEYS[live[i]], mask | HOLDING_MASKS[live[i]])
                won += chances[i] * (int(mine > theirs) + int(mine >= theirs))
                total += chances[i] * 2
    return won / total


@kernel
def _sampled_against(
    first: int,
    second: int,
    board: NDArray[np.int8],
    live: NDArray[np.int64],
    chances: NDArray[np.float64],
) -> float:
    """By systematic sampling: each combo gets its due number of runouts, to within one."""
    streams, holes = np.zeros(1, STREAM), np.empty((2, 2), np.int8)
    board_mask = sum_cards(board, len(board))[1]
    open_stream(streams[0], subkey(0, board_mask), CARD_MASKS[first] | CARD_MASKS[second])
    holes[0, 0], holes[0, 1] = first, second
    due, dealt, won = uniform(streams[0]), 0, 0.0
    for i in range(len(live)):
        due += _QUICK_SAMPLES * chances[i]
        runouts = int(due) - dealt
        if runouts:
            put_holding(holes, 1, live[i])
            won += runouts * sampled_equity(holes, board, 0, runouts, streams[0])[0, 0]
            dealt += runouts
    return min(1.0, won / dealt)
