import itertools
from collections import Counter

import numpy as np
import pytest

from arena.winrate.card_luck import HOLE_LUCK, street_luck
from arena.winrate.flops import FLOP_CLASSES, flop_class
from arena.winrate.generate import table_row
from arena.winrate.starting_hands import EQUITIES, FLOP_COUNTS, FLOP_WORTH
from arena_envs.cards.holdings import COMBINATIONS
from arena_envs.cards.notation import STARTING_HANDS, parse_cards
from arena_envs.cards.strength import PREFLOP_EQUITY


@pytest.mark.parametrize("name", ["AA", "T9s", "72o"])
def test_the_shipped_table_is_what_the_generator_makes(name):
    hand = STARTING_HANDS.index(name)
    row = table_row(hand)
    assert (row["flop_counts"] == FLOP_COUNTS[hand]).all()
    assert row["flop_worth"] == pytest.approx(FLOP_WORTH[hand])
    assert row["equities"] == pytest.approx(EQUITIES[hand])


def test_the_flops_add_up_to_the_known_counts_of_five_card_hands():
    assert (FLOP_COUNTS.sum(axis=1) == 19_600).all()
    made = Counter()
    # Each set of five cards splits into hole cards and a flop in ten ways.
    for name, count in zip(FLOP_CLASSES, COMBINATIONS @ FLOP_COUNTS // 10, strict=True):
        made[name.split(",")[0]] += count
    known = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5108, 3744, 624, 36, 4]
    assert list(made.values()) == known


def test_sampled_equities_agree_with_the_exact_ones():
    assert np.sqrt(np.mean((EQUITIES[:, 0] - PREFLOP_EQUITY) ** 2)) < 0.001
    assert np.abs(COMBINATIONS @ EQUITIES / 1326 - 1 / np.arange(2, 7)).max() < 3e-4


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("AhKd 9c6s2h", "high card, no draw"),
        ("Ah2d 3c5sKh", "high card, straight draw"),
        ("KhAd 2c3s9h", "high card, no draw"),
        ("AhKh 9h6h2c", "high card, flush draw"),
        ("9h8h 7h6h9c", "pair, straight and flush draw"),
        ("9h8d 9c8s2h", "two pair"),
        ("AhKh QhJhTh", "royal flush"),
    ],
)
def test_flop_classes(cards, name):
    first, second, *board = parse_cards(cards)
    assert FLOP_CLASSES[flop_class(first, second, np.array(board, np.int8))] == name


@pytest.mark.parametrize("cards", ["AhKh", "Ah5d 9h6h2c", "7c7d 9h6h2h", "AsJh 9h6h2s3s"])
def test_luck_averages_to_zero_over_the_unseen_cards(cards):
    first, second, *board = seen = parse_cards(cards)
    deals = itertools.combinations(set(range(52)) - set(seen), 1 if board else 3)
    street = len(board) - 1 if board else 1
    luck = [street_luck(first, second, np.array([*board, *new], np.int8), street) for new in deals]
    assert np.abs(np.mean(luck, axis=0)).max() < 1e-9 < np.std(luck, axis=0).min()


def test_hole_luck_averages_to_zero():
    assert np.abs(COMBINATIONS @ HOLE_LUCK).max() < 1e-9
