"""Playing for every seat that the learner has, and crediting each decision to its own seat.

Stable-Baselines3 takes a table's steps to be one player's, so it cannot gather these itself.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from arena.training.ppo.hidden_cards import write_hidden_cards
from arena.training.ppo.model import Policy
from arena.training.ppo.settings import Parameters
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.rivals import effective_stack
from arena_envs.engine.sizes import MASKED
from arena_envs.jit.kernels import kernel
from arena_envs.rl.tables import Tables

# Amounts are in big blinds.
NOTE = np.dtype(
    [
        ("table", "i8"),
        ("seat", "i8"),
        ("sunk", "f8"),  # what the seat had put in
        ("pot", "f8"),
        ("stake", "f8"),  # the critic's unit: between the pot and the most that it can come to
        ("action", "i8"),
        ("log_chance", "f4"),
        ("value", "f4"),  # what the critic expects the seat to win from here, in stakes
        ("ends_hand", "?"),
        ("won", "f8", (MAX_SEATS,)),  # by seat, if it does
    ],
    align=True,
)


class Decisions(NamedTuple):
    """A row for each, in the order of play."""

    rows: NDArray[np.float32]  # the observation, and then what only the critic is told
    masks: NDArray[np.bool_]
    notes: NDArray[Any]

    def where(self, chosen: NDArray[np.bool_] | slice) -> "Decisions":
        return Decisions(self.rows[chosen], self.masks[chosen], self.notes[chosen])


class Rollouts:
    def __init__(self, tables: Tables, policy: Policy, parameters: Parameters, seed: int) -> None:
        self._tables, self._policy, self._parameters = tables, policy, parameters
        self._rng = np.random.default_rng(seed)
        self._observations = tables.reset(seed, None).observations
        self._from_menu = np.full(parameters.tables, MASKED)
        self._unfinished = self._blank(0)

    def _blank(self, count: int) -> Decisions:
        rows = np.empty((count, self._policy.features_dim), np.float32)
        masks = np.empty((count, self._tables.menus.shape[1]), np.bool_)
        return Decisions(rows, masks, np.zeros(count, NOTE))

    def gather(self) -> tuple[Decisions, NDArray[np.float64]]:
        """Play a rollout, and give the decisions of the hands that ended in it.

        Beside them, for each opponent: what seat 0 won with it on its left, and in how many hands.
        """
        results = np.zeros((len(self._tables.opponents), 2))
        count, kept = self._parameters.tables, len(self._unfinished.notes)
        played = self._blank(kept + count * self._parameters.rollout)
        for whole, part in zip(played, self._unfinished, strict=True):
            whole[:kept] = part
        for start in range(kept, len(played.notes), count):
            self._step(played.where(slice(start, start + count)), results)
        finished = _in_finished_hands(played.notes, count)
        self._unfinished = played.where(~finished)
        return played.where(finished), results

    def _step(self, step: Decisions, results: NDArray[np.float64]) -> None:
        tables, notes = self._tables, step.notes
        step.rows[:, : self._parameters.size] = self._observations
        if self._parameters.critic_sees_cards:
            write_hidden_cards(tables.games, step.rows)
        step.masks[:] = tables.menus != MASKED
        with torch.no_grad():
            rows, masks = (torch.as_tensor(each, device=self._policy.device) for each in step[:2])
            log_chances = self._policy.log_chances(rows, masks).numpy(force=True)
            notes["value"] = self._policy.predict_values(rows).numpy(force=True)[:, 0]
        dice = self._rng.random(len(notes))
        _decide(tables.games, tables.slots, log_chances, dice, notes)
        tables.take(notes["action"].copy(), self._from_menu)
        on_left = tables.seating[:, 1].copy()
        outcome = tables.run()
        results[:, 0] += np.bincount(on_left, outcome.won[:, 0], len(results))
        results[:, 1] += np.bincount(on_left, outcome.hands, len(results))
        notes["ends_hand"] = outcome.ended
        notes["won"][:, : outcome.won.shape[1]] += outcome.won
        self._observations = outcome.observations


@kernel
def _decide(
    games: NDArray[Any],
    slots: NDArray[Any],
    log_chances: NDArray[np.float32],
    dice: NDArray[np.float64],
    notes: NDArray[Any],
) -> None:
    for i in range(len(games)):
        table, note = games[i].table, notes[i]
        note.table, note.seat = i, table.to_act
        note.sunk = table.committed[table.to_act] / table.big_blind
        note.pot = table.pot / table.big_blind
        most = note.pot + 2 * effective_stack(table, table.to_act) / table.big_blind
        note.stake = math.sqrt(note.pot * most) / 2
        left = dice[i]
        for action in range(log_chances.shape[1]):
            chance = math.exp(log_chances[i, action])
            if chance > 0 and left >= 0:
                note.action, note.log_chance = action, log_chances[i, action]
            left -= chance
        # Hands that ended before the learner's turn are paid with this step, and are not its doing.
        for seat in range(table.seats):
            note.won[seat] = -slots[i].owed[seat]


@kernel
def _in_finished_hands(notes: NDArray[Any], tables: int) -> NDArray[np.bool_]:
    finished, has_ended = np.empty(len(notes), np.bool_), np.zeros(tables, np.bool_)
    for i in range(len(notes) - 1, -1, -1):
        has_ended[notes[i].table] |= notes[i].ends_hand
        finished[i] = has_ended[notes[i].table]
    return finished


@kernel
def advantages_of(notes: NDArray[Any], tables: int, gae_lambda: float) -> NDArray[np.float64]:
    """Generalised advantages (Schulman et al., 2016) in big blinds, along each seat's own turns.

    Nothing is discounted: a chip won on the river is worth as much as one won now.
    """
    advantages = np.empty(len(notes))
    expected = np.zeros((tables, MAX_SEATS))  # each seat's net, as its later turns tell it
    for i in range(len(notes) - 1, -1, -1):
        note = notes[i]
        if note.ends_hand:
            for seat in range(MAX_SEATS):
                expected[note.table, seat] = note.won[seat]
        net = note.value * note.stake - note.sunk
        advantages[i] = expected[note.table, note.seat] - net
        expected[note.table, note.seat] = net + gae_lambda * advantages[i]
    return advantages
