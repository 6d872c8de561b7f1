import itertools
from pathlib import Path

import numba
import numpy as np
import pokerkit
import pytest

from arena_envs import InputError, evaluate, evaluate_many, hand_category
from arena_envs.cards import evaluator
from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, CATEGORIES, value_of
from arena_envs.cards.generate import evaluator_tables, sevens_tables, strength_tables
from arena_envs.cards.notation import format_cards

SEVEN_CARD_TOTALS = {
    "high card": 23_294_460,
    "pair": 58_627_800,
    "two pair": 31_433_400,
    "three of a kind": 6_461_620,
    "straight": 6_180_020,
    "flush": 4_047_644,
    "full house": 3_473_184,
    "four of a kind": 224_848,
    "straight flush": 41_584,
}


@numba.njit
def count_values(first, cards_left, key, mask, counts):
    for card in range(first, 52):
        if cards_left == 1:
            counts[value_of(key + CARD_KEYS[card], mask | CARD_MASKS[card])] += 1
        else:
            more = key + CARD_KEYS[card], mask | CARD_MASKS[card]
            count_values(card + 1, cards_left - 1, *more, counts)


def test_every_seven_card_hand_falls_in_the_known_categories():
    counts = np.zeros(7463, np.int64)
    count_values(0, 7, 0, 0, counts)
    totals = dict.fromkeys(CATEGORIES, 0)
    for value in np.flatnonzero(counts):
        totals[hand_category(value)] += counts[value]
    assert totals == SEVEN_CARD_TOTALS
    assert counts.sum() == 133_784_560
    assert np.count_nonzero(counts) == 4824


@pytest.mark.parametrize("size", [5, 6, 7])
def test_values_agree_with_pokerkit(size):
    hands = np.random.default_rng(size).random((300, 52)).argsort()[:, :size]
    theirs = [pokerkit.StandardHighHand.from_game(format_cards(hand)).entry.index for hand in hands]
    assert (evaluate_many(hands) - 1).tolist() == theirs


def many_sevens(count):
    decks = np.tile(np.arange(52, dtype=np.int8), (count, 1))
    return np.random.default_rng(0).permuted(decks, axis=1)[:, :7]


def test_many_hands_at_once_have_the_values_that_they_have_a_few_at_a_time():
    ranks = np.array(list(itertools.combinations_with_replacement(range(13), 7)))
    every_rank_set = 4 * ranks[(ranks[:, :3] != ranks[:, 4:]).all(axis=1)] + np.arange(7) % 4
    shuffled = np.random.default_rng(0).permuted(every_rank_set, axis=1)
    hands = np.concatenate([shuffled, many_sevens(30_000)])
    few = [evaluate_many(each) for each in np.array_split(hands, 100)]
    assert np.array_equal(evaluate_many(hands), np.concatenate(few))


@pytest.mark.parametrize("row", [0, 1023, 1500, 2099])
def test_a_bad_row_among_many_is_named(row):
    hands = many_sevens(2100)
    for place in range(7):
        for card in (52, 127, -1, -128, *np.delete(hands[row], place)):
            spoilt = hands.copy()
            spoilt[row, place] = card
            with pytest.raises(InputError, match=f"row {row} "):
                evaluate_many(spoilt)


def test_the_wheel_is_the_lowest_straight():
    assert evaluate("AsAdAc Kh Qh") < evaluate("As2d3c4h5h") < evaluate("2d3c4h5h6s")


@pytest.mark.parametrize("row", [[0, 1, 2, 3, 3], [0, 1, 2, 3, 52], [0, 1, 2, 3, -1], [0, 1, 2, 3]])
def test_rows_that_are_not_hands_are_refused(row):
    with pytest.raises(InputError):
        evaluate_many([row])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "generate"),
    [
        ("evaluator.npz", evaluator_tables),
        ("sevens.npz", sevens_tables),
        ("strength.npz", strength_tables),
    ],
)
def test_the_shipped_tables_are_what_the_generator_makes(file, generate):
    with np.load(Path(evaluator.__file__).with_name(file)) as shipped:
        for name, table in generate().items():
            assert np.array_equal(shipped[name], table)
