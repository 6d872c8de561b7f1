"""The same random hands in our engine and in pokerkit.

ARENA_DIFFERENTIAL_HANDS sets how many. Most are marked slow; `pytest -m ""` plays them all.
"""

import functools
import os
import random
import warnings

import pytest
from pokerkit import Automation, Mode, NoLimitTexasHoldem, StandardHighHand

from arena_envs.cards.notation import format_cards
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, RAISE
from arena_envs.engine.dealer import play_action
from tests.engine.random_hands import random_action, random_game
from tests.support import slow

HANDS = int(os.environ.get("ARENA_DIFFERENTIAL_HANDS", 2000))
BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)


class RememberedHand(StandardHighHand):
    """pokerkit's own ranking. It asks for the same hand dozens of times, so answers are kept."""

    @classmethod
    def from_game(cls, hole_cards, board_cards=()):
        return _ranked(tuple(hole_cards), tuple(board_cards))


_ranked = functools.lru_cache(64)(StandardHighHand.from_game)


class Holdem(NoLimitTexasHoldem):
    hand_types = (RememberedHand,)


def pokerkit_state(config, game, order):
    blinds = (*config.blinds, config.straddle) if config.straddle else config.blinds
    stacks = [int(game["table"]["starting_stacks"][seat]) for seat in order]
    automations = tuple(each for each in Automation if each not in BY_HAND)
    state = Holdem.create_state(
        automations,
        True,
        config.ante,
        blinds,
        config.big_blind,
        stacks,
        len(order),
        mode=Mode.CASH_GAME,
    )
    for seat in order:
        state.deal_hole(format_cards(game["pockets"][seat]["cards"]))
    return state


def deal_to_decision(state, board):
    while state.status and state.actor_index is None:
        dealt = len(state.board_cards)
        state.burn_card("??")
        state.deal_board(format_cards(board[dealt : max(3, dealt + 1)]))


def short_all_ins_add_up(state, table):
    """pokerkit forgets short all-ins that made a full raise, so one more shuts the betting."""
    history = table["history"][: table["history_size"]]
    raises = history[(history["street"] == table["street"]) & (history["kind"] == RAISE)]
    all_in = table["stacks"][raises["seat"][-3:]] == 0
    return table["can_raise"] and state.consecutive_short_all_in_amounts and all_in.sum() == 3


def compare_hand(rng):
    config, game = random_game(rng)
    table = game["table"]
    order = [(table["button"] + 1 + i) % config.seats for i in range(config.seats)]
    state = pokerkit_state(config, game, order)
    while deal_to_decision(state, game["runout"]) or not table["finished"]:
        assert order[state.actor_index] == table["to_act"]
        assert state.checking_or_calling_amount == table["to_call"]
        may_raise, action = state.can_complete_bet_or_raise_to(), random_action(rng, table)
        assert may_raise == table["can_raise"] or short_all_ins_add_up(state, table)
        if may_raise:
            assert state.min_completion_betting_or_raising_to_amount == table["min_raise_to"]
            assert state.max_completion_betting_or_raising_to_amount == table["max_raise_to"]
        if action == FOLD_ACTION:
            state.fold()
        elif action == CALL_ACTION or not may_raise:
            action = CALL_ACTION
            state.check_or_call()
        else:
            state.complete_bet_or_raise_to(action)
        play_action(game, action)
    assert not state.status
    assert state.stacks == [table["stacks"][seat] for seat in order]


@pytest.mark.parametrize("block", [0, *slow(1, 2, 3)])
def test_random_hands_agree_at_every_decision_and_at_the_end(block):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pokerkit warns of cards that we chose for it
        for seed in range(block, HANDS, 4):
            try:
                compare_hand(random.Random(seed))
            except AssertionError as error:
                error.add_note(f"seed {seed}")
                raise


@pytest.mark.filterwarnings("ignore")
def test_a_hand_with_three_short_all_ins_agrees_otherwise():
    compare_hand(random.Random(114308))
