"""One depth of stack in training: its tree, its regrets, and the strategy that they come to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.training.cfr.mccfr import (
    AVERAGE,
    LOSES,
    REGRET,
    STEP,
    TIES,
    WINS,
    Tables,
    iterate,
    total_weight,
)
from arena_agents.cfr.buckets import BUCKETS
from arena_agents.cfr.strategy import MAX_PROBABILITIES, Strategy, layout_of
from arena_envs.engine.codes import FLOP, RIVER
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.pots import rake_for
from arena_envs.engine.state import Rules
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record
from arena_envs.settings import SettingError
from arena_envs.solver.tree import FOLDED, Nodes, betting_tree

_MOST_NODES = 2_000_000
# A rarer action is mostly left over from the first iterations, and is dropped.
_LEAST_PROBABILITY = 0.04
_STEPS = 40  # of a stored probability; finer ones would only make the file larger


def tree_of(table: TableConfig, abstraction: Record) -> Nodes:
    game = table.new_game()
    start_hand(game, 0, 0, 0)
    if game["table"]["finished"]:
        raise SettingError((), f"with a stack of {table.stack} the blinds leave nothing to decide")
    nodes = betting_tree(game["table"], abstraction, _MOST_NODES)
    if nodes is None or layout_of(nodes).rows > MAX_PROBABILITIES:
        limit = f"{MAX_PROBABILITIES:,} probabilities"
        raise SettingError(
            ("bets",), f"they make a strategy above the limit of {limit}; list fewer"
        )
    return nodes


class Learner:
    """`table` has one stack for both seats."""

    def __init__(self, table: TableConfig, abstraction: Record) -> None:
        self.table, self.iterations = table, 0
        self._nodes = nodes = tree_of(table, abstraction)
        self._layout = layout = layout_of(nodes)
        steps = np.zeros(len(nodes), STEP)
        for field in ("first_child", "children", "seat", "street"):
            steps[field] = nodes[field]
        steps["slot"], steps["pot"] = layout.slots, nodes["pot"] / table.big_blind
        payoffs = _payoffs(nodes, nodes.copy(), table.new_game()["rules"]) / table.big_blind
        self.sums = np.zeros((layout.rows, 2), np.float32)
        self._tables = Tables(
            steps, payoffs.astype(np.float32), layout.starts, layout.widths, self.sums
        )

    @property
    def plays_after_flop(self) -> bool:
        return bool(self._layout.widths[FLOP])

    def learn(self, seed: int, iterations: range) -> float:
        """Any thread may call it. Returns the big blinds that the button won in them."""
        return iterate(self._tables, self.table.new_game(), seed, iterations.start, iterations.stop)

    def mean_regret(self) -> float:
        """Of the actions before the flop, where it is above 0, for each unit of weight."""
        regrets = self.sums[: BUCKETS[0] * self._layout.widths[0], REGRET]
        return float(regrets.clip(0).mean() / total_weight(self.iterations))

    def strategy(self) -> Strategy:
        probabilities = np.zeros(self._layout.rows, np.uint8)
        _store(self._tables, np.array(BUCKETS), probabilities)
        return Strategy(self.table.usual_stack, self.table.big_blind, self._nodes, probabilities)


@kernel
def _payoffs(nodes: Nodes, ends: Nodes, rules: Rules) -> NDArray[np.float64]:
    """`ends` is worked on: the engine's rake needs only a pot and the street that it reached."""
    payoffs = np.zeros((len(nodes), 2, 3))
    for number in range(len(nodes)):
        node, end = nodes[number], ends[number]
        if node.seat >= 0:
            continue
        stake = min(node.committed[0], node.committed[1])
        end.pot, end.street = 2 * stake, node.street if node.seat == FOLDED else RIVER
        rake = rake_for(end, rules)
        for seat in range(2):
            payoffs[number, seat, LOSES] = -stake
            payoffs[number, seat, TIES] = -rake / 2
            payoffs[number, seat, WINS] = stake - rake
            if node.seat == FOLDED:
                has_folded = nodes[node.parent].seat == seat
                payoffs[number, seat].fill(-stake if has_folded else stake - rake)
    return payoffs


@kernel
def _store(tables: Tables, buckets: NDArray[Any], probabilities: NDArray[np.uint8]) -> None:
    """The average strategy, or the present one where there is no average yet."""
    sums = tables.sums
    for step in tables.steps:
        for bucket in range(buckets[step.street] if step.children else 0):
            first = tables.starts[step.street] + bucket * tables.widths[step.street] + step.slot
            for column in (AVERAGE, REGRET):
                total = 0.0
                for row in range(first, first + step.children):
                    total += max(sums[row, column], 0)
                if total > 0:
                    for row in range(first, first + step.children):
                        share = sums[row, column] / total
                        if share >= _LEAST_PROBABILITY:
                            probabilities[row] = round(share * _STEPS)
                    break
