"""The likelihood of a seat's decisions given the network's outputs, and its gradient.

Most hole cards are hidden, and those shown are the ones that got to a showdown, so a fit to known
cards alone would learn never to fold. Hidden cards are summed out instead: exactly before the
flop, and after it over holdings sampled from the range that the play before the flop implies.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.training.human.evidence import HIDDEN, MOST_DECISIONS, NO_SIZE
from arena_agents.human.holding import CARD_FEATURES, describe_holding
from arena_agents.human.network import (
    FIRST_SIZE_ROW,
    FOLD_OPTION,
    OUTPUT_ROWS,
    RAISE_OPTION,
    odds_of,
)
from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.cards.holdings import (
    COMBINATIONS,
    HOLDING_INDEX,
    HOLDING_MASKS,
    HOLDINGS,
    starting_hand,
)
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.codes import PREFLOP
from arena_envs.jit.kernels import fast_math_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record

_SAMPLES = 48
_HANDS = len(COMBINATIONS)
_TINY = 1e-300

# The holdings that a seat may have, before the flop or after.
_RANGE = np.dtype(
    [
        ("size", "i8"),
        ("hands", "i8", (_HANDS,)),  # the starting hand of each
        ("holdings", "i8", (_SAMPLES,)),  # after the flop, their indexes in HOLDINGS
        ("weights", "f8", (_HANDS,)),
        ("features", "f4", (4, CARD_FEATURES, _HANDS)),  # by street
        # By decision, the slope of the log of its probability along each logit.
        ("slopes", "f4", (MOST_DECISIONS, OUTPUT_ROWS, _HANDS)),
    ],
    align=True,
)
_new_range = local_record(_RANGE)
_new_row = local_record(np.dtype([("values", "f4", (_HANDS,))]))
_new_weights = local_record(np.dtype([("values", "f8", (len(HOLDINGS),))]))


@kernel
def _is_option(decision: Record, row: int) -> bool:
    if row >= FIRST_SIZE_ROW:
        return bool(decision.band != NO_SIZE)
    return bool(decision.can_fold if row == FOLD_OPTION - 1 else decision.can_raise)


@fast_math_kernel
def _weigh_choice(
    held: Record, decision: Record, outputs: Any, slopes: Any, rows: range, chosen: int
) -> None:
    """Multiply each holding's weight by the chance of the option `chosen` from a softmax."""
    size, features, whole = held.size, held.features[decision.street], _new_row().values
    whole[:size] = 1
    for row in rows:
        odds = slopes[row]
        odds[:size] = 0
        if not _is_option(decision, row):
            continue
        for i in range(CARD_FEATURES):
            weight = outputs[row, i]
            for h in range(size):
                odds[h] += weight * features[i, h]
        for h in range(size):
            odds[h] = odds_of(odds[h])
            whole[h] += odds[h]
    chosen_row = rows.start + chosen - 1
    for h in range(size):
        held.weights[h] *= (slopes[chosen_row, h] if chosen else 1) / whole[h]
    for row in rows:
        taken = np.float32(row == chosen_row)
        for h in range(size):
            slopes[row, h] = taken - slopes[row, h] / whole[h]


@kernel
def _weigh(held: Record, decisions: NDArray[Any], outputs: NDArray[Any]) -> float:
    """Update a range by Bayes' rule. Returns the log of the decisions' likelihood."""
    for d in range(len(decisions)):
        decision, slopes = decisions[d], held.slopes[d]
        _weigh_choice(held, decision, outputs[d], slopes, range(FIRST_SIZE_ROW), decision.move)
        if decision.move == RAISE_OPTION and decision.band != NO_SIZE:
            rows = range(FIRST_SIZE_ROW, OUTPUT_ROWS)
            _weigh_choice(held, decision, outputs[d], slopes, rows, decision.band)
    weights = held.weights[: held.size]
    likelihood = weights.sum() + _TINY
    weights /= likelihood
    return math.log(likelihood)


@fast_math_kernel
def _add_output_gradient(held: Record, decisions: NDArray[Any], gradient: NDArray[Any]) -> None:
    """It leaves the slopes multiplied by the weights."""
    for d in range(len(decisions)):
        features = held.features[decisions[d].street]
        for row in range(OUTPUT_ROWS):
            if not _is_option(decisions[d], row):
                continue
            slopes = held.slopes[d, row]
            for h in range(held.size):
                slopes[h] *= held.weights[h]
            for i in range(CARD_FEATURES):
                total = np.float32(0)
                for h in range(held.size):
                    total += slopes[h] * features[i, h]
                gradient[d, row, i] = total


