"""Finding out what VPIP, PFR and AGR people show, by having them play at six seats."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_agents.human.play import probabilities
from arena_envs.engine.codes import CALL_ACTION, PREFLOP
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.loop import roll
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

SEATS = 6

_TABLE = TableConfig(seats=SEATS, blinds=(50, 100), stack=10_000)
_TALLY = np.dtype([(name, "i8") for name in ("hands", "played", "raised", "bets", "calls")])


class Shown(NamedTuple):
    """One item a player. Half a count is added to each side, so none is 0, 1 or infinite."""

    vpip: NDArray[np.float64]
    pfr: NDArray[np.float64]
    agr: NDArray[np.float64]


def hold_trial(network: Record, players: NDArray[Any], lineups: NDArray[Any], seed: int) -> Shown:
    """Play a hand for each row of `lineups`, which holds SEATS indexes of PLAYERs."""
    tallies = np.zeros(len(players), _TALLY)
    _play(_TABLE.new_game(), network, players, np.ascontiguousarray(lineups), seed, tallies)
    hands = tallies["hands"] + 1
    return Shown(
        (tallies["played"] + 0.5) / hands,
        (tallies["raised"] + 0.5) / hands,
        (tallies["bets"] + 0.5) / (tallies["calls"] + 0.5),
    )


@kernel
def _play(
    game: Game,
    network: Record,
    players: NDArray[Any],
    lineups: NDArray[Any],
    seed: int,
    tallies: NDArray[Any],
) -> None:
    for hand in range(len(lineups)):
        start_hand(game, seed, 0, hand)
        _play_hand(game, network, players, lineups[hand], tallies)


@inline_kernel
def _play_hand(
    game: Game, network: Record, players: NDArray[Any], lineup: NDArray[Any], tallies: NDArray[Any]
) -> None:
    table, choices = game.table, game.choices
    played = raised = 0  # sets of seats
    while not table.finished:
        seat = table.to_act
        choices.size = 0
        probabilities(table, game.pockets[seat], network, players[lineup[seat]], choices)
        action = roll(choices, game.streams[seat])
        raises = action > CALL_ACTION
        calls = action == CALL_ACTION and table.to_call > 0
        if table.street == PREFLOP:
            played |= (raises or calls) << seat
            raised |= raises << seat
        else:
            tallies[lineup[seat]].bets += raises
            tallies[lineup[seat]].calls += calls
        play_action(game, action)
    for seat in range(SEATS):
        tally = tallies[lineup[seat]]
        tally.hands += 1
        tally.played += played >> seat & 1
        tally.raised += raised >> seat & 1
