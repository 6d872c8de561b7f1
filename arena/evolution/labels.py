"""Giving each seat of each hand a strategy, in a few passes over the log."""

import csv
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.evolution.schemes import Scheme
from arena.log.batch import Batch
from arena.log.manifest import ROOM_PLAYERS_FILE
from arena.log.reader import Log
from arena.log.roster import agent_of
from arena.log.schema import SIMULATED
from arena.stats.basics import COLUMNS, Vpip, aggression_factor, basics_of
from arena.stats.shrinkage import field_shrinkage
from arena.util.arrays import Floats, Ints
from arena.util.user_files import read_text, refuse_bad_bytes
from arena_envs.jit.kernels import kernel

# Why a seat has no label. A hand is left out for the lowest of its seats' reasons.
NOT_CHOSEN, FIRST_WINDOW, FEW_HANDS, NAMELESS = -2, -3, -4, -5

HANDS, VOLUNTARY, RAISED, BETS, CALLS = range(5)


class Labels(NamedTuple):
    """By seat."""

    same: Ints
    previous: Ints
    shrunk_same: NDArray[np.bool_]
    shrunk_previous: NDArray[np.bool_]


class AgentLabels:
    """A player's strategy is the agent behind it; in a room of `human`s alone, their kind."""

    columns: tuple[str, ...] = ("seat_player",)

    def __init__(self, log: Log, hands_by_player: Ints) -> None:
        types = {}
        if (path := log.folder / ROOM_PLAYERS_FILE).is_file():
            text = read_text(path, max_bytes=10**9)
            refuse_bad_bytes(text, path)
            rows = list(csv.DictReader(text.splitlines()))
            column = "agent"
            if len({row.get("agent") for row in rows}) == 1:
                column = "kind" if rows[0].get("type") == "human" else "type"
            types = {row.get("player"): row.get(column) for row in rows}
        agents = [
            (types.get(name) or agent_of(name)) if source == SIMULATED else name
            for name, (source, _) in zip(log.players, log.roster.keys, strict=True)
        ]
        seated = (agent for agent, hands in zip(agents, hands_by_player, strict=True) if hands)
        numbers = {agent: number for number, agent in enumerate(dict.fromkeys(seated))}
        self.strategies = tuple(numbers)
        self._of_player = np.array([*(numbers.get(agent, 0) for agent in agents), NAMELESS])

    def of(self, batch: Batch) -> Labels:
        labels = self._of_player[batch["seat_player"]]
        never = np.zeros(len(labels), bool)
        return Labels(labels, labels, never, never)


@kernel
def _number(players: NDArray[Any], seen: Ints, numbers: Ints) -> None:
    for seat in range(len(players)):
        numbers[seat] = seen[players[seat]]
        seen[players[seat]] += 1


@kernel
def _add_up(groups: Ints, facts: NDArray[Any], totals: NDArray[Any], before: NDArray[Any]) -> None:
    for seat in range(len(groups)):
        for fact in range(len(facts)):
            if len(before):
                before[seat, fact] = totals[groups[seat], fact]
            totals[groups[seat], fact] += facts[fact, seat]


class WindowLabels:
    """Labels from statistics over windows of a player's hands. Give it the batches in order.

    The last player in each array stands for all the anonymous seats, whose id is -1.
    """

    def __init__(
        self, log: Log, hands_by_player: Ints, scheme: Scheme, vpip: Vpip, shrink: bool
    ) -> None:
        self.strategies = tuple(scheme.strategies)
        self.columns = COLUMNS if shrink else ("seat_player",)
        self._scheme, self._vpip, self._shrink = scheme, vpip, shrink
        self._hands = np.append(hands_by_player, 0)
        self._full = self._hands // scheme.window
        # A player owns a slot for each full window, and one for the hands left over.
        self._first = np.append(0, np.cumsum(self._full + 1))
        self._seen = np.zeros(len(self._hands), np.int64)
        counts = np.zeros((self._first[-1], 5), np.int32)
        for batch in log.batches(COLUMNS, "Labelling players"):
            _add_up(self._slots(batch)[0], self._facts(batch), counts, counts[:0])
        self._seen[:] = 0
        self._so_far = np.zeros((len(self._hands), 5), np.int32)

        totals = np.add.reduceat(counts, self._first[:-1], dtype=np.int64)[:-1]
        self._prior = field_shrinkage(*_trials(totals))
        self._previous = np.roll(self._label(counts), 1)
        self._previous[self._first[:-1]] = FIRST_WINDOW
        leftover, known = self._first[1:] - 1, self._full > 0
        counts[leftover[known] - 1] += counts[leftover[known]]
        counts[leftover[known]] = counts[leftover[known] - 1]
        self._same = self._label(counts)
        strangers = leftover[~known]
        self._same[strangers] = self._label_shrunk(counts[strangers]) if shrink else FEW_HANDS
        self._previous[strangers] = FEW_HANDS
        self._same[-1] = self._previous[-1] = NAMELESS

    def of(self, batch: Batch) -> Labels:
        players = batch["seat_player"]
        slots, early = self._slots(batch)
        same, previous = self._same[slots], self._previous[slots]
        if not self._shrink:
            never = np.zeros(len(slots), bool)
            return Labels(same, previous, never, never)
        # With no window behind it, a seat is judged by the player's earlier hands, if any. An
        # anonymous seat has only this hand.
        facts, nameless = self._facts(batch), players < 0
        own_facts = np.ascontiguousarray(facts[:, early])
        before = np.zeros((early.sum(), 5), np.int32)
        _add_up(players[early].astype(np.int64), own_facts, self._so_far, before)
        before[nameless[early]] = 0
        previous[early] = self._label_shrunk(before)
        same[nameless] = self._label_shrunk(facts[:, nameless].T)
        return Labels(same, previous, self._full[players] == 0, early)

    def _slots(self, batch: Batch) -> tuple[Ints, NDArray[np.bool_]]:
        """Each seat's slot, and whether that is its player's first."""
        players = batch["seat_player"]
        numbers = np.empty(len(players), np.int64)
        _number(players, self._seen, numbers)
        windows = np.where(players < 0, 0, numbers // self._scheme.window)
        return self._first[:-1][players] + windows, windows == 0

    def _facts(self, batch: Batch) -> NDArray[np.int16]:
        basics = basics_of(batch)
        played, dealt = basics.vpip(self._vpip)
        return np.array([dealt, played, basics.raised, basics.bets, basics.calls], np.int16)

    def _label(self, counts: NDArray[Any]) -> Ints:
        hands = np.maximum(counts[:, HANDS], 1)
        agr = aggression_factor(counts[:, BETS], counts[:, CALLS])
        return self._scheme.label(counts[:, VOLUNTARY] / hands, counts[:, RAISED] / hands, agr)

    def _label_shrunk(self, counts: NDArray[Any]) -> Ints:
        vpip, pfr, betting = self._prior.rates(*_trials(counts)).T
        return self._scheme.label(vpip, pfr, aggression_factor(betting, 1 - betting))


def _trials(counts: NDArray[Any]) -> tuple[Floats, Floats]:
    """VPIP, PFR and the share of bets among bets and calls, as successes and opportunities."""
    opportunities = counts[:, [HANDS, HANDS, BETS]].astype(float)
    opportunities[:, -1] += counts[:, CALLS]
    return counts[:, [VOLUNTARY, RAISED, BETS]].astype(float), opportunities