@fast_math_kernel
def _add_hand_gradient(
    held: Record, decisions: NDArray[Any], outputs: NDArray[Any], gradient: NDArray[Any]
) -> None:
    for d in range(len(decisions)):
        for row in range(OUTPUT_ROWS):
            if not _is_option(decisions[d], row):
                continue
            slopes = held.slopes[d, row]
            for i in range(CARD_FEATURES):
                weight, target = outputs[d, row, i], gradient[i, held.hands[0] :]
                for h in range(held.size):
                    target[h] += weight * slopes[h]


@kernel
def _sample_holdings(seat: Record, before: Record, after: Record, dice: float) -> None:
    """Systematic sampling from the range before the flop, less what the seat cannot have held."""
    key, board = sum_cards(seat.board, 5 if seat.beaten_by else 0)
    weights, total, unseen = _new_weights().values, 0.0, 0
    for i in range(len(HOLDINGS)):
        weights[i] = 0.0
        if HOLDING_MASKS[i] & seat.seen:
            continue
        unseen += 1
        first, second = HOLDINGS[i, 0], HOLDINGS[i, 1]
        hand = starting_hand(first, second)
        weights[i] = before.weights[hand] / COMBINATIONS[hand] + _TINY
        if seat.beaten_by and value_with(key, board, first, second) > seat.beaten_by:
            weights[i] *= 1e-3  # people do muck winners, and side pots have their own
        total += weights[i]
    after.size = _SAMPLES
    i, reached = 0, weights[0]
    for sample in range(_SAMPLES):
        while reached <= (sample + dice) / _SAMPLES * total and i < len(HOLDINGS) - 1:
            i += 1
            reached += weights[i]
        after.holdings[sample] = i
        after.weights[sample] = total * len(HOLDINGS) / unseen / _SAMPLES


@kernel
def _describe_holdings(seat: Record, held: Record, last_street: int) -> None:
    for h in range(held.size):
        holding = HOLDINGS[held.holdings[h]]
        first, second = holding[0], holding[1]
        held.hands[h] = starting_hand(first, second)
        for street in range(PREFLOP + 1, last_street + 1):
            size = board_size_on(street)
            strength = strength_of(first, second, seat.board, size)
            values = describe_holding(first, second, seat.board[:size], strength)
            for i in range(CARD_FEATURES):
                held.features[street, i, h] = values[i]


@kernel
def log_likelihoods(
    seats: NDArray[Any],
    decisions: NDArray[Any],
    outputs: NDArray[np.float32],
    starting_hands: NDArray[np.float32],
    dice: NDArray[np.float64],
    output_gradient: NDArray[np.float32],
    hand_gradient: NDArray[np.float32],
) -> NDArray[np.float64]:
    """One for each seat, whose `decisions` follow one another. `dice` are uniform, one a seat.

    `outputs` are [decision, row, card feature]. The gradient of the sum along them and along
    `starting_hands` is put in the last two arrays, which come as zeros.
    """
    any_hand, one_hand, after = _new_range(), _new_range(), _new_range()
    any_hand.size, one_hand.size = _HANDS, 1
    any_hand.hands[0] = 0
    for i in range(CARD_FEATURES):
        for h in range(_HANDS):
            any_hand.features[PREFLOP, i, h] = starting_hands[i, h]
    results, end = np.zeros(len(seats)), 0
    for s in range(len(seats)):
        seat, start = seats[s], end
        flop, end = start, start + seat.decisions
        while flop < end and decisions[flop].street == PREFLOP:
            flop += 1
        is_hidden = seat.cards[0] == HIDDEN
        before = any_hand if is_hidden else one_hand
        _start_range(seat, before, starting_hands)
        results[s] = _weigh(before, decisions[start:flop], outputs[start:flop])
        if flop < end:
            if is_hidden:
                _sample_holdings(seat, before, after, dice[s])
            else:
                after.size, after.weights[0] = 1, 1.0
                after.holdings[0] = HOLDING_INDEX[seat.cards[0], seat.cards[1]]
            _describe_holdings(seat, after, decisions[end - 1].street)
            results[s] += _weigh(after, decisions[flop:end], outputs[flop:end])
            _add_output_gradient(after, decisions[flop:end], output_gradient[flop:end])
            if is_hidden:
                before.weights[:] = 0
                for h in range(after.size):
                    before.weights[after.hands[h]] += after.weights[h]
        _add_output_gradient(before, decisions[start:flop], output_gradient[start:flop])
        _add_hand_gradient(before, decisions[start:flop], outputs[start:flop], hand_gradient)
    return results


@kernel
def _start_range(seat: Record, held: Record, starting_hands: NDArray[np.float32]) -> None:
    if seat.cards[0] == HIDDEN:
        for h in range(_HANDS):
            held.weights[h] = COMBINATIONS[h] / len(HOLDINGS)
        return
    held.hands[0], held.weights[0] = starting_hand(seat.cards[0], seat.cards[1]), 1.0
    for i in range(CARD_FEATURES):
        held.features[PREFLOP, i, 0] = starting_hands[i, held.hands[0]]
