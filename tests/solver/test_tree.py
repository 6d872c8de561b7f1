import math

import numpy as np
import pytest

from arena.solving.spot import POT_UNITS, read_spot
from arena_envs.engine.betting import clear_table, open_round, post
from arena_envs.engine.codes import BIG_BLIND, BOARD_SIZES, RIVER, SMALL_BLIND
from arena_envs.engine.sizes import BetSizes
from arena_envs.engine.state import TABLE
from arena_envs.jit.records import new_record
from arena_envs.solver.tree import (
    FOLDED,
    NODE,
    SHOWDOWN,
    bet_abstraction,
    betting_tree,
    child_by_action,
    grow_tree,
    set_spot,
)
from tests.solver.plain_game import plain_tree

POT_OR_ALL_IN = [[BetSizes.of([1, math.inf])]] * 4


def actions_at(nodes, number):
    return nodes["action"][nodes["parent"] == number].tolist()


def river(pot=100, stack=1000):
    table = new_record(TABLE)
    set_spot(table, RIVER, pot, stack)
    return table


@pytest.mark.parametrize("board", ["2c3c4c", "2c3c4c5c", "2c3c4c5c6c"])
@pytest.mark.parametrize(
    ("pot", "stack", "bets", "raises"),
    [
        (100, 500, [0.5, 1], ["all-in"]),
        (5.5, 97.5, [0.33, 1.25], [0.7]),
        (3, 14, [1, "all-in"], [0.1, 1]),  # the small raise is lifted to the least legal one
        (3, 4, [1 / 3, 2, 3], []),
        (0.3, 0.3 + 0.9, [1], [1]),  # the second bet is the stack, but for rounding
        (100, 1, [0.5], ["all-in"]),
        (100, 100, [], []),
    ],
)
def test_the_tree_is_that_of_a_plain_builder(board, pot, stack, bets, raises):
    spot = {"board": board, "pot": pot, "stack": stack, "bets": bets, "raises": raises}
    nodes = read_spot(spot | {"ranges": ["AA", "KK"]}).tree()
    queue = [plain_tree(spot)]
    for number, plain in enumerate(queue):
        node = nodes[number]
        assert node["seat"] == {"folded": FOLDED, "showdown": SHOWDOWN}.get(plain.seat, plain.seat)
        assert np.allclose(node["committed"] / POT_UNITS * pot, plain.paid)
        assert node["pot"] == POT_UNITS + node["committed"].sum()
        assert node["seat"] == SHOWDOWN or BOARD_SIZES[node["street"]] == plain.cards
        assert (node["first_child"], node["children"]) == (len(queue), len(plain.children))
        assert (nodes["parent"][len(queue) :][: node["children"]] == number).all()
        queue += plain.children
    assert len(queue) == len(nodes)


def test_a_line_is_in_the_tree_whatever_its_sizes():
    nodes, line = np.zeros(200, NODE), np.array([0, 37, 111])
    count = grow_tree(river(), bet_abstraction(POT_OR_ALL_IN), line, new_record(TABLE), nodes)
    nodes = nodes[:count]
    checked = child_by_action(nodes, 0, 0)
    bet = child_by_action(nodes, checked, 37)
    assert actions_at(nodes, 0) == [0, 100, 1000]
    assert actions_at(nodes, checked) == [0, 37, 100, 1000]
    assert actions_at(nodes, bet) == [-1, 0, 111, 211, 1000]
    assert nodes[bet]["fraction"] == pytest.approx(0.37)
    assert child_by_action(nodes, 0, 37) == -1


def test_a_raise_that_leaves_little_behind_is_all_in():
    abstraction = bet_abstraction([[BetSizes.of([0.5, 1])]] * 4, least_behind=0.2)
    nodes = betting_tree(river(stack=150), abstraction, 100)
    assert actions_at(nodes, 0) == [0, 50, 150]
    assert nodes["all_in"][1:4].tolist() == [False, False, True]


@pytest.mark.parametrize(("limps", "opening"), [(True, [-1, 0, 6, 20]), (False, [-1, 6, 20])])
def test_the_small_blind_may_be_kept_from_limping(limps, opening):
    table = new_record(TABLE)
    table["starting_stacks"][:2] = 20
    clear_table(table, 2, 0, 2)
    post(table, 0, SMALL_BLIND, 1)
    post(table, 1, BIG_BLIND, 2)
    open_round(table, 1)
    nodes = betting_tree(table, bet_abstraction(POT_OR_ALL_IN, limps), 1000)
    assert actions_at(nodes, 0) == opening
    assert actions_at(nodes, child_by_action(nodes, 0, 6)) == [-1, 0, 18, 20]


def test_a_tree_that_does_not_fit_is_none():
    abstraction = bet_abstraction(POT_OR_ALL_IN)
    size = len(betting_tree(river(), abstraction, 1000))
    assert len(betting_tree(river(), abstraction, size)) == size
    assert betting_tree(river(), abstraction, size - 1) is None
