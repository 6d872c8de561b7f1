"""Sound bots with a leak planted in them, for studies/planted_leaks.py."""

from typing import NamedTuple

import numpy as np
from numba import njit

from arena.leaks.features import FEATURES, describe
from arena.leaks.mends import MEND, is_in_spot, makes_move, replaced
from arena_envs.compiled import (
    CALL_ACTION,
    FOLD_ACTION,
    MadeHand,
    Position,
    draws,
    made_hand,
    position,
    pot_raise,
    strength,
    uniform,
)
from arena_envs.engine.codes import FLOP, PREFLOP, RIVER, TURN
from arena_envs.engine.loop import decide
from arena_envs.engine.state import CHOICES, SEATED, Pocket, Table
from arena_envs.jit.memory import local_record, record_at
from arena_envs.jit.records import Record
from arena_envs.jit.streams import Stream

MOST_REPAIRS = 64

# A sound agent with its repairs, then a leak that it has at some rate, and then a mend.
BOT = np.dtype(
    [
        ("sound", SEATED),
        ("repair_count", "i8"),
        ("repairs", MEND, (MOST_REPAIRS,)),
        ("is_second_set", "?"),
        ("plant", "i8"),
        ("rate", "f8"),
        ("mend", MEND),  # all zeros never applies
    ],
    align=True,
)

_bot_at = record_at(BOT)
_new_choices = local_record(CHOICES)


class Plant(NamedTuple):
    street: str
    does: str
    words: str


FIRST_SET = (
    Plant("preflop", "fold", "Folds a hand strength of 0.5 to 0.9 in the small blind"),
    Plant("preflop", "fold", "Folds suited cards and pocket pairs to a raise in the big blind"),
    Plant("preflop", "call", "Never folds to a raise before the flop"),
    Plant("flop", "fold", "Folds bottom, middle and top pair"),
    Plant("flop", "call", "Calls with no pair and no draw"),
    Plant("turn", "fold", "Folds top pair or better"),
    Plant("turn", "raise", "Raises the pot with no pair, where it would fold"),
    Plant("river", "call", "Calls with no pair"),
    Plant("river", "check", "Checks top pair or better on the button"),
    Plant("river", "bet", "Bets twice the pot with bottom or middle pair"),
)

SECOND_SET = (
    Plant("preflop", "fold", "Folds the best fifth of hands in the cutoff and on the button"),
    Plant("preflop", "call", "Never folds before the flop in early position"),
    Plant("preflop", "call", "Calls any raise in the small blind"),
    Plant("preflop", "raise", "Goes all-in with any pocket pair when it faces a raise"),
    Plant("flop", "bet", "Bets three times the pot with no pair"),
    Plant("flop", "fold", "Folds with a draw, even when it could check"),
    Plant("turn", "check", "Never bets the turn"),
    Plant("turn", "call", "Calls with less than top pair"),
    Plant("river", "fold", "Folds one pair on a paired board, even when it could check"),
    Plant("river", "raise", "Raises all-in with less than top pair"),
)


@njit
def _first_set(number: int, table: Table, pocket: Pocket, action: int) -> int:
    """What the bot does in place of `action`."""
    street, owes, made = table.street, table.to_call > 0, made_hand(table, pocket)
    seat = position(table, pocket.seat)
    unraised = table.top_bet == table.big_blind
    weak_pair = MadeHand.BOTTOM_PAIR <= made <= MadeHand.MIDDLE_PAIR
    gives_up = action == FOLD_ACTION and made == MadeHand.NOTHING
    if street == PREFLOP and owes:
        pretty = pocket.cards[0] % 4 == pocket.cards[1] % 4 or made == MadeHand.POCKET_PAIR
        if number == 0 and unraised and 0.5 <= strength(table, pocket) < 0.9:
            return FOLD_ACTION
        if number == 1 and seat == Position.BIG_BLIND and table.history_size == 3 and pretty:
            return FOLD_ACTION
        if number == 2 and not unraised and action == FOLD_ACTION:
            return CALL_ACTION
    if number == 3 and street == FLOP and owes and (weak_pair or made == MadeHand.TOP_PAIR):
        return FOLD_ACTION
    if number == 4 and street == FLOP and gives_up and not draws(table, pocket):
        return CALL_ACTION
    if number == 5 and street == TURN and owes and made >= MadeHand.TOP_PAIR:
        return FOLD_ACTION
    if number == 6 and street == TURN and gives_up and table.can_raise:
        return pot_raise(table, 1.0)
    if number == 7 and street == RIVER and gives_up:
        return CALL_ACTION
    if street == RIVER and not owes:
        if number == 8 and pocket.seat == table.button and made >= MadeHand.TOP_PAIR:
            return CALL_ACTION
        if number == 9 and weak_pair:
            return pot_raise(table, 2.0)
    return action


@njit
def _second_set(number: int, table: Table, pocket: Pocket, action: int) -> int:
    street, owes, made = table.street, table.to_call > 0, made_hand(table, pocket)
    seat = position(table, pocket.seat)
    if street == PREFLOP and owes:
        raised = table.top_bet > table.big_blind
        if number == 0 and seat <= Position.CUTOFF and strength(table, pocket) >= 0.8:
            return FOLD_ACTION
        if number == 1 and seat == Position.EARLY and action == FOLD_ACTION:
            return CALL_ACTION
        if number == 2 and seat == Position.SMALL_BLIND and raised and action == FOLD_ACTION:
            return CALL_ACTION
        if number == 3 and raised and made == MadeHand.POCKET_PAIR:
            return pot_raise(table, np.inf)
    if number == 4 and street == FLOP and not owes and made == MadeHand.NOTHING:
        return pot_raise(table, 3.0)
    if number == 5 and street == FLOP and draws(table, pocket):
        return FOLD_ACTION
    if number == 6 and street == TURN and not owes:
        return CALL_ACTION
    if number == 7 and street == TURN and owes and made < MadeHand.TOP_PAIR:
        return CALL_ACTION
    if number == 8 and street == RIVER and MadeHand.NOTHING < made < MadeHand.TWO_PAIR:
        return FOLD_ACTION if len(np.unique(table.board >> 2)) < 5 else action
    if number == 9 and street == RIVER and owes and made < MadeHand.TOP_PAIR:
        return pot_raise(table, np.inf)
    return action


@njit
def _after(mend: Record, table: Table, pocket: Pocket, action: int) -> int:
    if not (mend.masks[0] >> table.street) & 1:
        return action
    features = np.empty(FEATURES, np.uint8)
    describe(table, pocket, action, features)
    applies = is_in_spot(mend, features) and makes_move(mend, features)
    return replaced(table, action, mend.alternative) if applies else action


@njit
def act(table: Table, pocket: Pocket, params: Record, memory: Record, stream: Stream) -> int:
    """`params.address` is that of a BOT. Its sound agent has one workspace, so use one thread."""
    bot = _bot_at(params.address)
    action = decide(bot.sound, table, pocket, _new_choices(), stream)
    for i in range(bot.repair_count):
        action = _after(bot.repairs[i], table, pocket, action)
    if uniform(stream) < bot.rate:
        if bot.is_second_set:
            action = _second_set(bot.plant, table, pocket, action)
        else:
            action = _first_set(bot.plant, table, pocket, action)
    return _after(bot.mend, table, pocket, action)
