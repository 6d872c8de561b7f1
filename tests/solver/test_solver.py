import functools
import json
import math

import numpy as np
import pytest

import arena
from arena.solving import solver
from arena.solving.spot import read_spot
from arena_envs import Range
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.notation import CARD_NAMES, format_cards, parse_cards
from arena_envs.engine.betting import apply_action
from arena_envs.engine.codes import RIVER
from arena_envs.engine.sizes import BetSizes
from arena_envs.engine.state import TABLE
from arena_envs.jit.records import new_record
from arena_envs.solver.average import average_strategy
from arena_envs.solver.in_play import solve_street
from arena_envs.solver.runouts import list_runouts, symmetries_of
from arena_envs.solver.subgame import bytes_needed
from arena_envs.solver.tree import bet_abstraction, betting_tree, set_spot
from tests.solver.plain_game import PlainGame


def spot_of(board, first, second, pot=100, stack=200, bets=(0.75,), raises=("all-in",)):
    sizes = {"bets": list(bets), "raises": list(raises)}
    return {"board": board, "ranges": [first, second], "pot": pot, "stack": stack, **sizes}


# They have ties, shared combos and weights. On the turns, two suits are alike.
RIVER_SPOT = spot_of(
    "KsKh7s4s2d", "AK,77:0.3,A5s,65s,QQ", "AQs,KQs:0.5,QQ,98s", 5.5, 97.5, [0.33, 1.5], [0.8]
)
TURN_SPOT = spot_of("Qs9s5h2h", "AQs,JTs:0.5", "AQs:0.4,KsTs,55", stack=150)
TINY_STACK = spot_of("Qs9s5s2s", "AsKh,QcQd,JhTh", "KsKd,9c9d:0.5,AhQh", stack=7)
FLOP_SPOT = spot_of("9s6s2s", "AKs", "99:0.5,As7h,As7d,As7c", stack=60)


@pytest.mark.parametrize("spot", [RIVER_SPOT, TURN_SPOT, TINY_STACK])
def test_the_value_is_that_of_a_linear_program(spot):
    exact = PlainGame(spot).equilibrium_value()
    solution = arena.solve(spot, accuracy=0.01, workers=1)
    low, high = solution.value_bounds
    assert solution.exploitability <= 0.005
    assert low - 1e-4 <= exact <= high + 1e-4
    assert solution.value == pytest.approx(exact, abs=5e-5 * spot["pot"])


def assert_measured_rightly(solution, game, policy):
    pot, (low, high) = game.pot, solution.value_bounds
    assert solution.value == pytest.approx((low + high) / 2)
    assert game.value(policy, responder=0) == pytest.approx(high, abs=1e-5 * pot)
    assert game.value(policy, responder=1) == pytest.approx(low, abs=1e-5 * pot)
    assert solution.exploitability == pytest.approx(100 * (high - low) / 2 / pot)
    assert solution.exploitability > 0.1


@pytest.mark.parametrize("spot", [RIVER_SPOT, TURN_SPOT | {"stack": 60}])
def test_the_frames_of_all_lines_have_the_stated_value_and_exploitability(spot):
    solution, game = arena.solve(spot, max_iterations=12), PlainGame(spot)

    @functools.cache
    def frame_after(path, board):
        line, node = [], game.root
        for choice in path:
            line.append(solution.actions(line)[choice])
            child = node.children[choice]
            line += [CARD_NAMES[card] for card in board[node.cards : child.cards]]
            node = child
        hands = [format_cards(hand[::-1]) for hand in game.hands[node.seat]]
        return solution.strategy(line)[solution.actions(line)].reindex(hands, fill_value=0)

    assert_measured_rightly(solution, game, lambda _, *place: frame_after(*place).to_numpy().T)


def test_a_flop_has_the_stated_value_and_exploitability():
    solution, game = arena.solve(FLOP_SPOT, max_iterations=5), PlainGame(FLOP_SPOT)
    nodes = solution._game.nodes

    @functools.cache
    def strategy_after(path, board):
        number = 0
        for choice in path:
            number = int(nodes[number]["first_child"]) + choice
        return average_strategy(solution._game, number, board)[:, game.held[nodes[number]["seat"]]]

    assert_measured_rightly(solution, game, lambda _, *place: strategy_after(*place))


