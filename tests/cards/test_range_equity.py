import json
import math
from itertools import combinations, product

import numpy as np
import pytest

from arena_envs import InputError, Range, equity, evaluate_many
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.notation import parse_cards
from arena_envs.cards.quick_equity import equity_against

# They need the same cards so often that drawing one hand after another would be far off.
CLASHING = ["AA,KK:0.2", "AKs,AQs:0.5,76s:0.05", "AhKh,KsKd:0.3,QdJd:0.1"]


def deals_of(texts, board):
    """Each deal's hole cards and weight."""
    ranges = [Range(text).weights for text in texts]
    for rows in product(*map(np.flatnonzero, ranges)):
        holes = HOLDINGS[list(rows)]
        if len({*holes.ravel(), *board}) == holes.size + len(board):
            yield holes, math.prod(weights[row] for weights, row in zip(ranges, rows, strict=True))


def brute_force(texts, board):
    shares, weights = [], []
    for holes, weight in deals_of(texts, board):
        rest = sorted(set(range(52)) - {*holes.ravel(), *board})
        boards = np.array([(*board, *more) for more in combinations(rest, 5 - len(board))])
        hands = [np.hstack([boards, np.tile(hole, (len(boards), 1))]) for hole in holes]
        values = np.array([evaluate_many(each) for each in hands])
        wins = values == values.max(axis=0)
        shares.append((wins / wins.sum(axis=0)).mean(axis=1))
        weights.append(weight)
    return np.average(shares, axis=0, weights=weights)


def quick(hole, board, text):
    return equity_against(
        *parse_cards(hole), np.array(parse_cards(board), np.int8), Range(text).weights
    )


@pytest.mark.parametrize("board", ["Qh7h2c", "Qh7h2cKc", "Qh7h2cKc3h"])
@pytest.mark.parametrize("hands", [CLASHING, ["AhKd", "QQ+,AKs:0.4,98s"]])
def test_exact_equity_of_ranges_agrees_with_brute_force(hands, board):
    result = equity(hands, board)
    assert result.shares == pytest.approx(brute_force(hands, parse_cards(board)), abs=1e-12)
    assert not any(result.se)


def test_before_the_flop_ranges_average_their_deals():
    hands = ["AhKh,AsKs:0.3,AcKd", "QQ,AdKd:0.5"]
    holes, weights = zip(*deals_of(hands, []), strict=True)
    expected = np.average([equity(each).shares for each in holes], axis=0, weights=weights)
    assert equity(hands).shares == pytest.approx(expected, abs=1e-12)


def test_equity_agrees_with_an_independent_solver(shared):
    for case in json.loads((shared / "cases" / "spots.json").read_text())["spots"]:
        result = equity(case["spot"]["ranges"], case["spot"]["board"])
        assert result.shares[0] == pytest.approx(case["equity"], abs=1e-6)


def test_hands_ranges_and_random_opponents_mix():
    board = "Qh7d2c3s"
    random = equity("AsKs", board, opponents=1).shares[0]
    for hand in ("AsKs", "as ks", "As,Ks", [51, 47], Range("AsKs")):
        assert equity([hand, "any"], board).shares[0] == pytest.approx(random)
    suited = np.mean([equity(f"A{s}K{s}", board, opponents=1).shares[0] for s in "cdhs"])
    for hands in ("AKs", Range("AKs"), ["AsKs AhKh AdKd AcKc"]):
        assert equity(hands, board, opponents=1).shares == pytest.approx([suited])


@pytest.mark.parametrize(("hands", "opponents"), [(CLASHING, 0), (CLASHING[:2], 1)])
def test_sampled_equity_of_ranges_has_an_honest_error(hands, opponents):
    exact = equity(hands, "Qh7h2c9d", opponents=opponents)
    runs = [
        equity(hands, "Qh7h2c9d", opponents=opponents, samples=500, seed=seed)
        for seed in range(600)
    ]
    shares, errors = np.array(runs).transpose(1, 0, 2)
    covered = (np.abs(shares - exact.shares) <= 1.96 * errors).mean(axis=0)
    assert not any(exact.se)
    assert ((covered >= 0.92) & (covered <= 0.98)).all()


def test_what_is_too_slow_to_count_is_sampled():
    result = equity(["22+,A2+,K9+"] * 3)
    assert 0 < max(result.se) <= 0.001
    assert result.shares == pytest.approx([1 / 3] * 3, abs=0.004)
    assert equity("AhKh", opponents=5) == equity("AhKh", opponents=5, samples=250_000)


def test_ranges_that_seldom_fit_get_fewer_deals_and_a_wider_error():
    hands, board = ["AA,KK:0.0001"] * 3, "Qh7d2c3s9d"
    result = equity(hands, board, samples=100_000)
    assert min(result.se) > 2 * math.sqrt(0.25 / 100_000)
    assert result.shares == pytest.approx([1 / 3] * 3, abs=4 * max(result.se))


def test_ranges_that_hardly_ever_fit_are_counted_if_they_can_be():
    result = equity(["AA,KK:1e-9"] * 3, "Qh7d2c3s9d", samples=1000)
    assert result.shares == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("hands", "board", "cause"),
    [
        (["AA"] * 3, "", "cannot be dealt together: "),
        (["A2+"] * 5, "", "cannot be dealt together"),
        (["AhKh", "AA"], "AsAd2c", "every hand of the range 'AA'"),
        (["AhKh", "QQ+,AKx"], "", "'AKx' in the range"),
        (["AA"], "", "2 to 10 players"),
    ],
)
def test_ranges_that_cannot_be_dealt_are_refused(hands, board, cause):
    with pytest.raises(InputError, match=cause):
        equity(hands, board)


@pytest.mark.parametrize("board", ["Qh7h2c", "Qh7h2cKc", "Qh7h2cKc3h"])
def test_quick_equity_is_exact_after_the_flop_against_a_narrow_range(board):
    expected = brute_force(["AhKd", "QQ+,AK:0.4,98s"], parse_cards(board))[0]
    assert quick("AhKd", board, "QQ+,AK:0.4,98s") == pytest.approx(expected, abs=1e-12)


def test_sampled_quick_equity_is_unbiased_and_within_its_stated_error():
    rng, text, errors = np.random.default_rng(0), "22+,A2s+,KT+:0.3,54s+:0.6,A8o+:0.1", []
    for _ in range(200):
        hole, board = np.split(rng.permutation(52)[:5], [2])
        errors.append(quick(hole, board, text) - equity([hole, text], board).shares[0])
    assert 0 < np.std(errors) < 0.01
    assert abs(np.mean(errors)) < 3 * np.std(errors) / math.sqrt(len(errors))
    assert quick("AhKh", "", "QQ") == pytest.approx(equity(["AhKh", "QQ"]).shares[0], abs=0.03)


def test_quick_equity_counts_any_two_cards_once_the_range_is_ruled_out():
    expected = equity("AhKh", "AsAd2c3c", opponents=1).shares[0]
    assert quick("AhKh", "AsAd2c3c", "AA") == pytest.approx(expected)
