"""Solving a subgame from Python, on several threads, and measuring the result."""

from concurrent.futures import Executor

import numpy as np

from arena_envs.cards.holdings import HOLDINGS, unblocked_weights
from arena_envs.solver.decisions import BEST_RESPONSE
from arena_envs.solver.passes import begin_pass, deal_cards, end_pass, iterate_alone, new_dealt
from arena_envs.solver.runouts import ROOT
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
        weights = np.zeros((2, len(HOLDINGS)))
        self._column_weights = np.zeros(game.holdings.shape)
        for seat in range(2):
            live = game.live[ROOT, seat, : game.live_counts[ROOT, seat]]
            weights[seat, game.holdings[seat, live["column"]]] = live["weight"]
            self._column_weights[seat, live["column"]] = live["weight"]
        self._weight_of_pairs = weights[0] @ unblocked_weights(weights[1])

    def iterate(self) -> None:
        self.iterations += 1
        if len(self._workspaces) == 1:
            iterate_alone(self.game, self._workspaces[0], self._dealt, self.iterations)
            return
        for seat in range(2):
            self._pass(seat, self.iterations)

    def best_responses(self) -> tuple[float, float]:
        """The most that each seat can win from the other's average strategy."""
        return self._best_response(0), self._best_response(1)

    def _best_response(self, seat: int) -> float:
        self._pass(seat, BEST_RESPONSE)
        weights = self._column_weights[seat]
        values = self._workspaces[0].values[: len(weights)]
        return float(weights @ values / self._weight_of_pairs)

    def _pass(self, seat: int, iteration: int) -> None:
        game, first, dealt = self.game, self._workspaces[0], self._dealt
        begin_pass(game, first, seat, iteration)
        if len(dealt):
            others = [
                self._pool.submit(deal_cards, game, first, work, dealt, seat, iteration, share)
                for work, share in zip(self._workspaces[1:], self._shares[1:], strict=True)
            ]
            deal_cards(game, first, first, dealt, seat, iteration, self._shares[0])
            for other in others:
                other.result()
        end_pass(game, first, dealt, seat, iteration)
