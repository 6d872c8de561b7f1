"""Playing one session of a card room's life. Sessions are independent, so any worker can."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.cardroom.collusion import advance_with_cheats, choose_cheats
from arena.cardroom.seating import Seating, new_seating, post_to_join, seat_players, settle_up
from arena.cardroom.site import Site
from arena.cardroom.timetable import Timetable, plan_hands
from arena.experiment.pool import Pool
from arena.log.batch import Batch
from arena.log.notes import Note
from arena.log.played import batch_of_played
from arena.log.schema import SCHEMA
from arena.util.pools import Tick
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.referee import Referee
from arena_envs.agent.session import HAND_ENDED, Driver, Player
from arena_envs.engine.betting import left_of
from arena_envs.engine.dealer import deal_cards, post_blinds
from arena_envs.engine.loop import FINISHED, teach_agents
from arena_envs.engine.record import (
    Recording,
    clear_recording,
    has_room,
    new_recording,
    record_hand,
)
from arena_envs.jit.kernels import kernel
from arena_envs.jit.streams import hand_key, subkey

_BATCH_HANDS = 1 << 15
_PYTHON_BATCH_HANDS = 1 << 12  # smaller, so that progress shows


@dataclass(frozen=True, eq=False)
class Members:
    names: list[str]  # of the accounts
    # One item for each person:
    agents: list[str]  # their key in the pool's shares
    blueprints: list[Blueprint]
    habits: NDArray[Any]


@dataclass(frozen=True, eq=False)
class RoomSession:
    """`hands` of the room's `all_hands`. Agents start it with no memories."""

    pool: Pool
    site: Site
    members: Members
    seed: int
    number: int
    hands_before: int
    hands: int
    all_hands: int

    def batches(
        self, referee: Referee | None = None, tick: Tick = lambda hands: None
    ) -> Iterator[Batch]:
        """The hands, in time order."""
        site = self.site
        begin, end = self.hands_before, self.hands_before + self.hands
        rng = np.random.default_rng([self.seed, self.number])
        shares = (begin / self.all_hands, end / self.all_hands)
        timetable = plan_hands(self.pool, site, self.hands, shares, rng)
        played = self._play(timetable, referee, tick)
        if site.pace is None:
            yield from (batch for batch, _ in played)
            return
        # A hand's time depends on the play before it, so the order is known only at the end.
        tables, durations = [], []
        for batch, tempos in played:
            tables.append(batch.table)
            durations.append(site.pace.durations(batch, tempos, rng) / site.at_once)
        seconds = timetable.retimed(np.concatenate(durations))
        hands, field = pa.concat_tables(tables), SCHEMA.field("time")
        times = pa.array(1000 * seconds, field.type)
        hands = hands.set_column(SCHEMA.get_field_index("time"), field, times).combine_chunks()
        order = np.argsort(seconds, kind="stable")
        for first in range(0, self.hands, _BATCH_HANDS):
            yield Batch(hands.take(order[first : first + _BATCH_HANDS]))

    def _play(
        self, timetable: Timetable, referee: Referee | None, tick: Tick
    ) -> Iterator[tuple[Batch, NDArray[Any]]]:
        """The hands as they were planned, with the tempo of the person in each seat."""
        config, members = self.site.table, self.members
        seating = new_seating(self.pool, self.site, members.habits, timetable)
        kind = "Fast-fold" if self.site.fast_fold else "Table"
        tables = pa.array([f"{kind} {self.number + 1}-{i + 1}" for i in range(len(seating.places))])
        learning = any(each.remembers for each in members.blueprints)

        with Driver(self._players(), lazily=True, audits=not learning, referee=referee) as driver:
            game = config.new_game()
            size = _PYTHON_BATCH_HANDS if driver.in_python else _BATCH_HANDS
            recording = new_recording(min(size, self.hands), config.seats)
            tempos = np.zeros(len(recording.seats))
            arguments = (seating, game.base, driver.seated, recording, tempos)
            while (first := int(seating.state[0]["hand"])) < self.hands:
                clear_recording(recording)
                driver.run(game, _deal, *arguments, self.seed, self.number)
                played = slice(first, seating.state[0]["hand"])
                rules = seating.rules[timetable.line_ups["stakes"][played]]
                batch = batch_of_played(
                    recording,
                    config,
                    members.names,
                    small_blind=rules["small_blind"],
                    big_blind=rules["big_blind"],
                    seed=self.seed,
                    learning=learning,
                    notes=Note.FAST_FOLD.value if self.site.fast_fold else None,
                    time=1000 * timetable.seconds[played],
                    table=pa.DictionaryArray.from_arrays(timetable.tables[played], tables),
                )
                tick(len(batch))
                yield batch, tempos

    def _players(self) -> list[Player]:
        people = self.members
        names = [people.names[account] for account in people.habits["account"]]
        return [
            Player(agent, blueprint, subkey(self.seed, i) % 2**63, self.number, alias=name)
            for i, (name, agent, blueprint) in enumerate(
                zip(names, people.agents, people.blueprints, strict=True)
            )
        ]


@kernel
def _deal(
    seating: Seating,
    games: NDArray[Any],
    agents: NDArray[Any],
    recording: Recording,
    tempos: NDArray[np.float64],
    seed: int,
    session: int,
) -> int:
    """Play on until the recording is full or the timetable is done, or Python is needed."""
    game = games[0]
    state, table = seating.state[0], game.table
    while state.in_play or (state.hand < len(seating.tables) and has_room(recording, 1)):
        if not state.in_play:
            key = hand_key(seed, session, state.hand)
            seats, button = seat_players(seating, game, key)
            for seat in range(seats):
                game.agents[seat] = agents[state.players[seat]]
            table.hand_number, state.in_play = state.hand, True
            deal_cards(game, seats, key)
            post_blinds(game, seats, button)
            post_to_join(seating, game)
            choose_cheats(seating, game)
        status = advance_with_cheats(seating, game, agents)
        if status != FINISHED:
            return status
        teach_agents(game)
        first_row, seat, in_python = recording.used[0].seats, table.button, False
        record_hand(recording, game, session)
        for position in range(table.seats):
            seat = left_of(table, seat)
            agent = agents[state.players[seat]]
            in_python |= not (agent.act or agent.probabilities)
            tempos[first_row + position] = seating.habits[state.players[seat]].tempo
            if not state.deals_to_crowd:
                recording.seats[first_row + position].number = state.dealt_in[seat] + 1
        settle_up(seating, game)
        state.in_play = False
        if in_python:
            return HAND_ENDED
    return FINISHED
