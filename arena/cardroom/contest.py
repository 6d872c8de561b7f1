"""A pool as a contest: the card room's sessions are its units, and results are by type."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.cardroom.room import Room, open_room
from arena.experiment.entrants import Entrant
from arena.experiment.file import Experiment
from arena.log.manifest import ROOM_PLAYERS_FILE
from arena.results.table import Row
from arena.runner.contest import Keep, Round, Unit, with_field
from arena.runner.standings import Standings
from arena.stats.intervals import LEAST_DEALS, LEAST_SESSIONS, winrate_of
from arena.stats.samples import SUMS, add_sums, sums_of
from arena.util.pools import Tick
from arena.util.spreadsheet import csv_text
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.conduct import CONDUCT, Conduct
from arena_envs.agent.referee import FaultRules, Referee, as_seated

PLANTS_FILE = "plants.csv"


@dataclass(frozen=True)
class RoomPlan:
    room: Room
    types: list[str]
    faults: FaultRules | None = None

    @property
    def _blueprints(self) -> list[Any]:
        return [as_seated(each, self.faults) for each in self.room.units[0].members.blueprints]

    @property
    def in_python(self) -> bool:
        return not all(isinstance(each, CompiledBlueprint) for each in self._blueprints)

    @property
    def learning(self) -> bool:
        return any(each.remembers for each in self._blueprints)

    def warm_up(self) -> None:
        if not self.in_python:
            next(replace(self.room.units[0], hands=1).batches())

    def close(self) -> None:
        """No agent outlives its unit."""

    def play(self, work: int, keep: Keep | None, tick: Tick) -> NDArray[Any]:
        """A sample is what a type's players won at one table, or in a session if anyone learns.

        A table's hands share their players and stacks, so they are not independent.
        """
        players, count = self.room.players, len(self.types)
        type_of = dict(zip(players["player"], map(self.types.index, players["agent"]), strict=True))
        sat, won = [], []
        referee = Referee(self.faults)
        for batch in self.room.units[work].batches(referee, tick):
            tables = batch.table["table"].chunk(0)  # every batch has the session's whole dictionary
            types = np.array([type_of[name] for name in batch.players])[batch["seat_player"]]
            hands = batch.hand_of_seat
            cells = np.asarray(tables.indices, np.int64)[hands] * count + types
            size = len(tables.dictionary) * count
            sat.append(np.bincount(cells, minlength=size))
            won.append(np.bincount(cells, batch["seat_net"] / batch["big_blind"][hands], size))
            if keep:
                keep(batch)
        by_table = np.sum([won, sat], axis=1).reshape(2, -1, count)
        by_sample = by_table.sum(axis=1, keepdims=True) if self.learning else by_table
        sums = np.array(
            [
                sums_of(gains[seats > 0], seats[seats > 0], sessions=True)
                for gains, seats in by_sample.transpose(2, 0, 1)
            ]
        )
        conduct = np.array([referee.conduct[kind].take() for kind in self.types], CONDUCT)
        return with_field(sums, "conduct", conduct) if self.in_python else sums


class CardRoom:
    def __init__(self, experiment: Experiment, entrants: dict[str, Entrant], folder: Path) -> None:
        assert experiment.pool is not None
        agents = {
            name: (entrant.agent_type, entrant.settings) for name, entrant in entrants.items()
        }
        room = open_room(
            experiment.pool, experiment.table, agents, experiment.hands, experiment.seed, folder
        )
        self.plan = RoomPlan(room, sorted(set(room.players["agent"])), experiment.faults)
        self._sums = np.zeros(len(self.plan.types), SUMS)
        self._conduct = {kind: Conduct() for kind in self.plan.types}

    def files(self) -> dict[str, str]:
        room = self.plan.room
        files = {ROOM_PLAYERS_FILE: csv_text(room.players)}
        if len(room.plants):
            files[PLANTS_FILE] = csv_text(room.plants)
        return files

    def rounds(self) -> Iterator[Round]:
        units = [Unit(each.hands, number) for number, each in enumerate(self.plan.room.units)]
        yield Round(sum(unit.hands for unit in units), units)

    def add(self, scores: NDArray[Any]) -> None:
        self._sums = add_sums(self._sums, scores)
        if "conduct" in (scores.dtype.names or ()):
            for conduct, stored in zip(self._conduct.values(), scores["conduct"], strict=True):
                conduct.add(stored)

    def standings(self) -> Standings:
        types = self.plan.types
        results: list[Row] = []
        for kind, sums in zip(types, self._sums, strict=True):
            rate = winrate_of(np.asarray(sums))
            row = {"matchup": types, "player": kind, "hands": int(sums["hands"])}
            row |= {name: float(value) for name, value in rate._asdict().items()}
            results.append(row | self._conduct[kind].columns())
        note = "Each row pools the players of a type. Its interval holds for this population."
        if self.plan.learning and len(self.plan.room.units) < LEAST_SESSIONS:
            note = (
                "No intervals: some players have memory, so the room's hands are not independent."
            )
        elif any(math.isnan(row["low"]) for row in results):
            sample = "sessions" if self.plan.learning else "tables"
            note += f" It needs {LEAST_DEALS} hands, from {LEAST_SESSIONS} {sample} or more."
        return Standings({"results": results}, [note])