@pytest.mark.parametrize("size", [0.5, 1, 2])
def test_the_clairvoyance_game_has_its_closed_form(size):
    # Chen and Ankenman, The Mathematics of Poker: the nuts or nothing, against a bluff catcher.
    spot = spot_of("Kc9d7h4s2c", "AA,33", "QQ", stack=100 * size, bets=["all-in"])
    solution, bluffs = arena.solve(spot, accuracy=0.001), size / (1 + size)
    assert solution.value == pytest.approx(50 * (1 + bluffs), abs=0.005)
    assert solution.chart().loc[["AA", "33"], "all-in"].tolist() == pytest.approx([1, bluffs], 0.01)
    assert solution.frequencies("all-in")["call"] == pytest.approx(1 / (1 + size), 0.01)
    assert solution.chart("all-in").loc["QQ", ["weight", "share"]].tolist() == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("board", "ranges", "next_cards"),
    [
        ("Qs7h2d", ["AA", "KK"], 49),
        ("Qs7s2d", ["AA", "KK"], 36),
        ("QsQh2d", ["AA", "KK"], 37),
        ("Qs7s2s", ["AA", "KK"], 23),
        ("Qs7s2s", ["AA", "KK,AhKh:0.5"], 36),
        ("Qs7s2s", ["AA,JcTc", "KK,AhKh"], 49),
        ("Qs7s2s", ["AA", "KK,QsJh"], 23),  # the board blocks the odd combo
    ],
)
def test_suits_are_alike_only_where_both_ranges_agree(board, ranges, next_cards):
    spot = read_spot(spot_of(board, *ranges))
    runouts = list_runouts(spot.cards, symmetries_of(spot.cards, spot.weights))
    assert runouts[0]["children"] == next_cards
    assert runouts["chance"][1 : 1 + next_cards].sum() == pytest.approx(49 / 45)


@pytest.mark.parametrize("board", ["9s6s2s", "9s9h2d", "9s9h2s2h"])
def test_isomorphism_changes_no_value(board, monkeypatch):
    spot = spot_of(board, "AKs,TT,87s", "AQs,JJ:0.5,65s")
    merged = arena.solve(spot, max_iterations=4)
    monkeypatch.setattr(solver, "symmetries_of", lambda *_: 1)  # only the identity
    apart = arena.solve(spot, max_iterations=4)
    assert len(merged._game.runouts) < len(apart._game.runouts)
    assert merged.value_bounds == pytest.approx(apart.value_bounds, abs=0.05)


@pytest.mark.parametrize("spot", [TURN_SPOT, FLOP_SPOT])
def test_threads_change_no_figure(spot):
    one, three = (arena.solve(spot, max_iterations=10, workers=count) for count in (1, 3))
    assert (one.value, one.value_bounds) == (three.value, three.value_bounds)
    assert np.array_equal(one._game.sums, three._game.sums)


def test_the_memory_that_is_stated_is_what_is_taken():
    spot = read_spot(FLOP_SPOT)
    game = arena.solve(spot, max_iterations=1)._game
    taken = game.regrets.nbytes + game.sums.nbytes + game.live.nbytes
    stated = bytes_needed(game.nodes, game.runouts, spot.weights > 0, 1)
    assert stated == pytest.approx(taken, 0.1)


def test_spots_that_another_solver_has_solved(shared):
    for case in json.loads((shared / "cases" / "spots.json").read_text())["spots"]:
        spot = read_spot(case["spot"])
        assert (spot.tree()["seat"] >= 0).sum() == case["decision_nodes"]
        assert (spot.weights > 0).sum(axis=1).tolist() == case["combos"]
        checked_down = arena.solve(case["spot"] | {"bets": []}, max_iterations=1)
        assert checked_down.value / spot.pot == pytest.approx(case["equity"], abs=2e-6)
        if case["name"] == "river":
            value = np.mean(case["value_bounds"])
            assert arena.solve(spot).value == pytest.approx(value, abs=0.0005 * spot.pot)


def test_the_river_kernel_from_a_bet_calls_by_the_pot_odds():
    table, board = new_record(TABLE), np.array(parse_cards("Kc9d7h4s2c"), np.int8)
    set_spot(table, RIVER, 100, 100)
    apply_action(table, 100)
    nodes = betting_tree(table, bet_abstraction([[BetSizes.of([math.inf])]] * 4), 10)
    queens, kings, nothing = (Range(text).weights > 0 for text in ("QQ", "KhKd", "6h5h"))
    for bluffs, calls in [(0.45, 0), (0.55, 1)]:  # a third of the bets must be bluffs
        weights = 1e-20 * np.array([Range(f"AA,33:{bluffs}").weights, queens], np.float32)
        strategy = np.full((len(nodes), len(HOLDINGS)), np.nan, np.float32)
        solve_street(nodes, board, weights, 60, strategy)
        assert strategy[1] + strategy[2] == pytest.approx(1)
        assert strategy[2, queens] == pytest.approx(calls, abs=0.001)
        # These have no weight.
        assert strategy[2, kings] > 0.999
        assert strategy[1, nothing] > 0.999


@pytest.mark.parametrize("spot", [RIVER_SPOT, TURN_SPOT])
def test_the_kernel_gives_the_strategy_of_the_command(spot):
    spot = read_spot(spot)
    nodes, game = spot.tree(), arena.solve(spot, max_iterations=8)._game
    strategy = np.zeros((len(nodes), len(HOLDINGS)), np.float32)
    solve_street(nodes, spot.cards, spot.weights, 8, strategy)
    held = spot.weights[0] > 0
    expected = average_strategy(game, 0, spot.cards)
    assert strategy[1 : 1 + len(expected), held] == pytest.approx(expected[:, held], abs=1e-3)
