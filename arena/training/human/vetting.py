"""Keeping `kind: shark` to people whom bots that never look at their cards cannot beat.

Many tight and aggressive people fold too much to steady betting. In life they would notice such a
bot and adapt, which the agent cannot.
"""

from typing import NamedTuple

import numpy as np

from arena.training.sparring import SparringTable
from arena.util.progress import progress
from arena_agents.human import blueprint_of
from arena_agents.human.population import KINDS, Population
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.codes import FOLD_ACTION, PREFLOP
from arena_envs.engine.config import TableConfig
from arena_envs.engine.record import new_recording
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, record_of
from arena_envs.jit.streams import Stream


class _Match(NamedTuple):
    seats: int
    size: float  # of the bot's bets and raises, in pots
    gives_up: bool  # whether it folds to any bet or raise


_MATCHES = (
    _Match(2, 1.5, gives_up=True),
    _Match(2, 0.0, gives_up=True),
    _Match(2, 1.0, gives_up=False),
    _Match(2, 3.0, gives_up=True),
    _Match(6, 1.5, gives_up=True),
    _Match(6, 0.0, gives_up=True),
)
# The hands of a match, and the most that the bot may win in bb/100. The first round is a sieve.
_ROUNDS = ((5000, -15.0), (20_000, -25.0))


def vet_sharks(population: Population, seed: int) -> None:
    """Take `is_clear` from each shark who does not beat every bot."""
    people = population.people
    sharks = np.flatnonzero((people["kind"] == KINDS.index("shark")) & people["is_clear"])
    with progress("Trying the sharks against bots", len(sharks)) as advance:
        for row in sharks:
            shark = blueprint_of(population.network, people[row])
            people["is_clear"][row] = all(
                _bot_winrate(match, shark, hands, seed, session=int(row)) <= most
                for hands, most in _ROUNDS
                for match in _MATCHES
            )
            advance(1)


@kernel
def _bot(table: Table, pocket: Pocket, params: Record, memory: Record, stream: Stream) -> int:
    is_unraised = table.street == PREFLOP and table.top_bet == table.big_blind
    if params.gives_up and table.to_call and not is_unraised:
        return FOLD_ACTION
    return pot_raise(table, params.size)


def _bot_winrate(match: _Match, shark: Blueprint, hands: int, seed: int, session: int) -> float:
    table = TableConfig(seats=match.seats, blinds=(50, 100), stack=10_000)
    bot = CompiledBlueprint(act=_bot, params=record_of(size=match.size, gives_up=match.gives_up))
    players = [Player("bot", bot, seed, session), Player("shark", shark, seed, session)]
    recording = new_recording(hands, match.seats)
    with Driver(players) as driver:
        seating = [0] + [1] * (match.seats - 1)
        SparringTable(table, driver, seating, seating).play(hands, recording)
    seats = recording.seats[: recording.used[0]["seats"]]
    return float(100 * seats["net"][seats["player"] == 0].mean() / table.big_blind)
