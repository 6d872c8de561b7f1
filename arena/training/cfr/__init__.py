"""Training cfr: a heads-up strategy for the file's table, by self-play."""

import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from arena.training.cfr.learner import Learner, tree_of
from arena.training.cfr.settings import Parameters as Parameters
from arena.training.job import Job
from arena.util.pools import Threads, Tick
from arena.util.progress import progress
from arena.util.tensorboard import CurveWriter
from arena_agents.cfr.buckets import load_tables
from arena_agents.cfr.strategy import save_strategies
from arena_envs.cores import usable_cores
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError
from arena_envs.files import replacing
from arena_envs.settings import SettingError

NEEDS_OPPONENTS = False

_OTHER_STACKS_SHARE = 1 / 16  # of `iterations`, for each
_BATCH = 10_000  # iterations that a thread does at a time
_CURVE_POINTS = 200


def check(job: Job, parameters: Parameters) -> None:
    if job.table.seats != 2:
        raise SettingError(
            ("type",), f"cfr is heads-up only, and the table has {job.table.seats} seats"
        )
    if job.opponents:
        raise SettingError(("type",), "cfr learns by self-play alone; leave out the opponents")
    for table in _tables(job.table, parameters):
        tree_of(table, parameters.abstraction())


def _tables(table: TableConfig, parameters: Parameters) -> list[TableConfig]:
    """The file's table at its usual effective stack, and then at each of the other stacks."""
    others = [round(big_blinds * table.big_blind) for big_blinds in parameters.other_stacks]
    stacks = dict.fromkeys([table.usual_stack, *others])
    return [table.model_copy(update={"stack": stack}) for stack in stacks]


def train(job: Job, parameters: Parameters) -> None:
    learners = [Learner(each, parameters.abstraction()) for each in _tables(job.table, parameters)]
    if any(learner.plays_after_flop for learner in learners):
        with progress("Sorting the cards into buckets"):
            load_tables()
    goals = [round(parameters.iterations * _OTHER_STACKS_SHARE) or 1] * len(learners)
    goals[0] = parameters.iterations
    for learner in learners:
        _resume(learner, _checkpoint_of(job, learner))
    left = sum(max(0, goal - each.iterations) for each, goal in zip(learners, goals, strict=True))
    with CurveWriter(job.curves_folder) as curves, progress("Training", left) as advance:
        # The file's own table comes last, so that each of its checkpoints is a whole agent.
        for learner, goal in reversed(list(zip(learners, goals, strict=True))):
            while learner.iterations < goal:
                stop = min(goal, learner.iterations + parameters.checkpoint_every)
                while learner.iterations < stop:
                    count = min(stop - learner.iterations, max(goal // _CURVE_POINTS, _BATCH))
                    won = _learn(learner, job.seed, count, parameters.threads, advance)
                    _draw(curves, learner, won / count)
                with replacing(_checkpoint_of(job, learner)) as file:
                    np.savez(file, sums=learner.sums, iterations=learner.iterations)
                if learner is learners[0] and stop < goal:
                    save_strategies(job.agent_path, [each.strategy() for each in learners])
    save_strategies(job.agent_path, [each.strategy() for each in learners])


def _learn(
    learner: Learner, seed: int, count: int, threads: int | None, advance: Callable[[float], None]
) -> float:
    threads = threads or usable_cores()
    iterations = range(learner.iterations, learner.iterations + count)
    size = min(_BATCH, -(-count // threads))
    batches = [iterations[first : first + size] for first in range(0, count, size)]

    def learn(batch: range, tick: Tick) -> float:
        won = learner.learn(seed, batch)
        tick(len(batch))
        return won

    with closing(Threads(threads)) as pool:
        won = sum(pool.map(learn, batches, advance))
    learner.iterations += count
    return won


def _draw(curves: CurveWriter, learner: Learner, button_value: float) -> None:
    depth = f"{learner.table.usual_stack / learner.table.big_blind:g}bb"
    curves.scalar(f"button_bb_per_100/{depth}", 100 * button_value, learner.iterations)
    curves.scalar(f"preflop_regret/{depth}", learner.mean_regret(), learner.iterations)


def _checkpoint_of(job: Job, learner: Learner) -> Path:
    return job.folder / f"checkpoint-{learner.table.stack}.npz"


def _resume(learner: Learner, path: Path) -> None:
    if not path.exists():
        return
    try:
        with np.load(path) as stored:
            learner.sums[:] = stored["sums"]
            learner.iterations = int(stored["iterations"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged; delete it to train afresh") from None
