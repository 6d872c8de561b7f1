from itertools import combinations

import numpy as np
import pytest

from arena_envs import InputError, equity, evaluate_many, hand_strength
from arena_envs.cards.holdings import HOLDINGS, starting_hand
from arena_envs.cards.notation import parse_cards
from arena_envs.cards.strength import PREFLOP_EQUITY


def values_on(boards, hole):
    return evaluate_many(np.hstack([boards, np.broadcast_to(hole, (len(boards), 2))]))


def test_known_strength_and_equity():
    assert hand_strength("AhKh", "Qh7d2c") == pytest.approx(0.5962072, abs=5e-8)
    assert equity(["AhKh", "QsQd"]).shares[0] == pytest.approx(0.4621446, abs=5e-8)


@pytest.mark.parametrize("board_size", [3, 4, 5])
@pytest.mark.parametrize("suits", [1, 2, 4])
def test_strength_agrees_with_brute_force(board_size, suits):
    rng = np.random.default_rng([board_size, suits])
    for _ in range(60):
        board = rng.choice([card for card in range(52) if card % 4 < suits], board_size, False)
        hole = rng.choice(np.setdiff1d(range(52), board), 2, False)
        others = HOLDINGS[~np.isin(HOLDINGS, [*board, *hole]).any(axis=1)]
        theirs = values_on(np.tile(board, (len(others), 1)), others)
        mine = values_on(board[None], hole)[0]
        expected = np.mean(theirs < mine) + np.mean(theirs == mine) / 2
        assert hand_strength(hole, board) == pytest.approx(expected)


def test_preflop_strength_is_a_percentile():
    assert hand_strength("AsAh") == pytest.approx(1 - 3 / 1326)
    assert hand_strength("3s2h") == pytest.approx(6 / 1326)
    assert np.mean([hand_strength(hole) for hole in HOLDINGS]) == pytest.approx(0.5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "published"), [("AsAh", 0.8520), ("3s2h", 0.3230), ("AsKs", 0.6704)]
)
def test_the_preflop_table_holds_exact_equities(hand, published):
    stored = PREFLOP_EQUITY[starting_hand(*parse_cards(hand))]
    assert stored == pytest.approx(equity(hand, opponents=1).shares[0], abs=1e-12)
    assert stored == pytest.approx(published, abs=5e-5)


def test_a_random_hand_has_half_the_equity():
    equities = [PREFLOP_EQUITY[starting_hand(*hole)] for hole in HOLDINGS]
    assert np.mean(equities) == pytest.approx(0.5, abs=1e-12)


@pytest.mark.parametrize(("players", "board_size"), [(2, 3), (3, 3), (6, 4), (10, 0), (4, 5)])
def test_exact_equity_agrees_with_brute_force(players, board_size):
    deck = np.random.default_rng(players).permutation(52)
    holes, board = deck[: 2 * players].reshape(-1, 2), deck[52 - board_size :]
    rest = deck[2 * players : 52 - board_size]
    boards = np.array([(*board, *more) for more in combinations(rest, 5 - board_size)])
    values = np.array([values_on(boards, hole) for hole in holes])
    wins = values == values.max(axis=0)
    assert equity(holes, board).shares == pytest.approx((wins / wins.sum(axis=0)).mean(axis=1))


def test_sampled_equity_has_an_honest_error():
    exact = equity("AhKh", "Qh7d2c", opponents=1).shares[0]
    runs = [equity("AhKh", "Qh7d2c", opponents=1, samples=500, seed=seed) for seed in range(600)]
    covered = np.mean([abs(run.shares[0] - exact) <= 1.96 * run.se[0] for run in runs])
    assert 0.92 <= covered <= 0.98


@pytest.mark.parametrize(
    ("hands", "board", "cause"),
    [
        (["AhKh", "AhQd"], "", "twice"),
        (["AhKh", "Qd"], "", "two hole"),
        (["AhKx"], "", "not a card"),
    ],
)
def test_impossible_deals_are_refused(hands, board, cause):
    with pytest.raises(InputError, match=cause):
        equity(hands, board)
