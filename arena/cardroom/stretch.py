"""Playing a stretch of a card room's life. Stretches are independent, so any worker can."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.cardroom.floor import Floor, new_floor, seat_players, settle_up
from arena.cardroom.timetable import plan_hands
from arena.experiment.pool import Pool
from arena.log.batch import Batch
from arena.log.played import batch_of_played
from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint, CompiledBlueprint
from arena_envs.agent.faults import agent_error
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.engine.betting import left_of
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import deal_cards, play_action, post_blinds
from arena_envs.engine.loop import FINISHED, PAUSED, REFUSED, advance, teach_agents
from arena_envs.engine.record import (
    Recording,
    clear_recording,
    has_room,
    new_recording,
    record_hand,
)
from arena_envs.engine.state import SEATED, Game, seat_being_asked
from arena_envs.errors import InputError
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record, copy_record, record_address, record_of
from arena_envs.jit.streams import hand_key, subkey

_BATCH_HANDS = 1 << 15
_PYTHON_BATCH_HANDS = 1 << 12  # smaller, so that progress shows
_SHOW_RESULT = REFUSED + 1  # why the loop came back: Python agents have a finished hand to see


@dataclass(frozen=True, eq=False)
class Population:
    names: list[str]
    agents: list[str]  # each player's key in the pool's shares
    blueprints: list[Blueprint]
    habits: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Stretch:
    """`hands` of the room's `all_hands`. It is one session: agents start it with no memories."""

    pool: Pool
    config: TableConfig
    population: Population
    seed: int
    session: int
    hands_before: int
    hands: int
    all_hands: int

    def batches(self) -> Iterator[Batch]:
        """The hands, in time order."""
        config, population = self.config, self.population
        begin, end = self.hands_before, self.hands_before + self.hands
        rng = np.random.default_rng([self.seed, self.session])
        shares = (begin / self.all_hands, end / self.all_hands)
        timetable = plan_hands(self.pool, config.seats, self.hands, shares, rng)
        floor = new_floor(self.pool, config.seats, population.habits, timetable)
        kind = "Fast-fold" if self.pool.fast_fold else "Table"
        tables = pa.array([f"{kind} {self.session + 1}-{i + 1}" for i in range(len(floor.places))])
        learning = any(each.remembers for each in population.blueprints)

        dealer = _Dealer(self, floor)
        size = _PYTHON_BATCH_HANDS if dealer.in_python else _BATCH_HANDS
        recording = new_recording(min(size, self.hands), config.seats)
        while (first := int(floor.desk[0]["hand"])) < self.hands:
            clear_recording(recording)
            dealer.fill(recording)
            played = slice(first, floor.desk[0]["hand"])
            yield batch_of_played(
                recording,
                config,
                population.names,
                seed=self.seed,
                learning=learning,
                notes="fast-fold" if self.pool.fast_fold else None,
                time=1000 * timetable.seconds[played],
                table=pa.DictionaryArray.from_arrays(timetable.tables[played], tables),
            )


class _Dealer:
    """Runs the compiled loop, and steps in for the agents that are written in Python."""

    def __init__(self, stretch: Stretch, floor: Floor) -> None:
        self._stretch, self._floor, self._game = stretch, floor, stretch.config.new_game()
        blueprints = stretch.population.blueprints
        self._seated = np.zeros(len(blueprints), SEATED)
        self._records: list[Record] = []  # the engine has only their addresses
        self._agents: dict[int, Agent] = {}
        self.in_python = not all(isinstance(each, CompiledBlueprint) for each in blueprints)
        no_memory = record_of()
        for player, plan in enumerate(blueprints):
            if isinstance(plan, CompiledBlueprint):
                memory = no_memory if plan.memory is None else copy_record(plan.memory)
                self._records += (records := [copy_record(plan.params), memory])
                self._seated[player] = (*plan.addresses(), *map(record_address, records))

    def fill(self, recording: Recording) -> None:
        game, seed, session = self._game, self._stretch.seed, self._stretch.session
        table = game["table"]
        while True:
            try:
                status = _deal(self._floor, game, self._seated, recording, seed, session)
            except (Exception, SystemExit) as error:
                seat = seat_being_asked(game)
                raise self._fault(seat, error) from error
            if status == FINISHED:
                return
            seat = int(table["to_act"])
            try:
                if status == _SHOW_RESULT:
                    for seat in range(table["seats"]):
                        if not any(game["agents"][seat].item()):
                            self._agent_at(seat).hand_ended(HandResult(game, seat))
                    continue
                view = View(game, seat)
                if status == PAUSED:
                    action = self._agent_at(seat).act(view)
                else:
                    action = Action(int(game["refused_action"]))
                play_action(game, checked_action(view, action))
            except (Exception, SystemExit) as error:
                raise self._fault(seat, error) from error

    def _agent_at(self, seat: int) -> Agent:
        player, stretch = int(self._game["table"]["player_ids"][seat]), self._stretch
        if player not in self._agents:
            seed = subkey(stretch.seed, player) % 2**63
            self._agents[player] = stretch.population.blueprints[player].fresh(
                seed, stretch.session
            )
        return self._agents[player]

    def _fault(self, seat: int, error: BaseException) -> InputError:
        table = self._game["table"]
        player, population = table["player_ids"][seat], self._stretch.population
        when = f"in hand {table['hand_number']} of session {self._stretch.session}"
        return agent_error(
            population.agents[player], f"as {population.names[player]} {when}", error
        )


@kernel
def _deal(
    floor: Floor, game: Game, agents: NDArray[Any], recording: Recording, seed: int, session: int
) -> int:
    """Play on until the recording is full or the timetable is done, or Python is needed."""
    desk, table = floor.desk[0], game.table
    while desk.in_play or (desk.hand < len(floor.tables) and has_room(recording, 1)):
        if not desk.in_play:
            key = hand_key(seed, session, desk.hand)
            seats, button = seat_players(floor, game, key)
            for seat in range(seats):
                game.agents[seat] = agents[table.player_ids[seat]]
            table.hand_number, desk.in_play = desk.hand, True
            deal_cards(game, seats, key)
            post_blinds(game, seats, button)
        status = advance(game)
        if status != FINISHED:
            return status
        teach_agents(game)
        first_row, seat, in_python = recording.used[0].seats, table.button, False
        record_hand(recording, game, session)
        for position in range(table.seats):
            seat = left_of(table, seat)
            in_python |= not (game.agents[seat].act or game.agents[seat].probabilities)
            if not desk.fast_fold:
                recording.seats[first_row + position].number = desk.dealt_in[seat] + 1
        settle_up(floor, game)
        desk.in_play = False
        if in_python:
            return _SHOW_RESULT
    return FINISHED
