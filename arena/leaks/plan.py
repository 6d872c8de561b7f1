"""The sessions of an experiment, as work that any worker can do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.experiment.entrants import Entrant
from arena.leaks.branching import AGENT, BRANCHING, DECISION, TALLY, play_branches
from arena.leaks.memory import may_learn
from arena.leaks.mends import Mend, mend_records
from arena.leaks.retelling import Reteller, interludes_for
from arena.runner.contest import Keep
from arena.stats.intervals import LEAST_DEALS
from arena.util.pools import Tick
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.config import TableConfig
from arena_envs.jit.records import new_record

HANDS_A_TICK = 16

# Sessions are the samples, so that the intervals hold whatever an opponent remembers.
_SESSIONS = 32
_LEAST_SESSIONS_A_TABLE = 4
_MOST_DECISIONS_A_HAND = 8  # on average over a session; any more are not tried


class Session(NamedTuple):
    number: int
    table: int
    hands: int
    mends: Sequence[Mend] = ()  # to measure; with none, it is a search


@dataclass(frozen=True)
class LeaksPlan:
    tables: list[list[Entrant]]
    config: TableConfig
    alternatives: tuple[float, ...]
    seed: int

    @property
    def blueprints(self) -> list[Blueprint]:
        return [entrant.blueprint for table in self.tables for entrant in table]

    @property
    def in_python(self) -> bool:
        return not all(isinstance(each, CompiledBlueprint) for each in self.blueprints)

    def sessions(self, hands: int, first: int, mends: Sequence[Mend] = ()) -> list[Session]:
        """About so many hands, in whole rounds of the button and equally at every table."""
        tables, seats = len(self.tables), self.config.seats
        each = max(_LEAST_SESSIONS_A_TABLE, math.ceil(_SESSIONS / tables))
        length = seats * math.ceil(max(hands / tables, LEAST_DEALS) / (each * seats))
        return [Session(first + i, i % tables, length, mends) for i in range(each * tables)]

    def players(self, table: int, session: int) -> list[Player]:
        return [
            Player(entrant.name, entrant.blueprint, self.seed, session, seat)
            for seat, entrant in enumerate(self.tables[table])
        ]

    def warm_up(self) -> None:
        for blueprint in self.blueprints:
            if isinstance(blueprint, CompiledBlueprint):
                blueprint.addresses()
        play_branches(*self._arguments(Session(0, 0, 0)))

    def play(self, work: Session, keep: Keep | None, tick: Tick) -> NDArray[Any]:
        """A TALLY for each of the session's mends, or else its DECISIONs."""
        arguments = self._arguments(work)
        games, states, _, decisions, _, tallies = arguments
        game, state = games[0], states[0]
        forgetful = [
            seat
            for seat, entrant in enumerate(self.tables[work.table])
            if seat == AGENT or not may_learn(entrant.blueprint)
        ]
        reteller = Reteller(game, state, interludes_for(forgetful, self.config, work.hands))
        with Driver(self.players(work.table, work.number), ask=reteller.ask) as driver:
            game["agents"][: self.config.seats] = driver.seated
            state["in_python"] = driver.in_python
            for first in range(0, work.hands, HANDS_A_TICK):
                state["stop"] = min(first + HANDS_A_TICK, work.hands)
                driver.run(game, play_branches, *arguments)
                tick(int(state["stop"]) - first)
        return tallies if work.mends else decisions[: state["decision_count"]].copy()

    def close(self) -> None:
        """No agent outlasts its session."""

    def _arguments(self, session: Session) -> tuple[NDArray[Any], ...]:
        state = new_record(BRANCHING)
        state["seed"] = self.seed
        state["session"] = session.number
        room = 0 if session.mends else _MOST_DECISIONS_A_HAND * session.hands
        return (
            self.config.new_game().base,
            state.base,
            np.array(self.alternatives),
            np.zeros(room, DECISION),
            mend_records(session.mends),
            np.zeros(len(session.mends), TALLY),
        )
