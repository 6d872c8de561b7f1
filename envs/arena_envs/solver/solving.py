"""Solving a subgame from Python, on several threads, and measuring the result."""

from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from arena_envs.solver.decisions import AVERAGE, BEST_RESPONSE
from arena_envs.solver.passes import begin_pass, deal_cards, end_pass, new_dealt
from arena_envs.solver.subgame import Subgame, new_workspace


class Solver:
    """Its figures are in pots at the root, and count half of that pot as each seat's own."""

    def __init__(self, game: Subgame, pool: Executor, threads: int) -> None:
        """`pool` runs all the threads but the caller's."""
        self.game, self.iterations = game, 0
        self._pool, self._dealt = pool, new_dealt(game)
        cards = len(self._dealt)
        self._shares = np.array_split(np.arange(cards), max(1, min(threads, cards)))
        self._workspaces = [new_workspace(game) for _ in self._shares]
        self._weights = [self._weights_of(seat) for seat in range(2)]
        self._pairs = self._weight_of_pairs()

    def iterate(self) -> None:
        self.iterations += 1
        for seat in range(2):
            self._pass(seat, self.iterations)

    def value(self) -> float:
        """What seat 0 wins when both play their average strategies."""
        return self._measure(0, AVERAGE)

    def best_responses(self) -> tuple[float, float]:
        """The most that each seat can win from the other's average strategy."""
        return self._measure(0, BEST_RESPONSE), self._measure(1, BEST_RESPONSE)

    def _measure(self, seat: int, play: int) -> float:
        self._pass(seat, play)
        weights = self._weights[seat]
        return float(weights @ self._workspaces[0].values[: len(weights)] / self._pairs)

    def _pass(self, seat: int, iteration: int) -> None:
        game, first, dealt = self.game, self._workspaces[0], self._dealt
        begin_pass(game, first, seat, iteration)
        others = [
            self._pool.submit(deal_cards, game, first, work, dealt, seat, iteration, share)
            for work, share in zip(self._workspaces[1:], self._shares[1:], strict=True)
        ]
        if len(dealt):
            deal_cards(game, first, first, dealt, seat, iteration, self._shares[0])
        for other in others:
            other.result()
        end_pass(game, first, dealt, seat, iteration)

    def _live(self, seat: int) -> NDArray[np.void]:
        return self.game.live[0, seat, : self.game.live_counts[0, seat]]

    def _weights_of(self, seat: int) -> NDArray[np.float64]:
        live = self._live(seat)
        return np.bincount(live["column"], live["weight"]).astype(np.float64)

    def _weight_of_pairs(self) -> float:
        """Of all the pairs of holdings that share no card."""
        own, rivals = self._live(0), self._live(1)
        by_card = np.bincount(rivals["cards"].ravel(), rivals["weight"].repeat(2), minlength=52)
        by_column = np.bincount(rivals["column"], rivals["weight"], self.game.holdings.shape[1] + 1)
        met = by_column.sum() - by_card[own["cards"]].sum(axis=1) + by_column[own["rival_column"]]
        return float(own["weight"] @ met)
