import itertools

import numpy as np
import pytest

from arena_envs.cards.evaluator import CARD_MASKS
from arena_envs.engine.all_in import all_in_nets, is_all_in, sampled_all_in_nets
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.jit.records import new_record
from arena_envs.jit.streams import STREAM

CONFIG = TableConfig(
    seats=4, blinds=(600, 1200), stack=(24_000, 60_000, 120_000, 240_000), rake=0.05
)


def play(hand, all_in_street, last_cards=()):
    """Seat 0 folds on the street where the other three go all-in."""
    game = CONFIG.new_game()
    table = game["table"]
    start_hand(game, 3, 0, hand)
    game["runout"][5 - len(last_cards) :] = last_cards
    while not table["finished"]:
        action = CALL_ACTION
        if table["street"] == all_in_street and table["to_act"] == 0:
            action = FOLD_ACTION
        elif table["street"] == all_in_street and table["can_raise"]:
            action = int(table["max_raise_to"])
        play_action(game, action)
    return game


@pytest.mark.parametrize(("hand", "street"), [(0, 1), (1, 1), (2, 2), (3, 2), (4, 2)])
def test_equity_is_the_engines_mean_payout_over_every_board(hand, street):
    game = play(hand, street)
    holes = game["pockets"]["cards"][:4]
    deck = sorted(set(range(52)) - set(holes.ravel()) - set(game["runout"][: street + 2]))
    payouts = [
        play(hand, street, cards)["table"]["net"][:4]
        for cards in itertools.combinations(deck, 3 - street)
    ]
    nets = np.zeros(10)
    assert is_all_in(game["table"])
    all_in_nets(game["table"], int(CARD_MASKS[holes[0]].sum()), nets)
    assert nets[:4] == pytest.approx(np.mean(payouts, axis=0), abs=1)
    assert nets.sum() == pytest.approx(-game["table"]["rake"])


def test_sampled_boards_agree_with_every_board():
    table = play(5, 0)["table"]
    exact, sampled = np.zeros(10), np.zeros(10)
    all_in_nets(table, 0, exact)
    sampled_all_in_nets(table, 0, 200_000, new_record(STREAM), sampled)
    assert sampled == pytest.approx(exact, abs=1200)


def test_an_all_in_on_the_river_has_no_luck_left():
    assert not is_all_in(play(0, 3)["table"])
