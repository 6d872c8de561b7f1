"""The cfr trainer where the answer is known: only push or fold, at 10 big blinds."""

import functools
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import arena
from arena_agents.cfr.strategy import layout_of, load_strategies
from arena_envs import equity
from arena_envs.cards.holdings import COMBINATIONS, HOLDINGS, starting_hand
from arena_envs.cards.isomorphism import RENAMINGS
from studies.page import table, write_page

STACK = 10
KNOWN = {"value": -0.04537, "pushes": 0.583, "calls": 0.374}

PAGE = """\
# The cfr trainer at push or fold

With only push or fold at 10 big blinds, the equilibrium is known. This trains
[push-fold.yaml](../../experiments/push-fold.yaml), and works out the stored strategy's value and
exploitability exactly, over every pair of holdings and every board. Hands at the margin gain or
lose next to nothing by pushing, so the share that is pushed settles more slowly than the value.

{figures}
"""


def pushes_and_calls(path: Path) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By starting hand. The root's second child is the push, and that one's is the call."""
    (strategy,) = load_strategies(path)
    rows = strategy.probabilities.reshape(len(COMBINATIONS), -1).astype(float)
    slots = layout_of(strategy.nodes).slots[strategy.nodes["seat"] >= 0]
    pushes, calls = (rows[:, slot + 1] / rows[:, slot : slot + 2].sum(axis=1) for slot in slots)
    return pushes, calls


@functools.cache
def _equity(cards: tuple[int, ...]) -> float:
    return equity([cards[:2], cards[2:]]).shares[0]


def matchups() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The probability of each pair of starting hands, and the first one's equity."""
    pairs, shares = np.zeros((2, len(COMBINATIONS), len(COMBINATIONS)))
    hands = [starting_hand(*holding) for holding in HOLDINGS]
    for own, holding in dict(zip(hands, HOLDINGS, strict=True)).items():
        for other, theirs in zip(hands, HOLDINGS, strict=True):
            if other >= own and not {*holding} & {*theirs}:
                renamed = np.sort(RENAMINGS[:, [holding, theirs]], axis=2).reshape(-1, 4)
                pairs[own, other] += COMBINATIONS[own]
                shares[own, other] += COMBINATIONS[own] * _equity(min(map(tuple, renamed.tolist())))
    shares = shares + np.triu(pairs - shares, 1).T
    pairs = pairs + np.triu(pairs, 1).T
    return pairs / pairs.sum(), shares / pairs


def study() -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        pushes, calls = pushes_and_calls(arena.train("push-fold", folder)[0])
    pairs, shares = matchups()
    called, folded = pairs * STACK * (2 * shares - 1), -0.5 * pairs.sum(axis=1)
    pushed = called @ calls + pairs @ (1 - calls)
    value = pushes @ pushed + (1 - pushes) @ folded
    best_pusher = np.maximum(pushed, folded).sum()
    best_caller = np.minimum(pushes @ called, pushes @ pairs).sum() + (1 - pushes) @ folded
    weights = COMBINATIONS / COMBINATIONS.sum()
    return [
        ["The small blind's value, in big blinds", f"{value:.5f}", f"{KNOWN['value']:.5f}"],
        ["It pushes", f"{weights @ pushes:.1%}", f"{KNOWN['pushes']:.1%}"],
        ["The big blind calls", f"{weights @ calls:.1%}", f"{KNOWN['calls']:.1%}"],
        ["Exploitability, in bb/100", f"{50 * (best_pusher - best_caller):.3f}", "0"],
    ]


if __name__ == "__main__":
    write_page(__file__, PAGE.format(figures=table(["", "Trained", "Known"], study())))
