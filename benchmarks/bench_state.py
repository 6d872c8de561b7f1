"""`State.child` from Python, beside OpenSpiel's `child`."""

from collections.abc import Iterator
from typing import Any

from arena_envs import Action, State
from benchmarks.harness import Row, open_spiel_game, rate

CALL, CHILDREN = 1, 20_000


def children_rate(state: Any, action: object) -> float:
    def step() -> int:
        for _ in range(CHILDREN):
            state.child(action)
        return CHILDREN

    return rate(step)


def measure() -> Iterator[Row]:
    peer = open_spiel_game(2).new_initial_state()
    for card in range(4):
        peer.apply_action(card)
    ours = children_rate(State.deal(seats=2, seed=0), Action.call())
    yield Row("State.child", ours, "children/s", "OpenSpiel", children_rate(peer, CALL), 0.34)
