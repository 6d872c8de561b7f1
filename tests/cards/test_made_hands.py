import numpy as np
import pytest

from arena_envs import InputError, evaluate, hand_category
from arena_envs.cards.made_hands import MADE_HANDS, Draw, MadeHandName, draws_of, made_hand_of
from arena_envs.cards.notation import parse_cards

CASES = {
    "nothing": [
        "AhKh",
        "AhQd KsKd7c",
        "5h5d KsKdQcQh2s",
        "AhKd 7s7d7c",
        "AhAd 7s7d7c7h",
        "9h9d 5s6d7c8h9s",
        "2h3h AhKh9h7h5h",
        "2h2d KsKdKc7h7s",
    ],
    "pocket pair": ["2h2d"],
    "underpair": ["3h3d Ks9d5c"],
    "bottom pair": ["Ah5d Ks9d5c", "Ah7d KsKd7c"],
    "middle pair": ["Ah9h Ks9d5c", "QhQd Ks9d5c", "9h7d KsKd9c7s", "9h9d KsKd5c5h2s"],
    "top pair": ["Kh2d Ks9d5c", "KhQd Ks5d5c"],
    "overpair": ["AhAd Ks9d5c", "AhAd KsKd5c"],
    "two pair": ["Kh5d Ks9d5c", "KhQd KsQc2c2d"],
    "trips": ["Ah9h 9s9d5c"],
    "set": ["5h5d Ks9d5c"],
    "straight": ["Ah2d 3s4d5c", "Th2d 5s6d7c8h9s"],
    "flush": ["2h3h Kh9h5h", "Qh3d AhKh9h7h5h"],
    "full house": ["2h2d 7s7d7c", "Kh9h Ks9d9c"],
    "quads": ["7h2d 7s7d7c"],
    "straight flush": ["AhKh QhJhTh"],
}


def dealt(cards):
    return int(cards[0]), int(cards[1]), np.array(cards[2:], np.int8)


@pytest.mark.parametrize("name", MADE_HANDS)
def test_made_hands_have_the_names_that_players_give_them(name):
    for cards in CASES[name]:
        assert MADE_HANDS[made_hand_of(*dealt(parse_cards(cards)))] == name, cards


def test_names_compare_as_hands_do():
    assert sorted(map(MadeHandName, sorted(CASES))) == list(CASES)
    assert "two pair" < MadeHandName("set") <= "flush"
    assert "quads" > MadeHandName("set") >= "trips"
    with pytest.raises(InputError, match="did you mean 'top pair'"):
        assert MadeHandName("set") >= "toppair"


@pytest.mark.parametrize(
    ("cards", "draws"),
    [
        ("9h8h 7h6h2c", Draw.FLUSH_DRAW + Draw.OPEN_ENDED),
        ("9h7d Js8c5d", Draw.OPEN_ENDED),
        ("AhKd QsJc2d", Draw.GUTSHOT),
        ("Ah2d 3s4cKd", Draw.GUTSHOT),
        ("AhAd 5s6s7s8s", 0),
        ("Th2d 5s6d7c8h", Draw.GUTSHOT),
        ("9h8h 7h6h5c", Draw.FLUSH_DRAW),
        ("9h8h 7h6h2cKsKd", 0),
        ("9h8h", 0),
    ],
)
def test_known_draws(cards, draws):
    assert draws_of(*dealt(parse_cards(cards))) == draws


def test_straight_draws_are_the_outs_that_the_evaluator_finds():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(300):
        # With the suits in turn, no flush can come.
        ranks = rng.choice([12, *range(8)], 6).tolist()
        cards = [4 * rank + i % 4 for i, rank in enumerate(ranks)]
        if len(set(cards)) < 6 or hand_category(evaluate(cards)) not in ("high card", "pair"):
            continue
        outs = {
            river // 4
            for river in set(range(52)) - set(cards)
            if hand_category(value := evaluate([*cards, river])) == "straight"
            and value > evaluate([*cards[2:], river])
        }
        seen.add(len(outs))
        assert draws_of(*dealt(cards)) == min(len(outs), 2)
    assert seen >= {0, 1, 2}
