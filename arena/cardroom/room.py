"""Opening a card room: drawing its population, and cutting its life into units of work."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.cardroom.fit import fit_habits, fit_pool
from arena.cardroom.habits import draw_habits, match_volumes
from arena.cardroom.plants import plant
from arena.cardroom.population import SHOWN, Agents, Person, blueprints_of, head_counts, people_of
from arena.cardroom.session import Members, RoomSession
from arena.cardroom.site import Site, plain_site
from arena.experiment.pool import Pool
from arena_envs.engine.config import TableConfig
from arena_envs.settings import SettingError

SESSION_HANDS = 125_000
MAX_HANDS = 10**10


@dataclass(frozen=True, eq=False)
class Room:
    """`players` and `plants` are the ground truth. The batches of `units`, in turn, are the log."""

    players: pd.DataFrame
    plants: pd.DataFrame
    units: list[RoomSession]


def open_room(
    pool: Pool, table_config: TableConfig, agents: Agents, hands: int, seed: int, folder: Path
) -> Room:
    """`agents` maps an experiment's names to `(type, settings)`. Files are sought in `folder`."""
    if hands > MAX_HANDS:
        raise SettingError(("hands",), f"a card room deals at most {MAX_HANDS:,}")
    # Names say nothing of types, so that an analysis cannot read the answer from them.
    names = [f"player{number + 1:0{len(str(pool.players))}}" for number in range(pool.players)]
    try:
        # Plants draw apart, so that the rest of the room is the same with them and without.
        plants_rng = np.random.default_rng([seed, pool.players, 2])
        bots = _draw_bots(pool, agents, folder, plants_rng)
        rng = np.random.default_rng([seed, pool.players, 1])
        site, people, habits = _draw_room(pool, table_config, agents, folder, rng)
        people, habits, plants = plant(pool.plants, names, people, habits, bots, plants_rng)
        blueprints = blueprints_of(people, pool, folder)
    except SettingError as error:
        raise error.under("matchups", "pool") from error.__cause__
    members = Members(names, [person.agent for person in people], blueprints, habits)
    sessions = -(-hands // SESSION_HANDS)
    cuts = pairwise(hands * number // sessions for number in range(sessions + 1))
    units = [
        RoomSession(pool, site, members, seed, session, begin, end - begin, hands)
        for session, (begin, end) in enumerate(cuts)
    ]
    return Room(_truth(names, people[: len(names)], habits[: len(names)]), plants, units)


def _draw_room(
    pool: Pool, table: TableConfig, agents: Agents, folder: Path, rng: np.random.Generator
) -> tuple[Site, list[Person], NDArray[Any]]:
    fitted_share = 1 - sum(pool.shares.values()) if pool.like else 0.0
    *counts, fitted = head_counts([*pool.shares.values(), fitted_share], pool.players)
    people = []
    for name, count in zip(pool.shares, counts, strict=True):
        people += people_of(name, count, pool, agents, folder, rng)
    fit = fit_pool(pool, table, fitted, rng) if pool.like else None
    site = fit.fitted.site if fit else plain_site(pool, table)
    if pool.players < site.table.seats:
        raise SettingError(("players",), f"{pool.players} cannot fill {site.table.seats} seats")
    people += fit.people if fit else []
    people = [people[number] for number in rng.permutation(len(people))]
    habits = draw_habits(pool, rng)
    match_volumes(habits, people)
    if fit:
        fit_habits(habits, people, pool, fit.fitted)
    return site, people, habits


def _draw_bots(pool: Pool, agents: Agents, folder: Path, rng: np.random.Generator) -> list[Person]:
    if (bots := pool.plants.bots) is None:
        return []
    try:
        people = people_of(bots.agent, bots.accounts(pool.players), pool, agents, folder, rng)
        blueprints = blueprints_of(people, pool, folder)
    except SettingError as error:
        raise SettingError(("plants", "bots", "agent", *error.place[2:]), error.cause) from None
    return [replace(each, blueprint=made) for each, made in zip(people, blueprints, strict=True)]


def _truth(names: list[str], people: list[Person], habits: NDArray[Any]) -> pd.DataFrame:
    columns = {
        "player": names,
        "type": [person.type for person in people],
        "agent": [person.agent for person in people],
        "regular": habits["regular"],
        **{
            key: [each.shows.get(key, each.parameters.get(key)) for each in people] for key in SHOWN
        },
        "parameters": [person.parameters_json for person in people],
        "kind": [person.kind for person in people],
    }
    return pd.DataFrame(columns)
