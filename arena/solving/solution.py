"""A solved spot, and its strategy at any decision."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from arena.solving.lines import Decision, Line, action_names, chips, follow
from arena.solving.spot import Spot
from arena_envs.cards.holdings import HOLDINGS, blocked_by, starting_hand, unblocked_weights
from arena_envs.cards.notation import STARTING_HANDS, format_cards
from arena_envs.engine.codes import BOARD_SIZES
from arena_envs.errors import InputError
from arena_envs.solver.average import average_strategy
from arena_envs.solver.subgame import Subgame

if TYPE_CHECKING:
    import pandas as pd

PLAYERS = ("first player", "second player")
_LEAST_PROBABILITY = 1e-9  # so that a line that is never played still has its hands


@dataclass(frozen=True)
class Solution:
    value: float  # the chips that the first player takes from the pot, less what they put in
    value_bounds: tuple[float, float]  # an equilibrium's is between these, and `value` midway
    exploitability: float  # the mean gain of the two best responses, in percent of the pot
    iterations: int
    seconds: float
    spot: Spot = field(repr=False)
    _game: Subgame = field(repr=False, compare=False)

    def strategy(self, line: Line = "") -> "pd.DataFrame":
        """A row for each hand of the player to act after a line, with each action's probability.

        `weight` is how much of the hand is still in the range. `share` is the chance that the
        player holds it here, given the cards that the other range blocks.
        """
        import pandas as pd

        nodes = self._game.nodes
        decision = follow(self.spot, nodes, line)
        seat = nodes[decision.node]["seat"]
        weights = self._ranges_at(decision)
        shares = weights[seat] * unblocked_weights(weights[1 - seat])
        if not shares.any():
            raise InputError(f"after {decision.line}, the board leaves no pair of hands")
        held = np.flatnonzero(weights[seat])[::-1]
        frame = pd.DataFrame(
            {
                "starting_hand": [STARTING_HANDS[starting_hand(*pair)] for pair in HOLDINGS[held]],
                "weight": weights[seat, held],
                "share": shares[held] / shares.sum(),
            },
            pd.Index([format_cards(pair[::-1]) for pair in HOLDINGS[held]], name="hand"),
        )
        probabilities = average_strategy(self._game, decision.node, decision.board)
        frame[self.actions(line)] = probabilities[:, held].T.astype(float)
        return frame

    def chart(self, line: Line = "") -> "pd.DataFrame":
        """The same for the 169 starting hands, row by row as in the 13 × 13 chart.

        `weight` is the mean over the combos that the board leaves. Probabilities are missing for
        a hand that is not in the range.
        """
        frame, actions = self.strategy(line), self.actions(line)
        board = follow(self.spot, self._game.nodes, line).board
        left = HOLDINGS[~blocked_by(board)]
        combos = np.bincount([starting_hand(*pair) for pair in left], minlength=len(STARTING_HANDS))
        frame[actions] = frame[actions].mul(frame["weight"], axis=0)
        chart = frame.groupby("starting_hand").sum().reindex(STARTING_HANDS, fill_value=0.0)
        chart[actions] = chart[actions].div(chart["weight"], axis=0)
        chart["weight"] /= np.maximum(combos, 1)
        return chart

    def frequencies(self, line: Line = "") -> dict[str, float]:
        """How often the player takes each action, over the whole range."""
        frame = self.strategy(line)
        return {action: float(frame["share"] @ frame[action]) for action in self.actions(line)}

    def actions(self, line: Line = "") -> list[str]:
        nodes = self._game.nodes
        return action_names(self.spot, nodes, follow(self.spot, nodes, line).node)

    def caption(self, line: Line = "") -> str:
        """Who is to act, and where."""
        decision = follow(self.spot, self._game.nodes, line)
        node = self._game.nodes[decision.node]
        board, pot = format_cards(decision.board, " "), chips(self.spot, node["pot"])
        caption = f"The {PLAYERS[node['seat']]} on {board}, with {pot:,g} in the pot"
        if decision.line:
            caption += f"\nafter {decision.line} (played {self.reach(line):.1%} of the time)"
        return caption

    def reach(self, line: Line = "") -> float:
        """The chance that the players follow a line, given its cards."""
        decision = follow(self.spot, self._game.nodes, line)
        here, at_root = self._ranges_at(decision), self._ranges_at(decision._replace(node=0))
        pairs = at_root[0] @ unblocked_weights(at_root[1])
        return float(here[0] @ unblocked_weights(here[1]) / pairs) if pairs else 0.0

    def _ranges_at(self, decision: Decision) -> NDArray[np.float64]:
        nodes, number = self._game.nodes, decision.node
        weights = self.spot.weights.astype(np.float64)
        weights[:, blocked_by(decision.board)] = 0
        while number > 0:
            before = int(nodes[number]["parent"])
            parent = nodes[before]
            board = decision.board[: BOARD_SIZES[parent["street"]]]
            taken = average_strategy(self._game, before, board)[number - parent["first_child"]]
            weights[parent["seat"]] *= np.maximum(taken, _LEAST_PROBABILITY)
            number = before
        return weights
