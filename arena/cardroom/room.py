"""Opening a card room: drawing its population, and cutting its life into units of work."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from arena.cardroom.fit import fitted_people, real_players
from arena.cardroom.population import (
    Agents,
    Person,
    blueprints_of,
    draw_habits,
    head_counts,
    people_of,
)
from arena.cardroom.session import Population, RoomSession
from arena.experiment.pool import Pool
from arena.util.spreadsheet import csv_text
from arena_envs.engine.config import TableConfig
from arena_envs.settings import SettingError

SESSION_HANDS = 125_000
MAX_HANDS = 10**10


@dataclass(frozen=True, eq=False)
class Room:
    """`players` is the ground truth. The batches of `units`, in turn, are the log."""

    players: pd.DataFrame
    units: list[RoomSession]

    def players_csv(self) -> str:
        return csv_text(self.players)


def open_room(
    pool: Pool, table_config: TableConfig, agents: Agents, hands: int, seed: int, folder: Path
) -> Room:
    """`agents` maps an experiment's names to `(type, settings)`. Files are sought in `folder`."""
    if hands > MAX_HANDS:
        raise SettingError(("hands",), f"a card room deals at most {MAX_HANDS:,}")
    rng = np.random.default_rng([seed, pool.players, 1])
    try:
        if pool.players < table_config.seats:
            raise SettingError(
                ("players",), f"{pool.players} cannot fill {table_config.seats} seats"
            )
        people = _draw_people(pool, table_config, agents, seed, folder, rng)
        blueprints = blueprints_of(people, pool, folder)
    except SettingError as error:
        raise error.under("matchups", "pool") from error.__cause__
    habits = draw_habits(pool, pool.players, rng)
    # Names say nothing of types, so that an analysis cannot read the answer from them.
    names = [f"player{number + 1:0{len(str(pool.players))}}" for number in range(pool.players)]
    truth = {
        "player": names,
        "type": [person.type for person in people],
        "agent": [person.agent for person in people],
        "regular": habits["regular"],
        **{key: [each.parameters.get(key) for each in people] for key in ("vpip", "pfr", "agr")},
        "parameters": [person.parameters_json for person in people],
    }
    population = Population(names, [person.agent for person in people], blueprints, habits)
    sessions = -(-hands // SESSION_HANDS)
    cuts = pairwise(hands * number // sessions for number in range(sessions + 1))
    units = [
        RoomSession(pool, table_config, population, seed, session, begin, end - begin, hands)
        for session, (begin, end) in enumerate(cuts)
    ]
    return Room(pd.DataFrame(truth), units)


def _draw_people(
    pool: Pool,
    config: TableConfig,
    agents: Agents,
    seed: int,
    folder: Path,
    rng: np.random.Generator,
) -> list[Person]:
    fitted_share = 1 - sum(pool.shares.values()) if pool.like else 0.0
    *counts, fitted = head_counts([*pool.shares.values(), fitted_share], pool.players)
    people = []
    for name, count in zip(pool.shares, counts, strict=True):
        people += people_of(name, count, pool, agents, folder, rng)
    if fitted:
        people += fitted_people(real_players(pool, seed)[0], fitted, pool, config, rng)
    return [people[number] for number in rng.permutation(len(people))]
