"""Training bou from logs, and from hands that its opponents first play among themselves."""

import shutil
import sys
from typing import Annotated

import numpy as np
import pydantic
from pydantic import Field

from arena.log.played import batch_of_played
from arena.log.reader import open_log
from arena.log.writer import LogWriter
from arena.training.bou.deals import read_evidence
from arena.training.bou.fit import Fitting, fit
from arena.training.bou.summary import write_summary
from arena.training.job import Job
from arena.training.sparring import SparringTable
from arena.util.progress import progress
from arena_agents import blueprint
from arena_agents.bou.regions import save_regions
from arena_agents.bou.situation import STRATEGIES
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.config import TableConfig
from arena_envs.engine.record import new_recording
from arena_envs.settings import ExistingPath, SettingError, as_list

_SESSION_HANDS = 500
_FEW_HANDS = 1000


class Parameters(Fitting):
    log: tuple[ExistingPath, ...] = Field((), description="a log, or a list of them")
    seats: tuple[Annotated[int, Field(ge=2, le=MAX_SEATS)], ...] = Field(
        (), description="the table sizes that the opponents play, in turn"
    )

    _listed = pydantic.field_validator("log", "seats", "regions", "features", mode="before")(
        as_list
    )


def check(job: Job, parameters: Parameters) -> None:
    for folder in parameters.log:
        if not open_log(folder).stored_hands:
            raise SettingError(("log",), f"{folder} has no hands to train on")
    _tables(job, parameters)


def train(job: Job, parameters: Parameters) -> None:
    logs = [open_log(folder) for folder in parameters.log]
    if job.opponents or not logs:
        shutil.rmtree(job.folder / "log", ignore_errors=True)  # left by an interrupted training
        _play_log(job, parameters)
        logs.append(open_log(job.folder / "log"))
    evidence = read_evidence(logs, parameters.hands, np.random.default_rng([job.seed, 0]))
    if parameters.log and sum(log.stored_hands for log in logs) < _FEW_HANDS:
        print(
            f"With only {len(evidence.deals)} hands the fitted opponents are rough sketches, and "
            "most training is on new cards at the same tables.",
            file=sys.stderr,
        )
    fitted = fit(evidence, job.table.rake, parameters, job.seed)
    save_regions(job.agent_path, fitted.regions)
    write_summary(job, fitted)


def _tables(job: Job, parameters: Parameters) -> list[TableConfig]:
    sizes, table = parameters.seats or [job.table.seats], job.table.model_dump()
    try:
        return [TableConfig.checked(table | {"seats": seats}) for seats in sizes]
    except SettingError as error:
        raise error.under("seats") from None


def _play_log(job: Job, parameters: Parameters) -> None:
    """Short sessions with opponents drawn at random. Self-play seats the basic strategies."""
    lineup = job.opponents or {name: blueprint(name, {}) for name in STRATEGIES}
    names, tables = list(lineup), _tables(job, parameters)
    players = [f"{name}#{seat + 1}" for name in names for seat in range(MAX_SEATS)]
    rng = np.random.default_rng([job.seed, 1])
    hands = max(1, min(_SESSION_HANDS, parameters.hands // (10 * len(names))))
    sessions = range(-(-parameters.hands // hands))
    with LogWriter(job.folder / "log") as writer, progress("Playing", len(sessions)) as advance:
        for session in sessions:
            table = tables[session % len(tables)]
            drawn = rng.integers(len(names), size=table.seats).tolist()
            # Copies are numbered in order, so that most hands fall to few players, fitted well.
            ids = [each * MAX_SEATS + drawn[:seat].count(each) for seat, each in enumerate(drawn)]
            seated = [
                Player(names[each], lineup[names[each]], job.seed, session, copy=seat)
                for seat, each in enumerate(drawn)
            ]
            recording = new_recording(hands, table.seats)
            with Driver(seated) as driver:
                SparringTable(table, driver, range(table.seats), ids).play(hands, recording)
            learning = any(lineup[player.name].remembers for player in seated)
            writer.add(batch_of_played(recording, table, players, seed=job.seed, learning=learning))
            advance(1)
