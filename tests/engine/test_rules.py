import random

import numpy as np
import pytest

from arena_envs import Action, IllegalActionError, View
from arena_envs.agent.view import checked_action
from arena_envs.cards.notation import parse_cards
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, MAX_ACTIONS
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import give_cards, play_action, start_hand
from tests.engine.random_hands import random_action, random_game

CALL, FOLD = CALL_ACTION, FOLD_ACTION


def play(actions, holes="", board="", **settings):
    """The button is on seat 0."""
    game = TableConfig(**settings).new_game()
    start_hand(game, 0, 0, 0)
    for seat, hole in enumerate(holes.split()):
        give_cards(game, seat, *parse_cards(hole))
    if board:
        game["runout"] = parse_cards(board)
    for action in actions:
        checked_action(View(game, int(game["table"]["to_act"])), Action(action))
        play_action(game, action)
    return game["table"]


def test_heads_up_the_button_acts_first_before_the_flop_and_last_after_it():
    assert play([])["to_act"] == 0
    assert play([], blinds=[2, 2])["to_act"] == 0
    assert play([CALL, CALL])["to_act"] == 1


def test_a_raise_is_at_least_the_last_one():
    assert play([7], seats=3)["min_raise_to"] == 12
    with pytest.raises(IllegalActionError, match="between 12 and 200"):
        play([7, 11], seats=3)


@pytest.mark.parametrize(("short_stack", "reopens"), [(17, False), (18, True)])
def test_only_a_full_all_in_reopens_the_betting(short_stack, reopens):
    table = play([10, short_stack, CALL], seats=3, stack=[200, short_stack, 200])
    assert (table["to_act"], table["can_raise"]) == (0, reopens)


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_it():
    table = play([10, 13, 16, 18, CALL], seats=5, stack=[16, 18, 200, 200, 13])
    assert (table["to_act"], table["can_raise"], table["min_raise_to"]) == (3, True, 26)


def test_side_pots_and_the_uncalled_bet():
    table = play([200, CALL, CALL], "7c2d AsAh KsKh", "3c8d9hJcQd", seats=3, stack=[200, 20, 50])
    assert table["stacks"][:3].tolist() == [150, 60, 60]


def test_the_odd_chip_goes_left_of_the_button():
    table = play([CALL, FOLD] + [CALL] * 7, "2c3d 4c5d 2d3c", "AsKsQsJsTs", seats=3)
    assert table["net"][:3].tolist() == [0, -1, 1]


@pytest.mark.parametrize(
    ("actions", "rake", "taken"),
    [
        ([20, FOLD], {"rate": 0.5}, 0),
        ([20, FOLD], {"rate": 0.5, "no_flop_no_drop": False}, 2),
        ([20, CALL, 100, FOLD], {"rate": 0.05}, 2),
        ([200, CALL], {"rate": 0.05, "cap": 6}, 6),
    ],
)
def test_rake_is_taken_from_the_called_pot(actions, rake, taken):
    table = play(actions, rake=rake)
    assert (table["rake"], table["net"].sum()) == (taken, -taken)


def test_every_hand_ends_and_conserves_its_chips():
    rng = random.Random(1)
    for _ in range(3000):
        config, game = random_game(rng, rake=rng.choice([0, 0.05]))
        table, seats = game["table"], config.seats
        for _ in range(MAX_ACTIONS):
            if table["finished"]:
                break
            assert table["stacks"][:seats].sum() + table["pot"] == sum(config.stack)
            play_action(game, random_action(rng, table))
        assert table["finished"]
        assert table["stacks"][:seats].min() >= 0
        assert table["net"][:seats].sum() == -table["rake"]


def test_an_endless_raising_war_ends():
    game = TableConfig(seats=10, stack=10**9).new_game()
    start_hand(game, 0, 0, 0)
    table = game["table"]
    while not table["finished"]:
        play_action(game, int(table["min_raise_to"]) if table["can_raise"] else CALL)
    assert 1800 < table["history_size"] <= MAX_ACTIONS


def test_no_view_changes_when_hidden_cards_change():
    rng = random.Random(2)
    for _ in range(300):
        config, game = random_game(rng)
        table = game["table"]
        while not table["finished"]:
            seat, other = int(table["to_act"]), np.frombuffer(bytearray(game.base), game.dtype)[0]
            seen = [*game["pockets"][seat]["cards"], *table["board"]]
            unseen = iter(rng.sample([card for card in range(52) if card not in seen], 25))
            for rival in set(range(config.seats)) - {seat}:
                give_cards(other, rival, next(unseen), next(unseen))
            for i in range(table["board_size"], 5):
                other["runout"][i] = next(unseen)
            other["deck"] = 0
            assert vars(View(game, seat)) == vars(View(other, seat))
            assert (table["shown"][: config.seats] == -1).all()
            assert (table["board"][table["board_size"] :] == -1).all()
            play_action(game, random_action(rng, table))


def test_each_card_is_equally_likely_in_each_place():
    from scipy import stats

    game, counts = TableConfig(seats=10).new_game(), np.zeros((25, 52))
    for hand in range(20_000):
        start_hand(game, 3, 0, hand)
        counts[np.arange(25), [*game["runout"], *game["pockets"]["cards"].ravel()]] += 1
    assert stats.chisquare(counts, axis=1).pvalue.min() > 0.001 / 25
