"""The search, on made-up decisions whose true gains are known."""

import numpy as np

from arena.leaks.branching import DECISION
from arena.leaks.features import Betting, Feature, Move
from arena.leaks.mends import CALL_INSTEAD, FOLD_INSTEAD
from arena.leaks.search import choose_mends
from arena.leaks.wording import spot_words
from arena_envs.engine.codes import RIVER


def test_two_leaks_of_one_move_are_both_chosen_and_each_only_once():
    """On the river, a bet beats a check with the worst hands and the best, in either size."""
    rng = np.random.default_rng(0)
    decisions = np.zeros(20_000, DECISION)
    features = decisions["features"]
    features[:] = rng.integers(2, size=features.shape)
    features[:, Feature.STREET] = RIVER
    features[:, Feature.MOVE] = Move.CALL
    features[:, Feature.BETTING] = rng.integers(Betting.OWES_BLIND, size=len(decisions))
    features[:, Feature.STRENGTH] = steps = rng.integers(20, size=len(decisions))
    gains = np.select([steps < 4, steps >= 16], [3, 4], -3) + rng.normal(0, 5, len(decisions))
    decisions["gains"][:, 2] = 0.8 * gains
    decisions["gains"][:, 3] = gains + 0.2

    mends = choose_mends(decisions, (FOLD_INSTEAD, CALL_INSTEAD, 0.5, 1.0))
    assert [(spot_words(mend), mend.does, mend.better, mend.size) for mend in mends[:2]] == [
        (f"on the river, with no bet to call, with a hand strength of {words}", "check", "bet", 1)
        for words in ("0.8 or more", "less than 0.2")
    ]
    assert len(mends) == 2
