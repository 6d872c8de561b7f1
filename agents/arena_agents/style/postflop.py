"""How a style agent plays from the flop on.

It bets its better hands and a few bluffs, and calls when its hand is worth the price. One number,
`boldness`, moves all of those thresholds, and so sets the ratio of bets and raises to calls.
"""

import math

import numpy as np
from numpy.typing import NDArray

from arena_agents.style.preflop import sized
from arena_envs.agent.choices import offer
from arena_envs.agent.pocket import strength
from arena_envs.cards.evaluator import CARD_MASKS
from arena_envs.engine.codes import BET, CALL_ACTION, FLOP, FOLD_ACTION, PREFLOP, RAISE, RIVER
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

# The weights of `boldness_terms`, fitted at mixed tables by studies/style_calibration.py.
BOLDNESS_WEIGHTS = np.concatenate(
    [
        [-0.134, 1.91, -0.005, 2.248, -2.052, -1.187, 1.288],
        [-0.153, -0.787, -0.54, -0.179, 0.075, 0.095, -0.134],
    ]
)


def boldness_terms(vpip: float, pfr: float, agr: float) -> NDArray[np.float64]:
    ratio, raising = math.log(agr / 2), pfr / vpip if vpip else 0.0
    loose = math.sqrt(vpip) - 0.55
    bent = math.tanh(ratio)
    kinks = [max(0.0, ratio - knot) for knot in (-1.4, -0.8, -0.3, 0.3, 0.9)]
    mixed = [loose * bent, loose * bent**2, raising * bent, raising * loose]
    return np.array([1, ratio, *kinks, loose, loose**2, raising, *mixed])


def postflop_params(vpip: float, pfr: float, agr: float) -> dict[str, float]:
    return frequencies(float(BOLDNESS_WEIGHTS @ boldness_terms(vpip, pfr, agr)))


def frequencies(boldness: float) -> dict[str, float]:
    """Passive play mostly calls more, and bold play mostly raises where it would have called.

    Neither changes how often it bets by much, so an agent disturbs its neighbours' AGR little.
    """
    lean = math.tanh(boldness / 2)
    return {
        "bet_from": 0.74 - 0.02 * lean,
        "bluff": 0.22 + 0.04 * lean,
        "call_from": 0.56 + (0.14 if lean > 0 else 0.26) * lean,
        "raise_from": 0.94 - 0.06 * lean,
        # Far from the middle, thresholds alone cannot reach the target.
        "dares": min(1.0, math.exp(0.5 * (boldness + 2.0))),
        "settles": math.exp(-0.6 * (boldness - 1.0)),
    }


@inline_kernel
def _above(value: float, threshold: float, edge: float) -> float:
    return max(0.0, min(1.0, 0.5 + (value - threshold) / edge))


@inline_kernel
def _straight_outs(cards: int) -> int:
    """How many ranks would complete a straight, from a mask of 16 bits a suit."""
    ranks = (cards | cards >> 16 | cards >> 32 | cards >> 48) & 0x1FFF
    ranks = ranks << 1 | ranks >> 12  # the ace also plays low
    outs = 0
    for low in range(10):
        missing = ~ranks & 31 << low
        outs |= missing if missing & (missing - 1) == 0 else 0
    return int(count_bits(outs))


@inline_kernel
def _has_draw(table: Table, pocket: Pocket) -> bool:
    """Four to a flush or eight outs to a straight, with the help of a hole card."""
    board = 0
    for i in range(table.board_size):
        board |= CARD_MASKS[table.board[i]]
    cards = board | CARD_MASKS[pocket.cards[0]] | CARD_MASKS[pocket.cards[1]]
    for i in range(2):
        if count_bits(cards >> 16 * (pocket.cards[i] & 3) & 0x1FFF) == 4:
            return True
    return _straight_outs(cards) >= 2 and _straight_outs(board) < 2


@inline_kernel
def offer_postflop(table: Table, pocket: Pocket, params: Record, choices: Choices) -> None:
    value = strength(table, pocket)
    drawing = 0.76 if table.street == FLOP else 0.68
    if value < drawing and table.street != RIVER and _has_draw(table, pocket):
        value = drawing
    pressure, leads, opened = 0, False, False
    for i in range(table.history_size):
        entry = table.history[i]
        if BET <= entry.kind <= RAISE:
            leads = entry.seat == pocket.seat
            if not leads and (opened or entry.street != PREFLOP):  # an opening raise says little
                pressure += 1 + (entry.street != PREFLOP and entry.kind == RAISE)
            opened = True
    rivals = count_bits(table.in_hand) - 1
    stakes = table.pot / (table.pot + 30 * table.big_blind)  # big pots are for big hands
    last = table.waiting & (table.waiting - 1) == 0

    if table.to_call == 0:
        eagerness = 0.03 * last + 0.04 * leads - 0.12 * stakes
        bluff = params.bluff * (0.7 + 0.4 * last + 0.6 * leads) * (1 - 0.5 * stakes)
        bold = params.dares * max(bluff, _above(value + eagerness, params.bet_from, 0.3) * 0.85)
        offer(choices, CALL_ACTION, 1 - bold)
    else:
        # Each bet that it has met, and each rival, leaves fewer hands good enough to go on.
        price = table.to_call / (table.pot + table.to_call)
        doubt = (1 + 0.4 * (pressure - 1)) * (0.8 + 0.35 * (rivals - 1)) * (0.3 + 2.6 * price)
        behind = (1 - value) * doubt * (0.9 + 1.5 * stakes**2)
        stays = _above(1 - behind + 0.03 * last, params.call_from, 0.25)
        bold = params.dares * stays * _above(1 - behind * (0.5 + pressure), params.raise_from, 0.2)
        # A bold player turns calls into raises with the better hands, and into folds otherwise.
        unsettled = (stays - bold) * max(0.0, 1 - params.settles / (0.4 + 0.6 * doubt))
        pushes = value ** (4 * max(pressure, 1) if table.can_raise else 24)
        stays -= unsettled * (1 - pushes)
        bold += unsettled * pushes
        offer(choices, FOLD_ACTION, 1 - stays)
        offer(choices, CALL_ACTION, stays - bold)
    if bold > 0:
        # Better hands lean to the larger size, but every size holds bluffs.
        large = 0.1 + 0.25 * value
        offer(choices, sized(table, params.bet_size * 0.6), bold * (0.55 - large))
        offer(choices, sized(table, params.bet_size), bold * 0.45)
        offer(choices, sized(table, params.bet_size * 1.45), bold * large)
