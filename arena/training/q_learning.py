"""Training q-learning: it plays against the opponents, and its table is saved."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from pydantic import Field

from arena.training.job import Job
from arena.training.sparring import SparringTable
from arena.util.progress import progress
from arena.util.tensorboard import CurveWriter
from arena_agents import q_learning
from arena_agents._parts.coarse import MOVES
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.record import clear_recording, new_recording
from arena_envs.jit.records import Record

_LEARNER = 0
_CURVE_POINTS = 100
_STRETCH = 50  # hands at one table; few, so that no opponent has a phase of the annealing to itself


class Parameters(q_learning.Learning):
    hands: int = Field(20_000, ge=1, le=10**12, description="hands to learn from")


def train(job: Job, parameters: Parameters) -> None:
    settings = parameters.model_dump(exclude={"hands"})
    if "anneal_hands" not in parameters.model_fields_set:
        settings["anneal_hands"] = parameters.hands
    learning = q_learning.Parameters(**settings)
    driver = Driver(_players(job, q_learning.blueprint(learning)))
    memory, tables = driver.memory(_LEARNER), itertools.cycle(_tables(job, driver))
    recording = new_recording(_STRETCH, job.table.seats)
    used, interval = recording.used[0], math.ceil(parameters.hands / _CURVE_POINTS)
    played = 0
    with (
        driver,
        CurveWriter(job.curves_folder) as curves,
        progress("Learning", parameters.hands) as advance,
    ):
        while played < parameters.hands:
            start, stop, chips = played, min(played + interval, parameters.hands), 0
            while played < stop:
                clear_recording(recording)
                next(tables).play(min(_STRETCH, stop - played), recording)
                seats = recording.seats[: used["seats"]]
                chips += int(seats["net"][seats["player"] == _LEARNER].sum())
                played += int(used["hands"])
            advance(played - start)
            bb_per_100 = 100 * chips / job.table.big_blind / (played - start)
            curves.scalar("train/bb_per_100", bb_per_100, played)
            _draw_table(curves, memory, played)
    q_learning.save(job.agent_path, learning, memory)


def _players(job: Job, learner: Blueprint) -> list[Player]:
    """The learner, and a session for each opponent: it sits first, and the next ones follow it."""
    players = [Player("q-learning", learner, job.seed)]
    lineup = list(job.opponents.items()) or [("itself", learner)]
    for session in range(len(lineup)):
        for place in range(job.table.seats - 1):
            name, blueprint = lineup[(session + place) % len(lineup)]
            players.append(Player(name, blueprint, job.seed, session, copy=place))
    return players


def _tables(job: Job, driver: Driver) -> Iterator[SparringTable]:
    """A table for each session. The one learner sits at them all."""
    opponents = job.table.seats - 1
    for first in range(_LEARNER + 1, len(driver.players), opponents):
        seating = [_LEARNER, *range(first, first + opponents)]
        yield SparringTable(job.table, driver, seating, range(job.table.seats))


def _draw_table(curves: CurveWriter, memory: Record, step: int) -> None:
    curves.scalar("train/temperature", memory["temperature"], step)
    for (level, move), value in np.ndenumerate(memory["values"]):
        curves.scalar(f"{MOVES[move]}/strength_{level}", value, step)
