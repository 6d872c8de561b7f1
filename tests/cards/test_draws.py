import random

from arena_envs.cards.draws import has_flush_draw, straight_ranks
from arena_envs.cards.evaluator import CARD_MASKS

STRAIGHTS = [{(low + step) % 13 for step in range(5)} for low in range(-1, 9)]


def test_draws_match_a_plain_count():
    rng, seen = random.Random(0), set()
    for _ in range(5000):
        cards = rng.sample(range(52), rng.randint(3, 6))
        mask = int(CARD_MASKS[cards].sum())
        missing = [straight - {card // 4 for card in cards} for straight in STRAIGHTS]
        completing = {rank for ranks in missing if len(ranks) == 1 for rank in ranks}
        suits = [card % 4 for card in cards]
        flush_draw = 4 in (suits.count(suits[0]), suits.count(suits[1]))
        assert straight_ranks(mask) == len(completing)
        assert has_flush_draw(mask, cards[0], cards[1]) == flush_draw
        seen.add((len(completing), flush_draw))
    assert seen >= {(ranks, flush) for ranks in range(3) for flush in (False, True)}
