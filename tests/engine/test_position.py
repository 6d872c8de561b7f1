"""Copying a position, and sizing a bet in it."""

import pickle
import random

import numpy as np
import pytest

from arena_envs.agent.view import View, packed, pot_raise_total
from arena_envs.engine.codes import MAX_ACTIONS
from arena_envs.engine.dealer import play_action
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import TABLE, copy_game, copy_state, copy_table
from arena_envs.jit.records import new_record
from tests.engine.random_hands import random_action, random_game


def decisions(seed, hands):
    rng = random.Random(seed)
    for _ in range(hands):
        _, game = random_game(rng)
        while not game["table"]["finished"]:
            yield game
            play_action(game, random_action(rng, game["table"]))


def filled_table(byte):
    table = new_record(TABLE)
    table.base.view(np.uint8)[:] = byte
    return table


@pytest.mark.parametrize("entries", [0, 3, MAX_ACTIONS])
@pytest.mark.parametrize("copy", [copy_state, copy_table])
def test_a_copy_takes_every_field_and_no_more_history_than_it_says(copy, entries):
    source, target, untouched = filled_table(1), filled_table(0), filled_table(0)
    source["history_size"] = entries
    copy(source, target)
    for name in set(TABLE.names) - {"history"}:
        assert np.array_equal(target[name], source[name]), name
    copied = entries if copy is copy_table else 0
    assert np.array_equal(target["history"][:copied], source["history"][:copied])
    assert np.array_equal(target["history"][copied:], untouched["history"][copied:])


def test_copying_the_state_back_undoes_the_rest_of_a_hand():
    rng, saved = random.Random(0), new_record(TABLE)
    for game in decisions(1, 20):
        table = game["table"]
        before = packed(View(game, 0))
        copy_state(table, saved)
        while not table["finished"]:
            play_action(game, random_action(rng, table))
        copy_state(saved, table)
        assert packed(View(game, 0)) == before


def test_a_copied_game_plays_on_like_its_original_and_apart_from_it():
    for game in decisions(2, 10):
        before = game.tobytes()
        twins = copy_game(game), copy_game(pickle.loads(pickle.dumps(game)))
        for twin in twins:
            assert twin == game
            play_action(twin, random_action(random.Random(0), twin["table"]))
            assert twin != game
        assert twins[0] == twins[1]
        assert game.tobytes() == before


def test_a_view_and_a_table_give_the_same_raise():
    raises = 0
    for game in decisions(3, 40):
        view = View(game, int(game["table"]["to_act"]))
        if view.can_raise:
            raises += 1
            for fraction in (0.1, 0.5, 1.0, 2.5):
                assert pot_raise_total(view, fraction) == pot_raise(game["table"], fraction)
            assert pot_raise_total(view, np.inf) == view.max_raise_to
    assert raises > 100
