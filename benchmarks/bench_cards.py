"""The evaluator beside pkrbot, and exact equity beside pokerfast."""

from collections.abc import Iterator

import numpy as np
import pkrbot
from pokerfast.equity import equity as their_equity

from arena_envs import equity, evaluate_many
from arena_envs.cards.notation import CARD_NAMES
from benchmarks.harness import Row, rate


def measure() -> Iterator[Row]:
    decks = np.tile(np.arange(52, dtype=np.int8), (1_000_000, 1))
    hands = np.ascontiguousarray(np.random.default_rng(0).permuted(decks, axis=1)[:, :7])
    cards = [pkrbot.Card(name) for name in CARD_NAMES]
    their_hands = [[cards[card] for card in hand] for hand in hands[:50_000].tolist()]
    ours = rate(lambda: len(evaluate_many(hands)))
    theirs = rate(lambda: len(list(map(pkrbot.evaluate, their_hands))))
    yield Row("Seven-card evaluation", ours, "hands/s", "pkrbot", theirs, 38)

    ours = rate(lambda: bool(equity(["AhKh", "QsQd"])))
    theirs = rate(lambda: bool(their_equity(["AhKh", "QsQd"])))
    yield Row("Exact pre-flop equity", ours, "match-ups/s", "pokerfast", theirs, 0.5)
