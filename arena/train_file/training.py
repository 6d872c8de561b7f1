"""Training from a file: find the trainer, seat the opponents, and run it once for each seed."""

import importlib
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arena.experiment.bundled import find_experiment
from arena.experiment.drawing import pooled
from arena.experiment.entrants import SELF_PLAY, check_table, enter_agents
from arena.train_file.file import TrainingFile, weighted_opponents
from arena.train_file.folder import training_in
from arena.train_file.judges import Judges
from arena.training.job import Job
from arena.util.user_files import read_yaml
from arena_envs.errors import suggest
from arena_envs.settings import SettingError, Settings

TRAINERS = ("ppo", "q-learning", "bou", "cfr", "human")
_MAY_CHANGE = {"steps", "iterations", "threads"}  # when a training is resumed


class _Training(NamedTuple):
    trainer: ModuleType
    parameters: Settings
    jobs: list[Job]
    fixed: dict[str, Any]  # what a resumed training may not change
    judges: Judges


def train(
    file: str | Path | Mapping[str, Any], out: str | Path, resume: bool = False
) -> list[Path]:
    """Train as a training file says, or the same keys in a mapping. Returns each seed's agent."""
    return train_with_judges(file, out, resume)[0]


def train_with_judges(
    file: str | Path | Mapping[str, Any], out: str | Path, resume: bool
) -> tuple[list[Path], Judges]:
    home = Path.cwd()
    with chdir(home):  # an opponent may change it
        if isinstance(file, Mapping):
            training = _prepare(dict(file), home, home / out)
        else:
            path = find_experiment(file)
            folder = path.parent.absolute()
            training = read_yaml(path, lambda values: _prepare(values, folder, home / out))
        with training_in(home / out, training.fixed, training.parameters, resume):
            for job in training.jobs:
                job.folder.mkdir(exist_ok=True)
                training.trainer.train(job, training.parameters)
    agents = [Path(out) / job.agent_path.relative_to(home / out) for job in training.jobs]
    return agents, training.judges


@contextmanager
def _under_train() -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        raise error.under("train") from error.__cause__


def _prepare(values: dict[str, Any], folder: Path, out: Path) -> _Training:
    if "train" not in values and values.keys() & {"hands", "matchups"}:
        raise SettingError((), "there is no `train` key; an experiment is played by `arena run`")
    file = TrainingFile.checked(values, {"folder": folder})
    settings = dict(file.train)
    if (agent_type := settings.pop("type", None)) not in TRAINERS:
        unknown = f"{agent_type!r} is not known" if agent_type else "'type' is missing"
        raise SettingError(("train", "type"), f"{unknown}; {suggest(agent_type or '', TRAINERS)}")
    trainer = importlib.import_module(f"arena.training.{agent_type.replace('-', '_')}")
    with _under_train():
        parameters = trainer.Parameters.checked(settings, {"folder": folder})
    entrants = enter_agents(file.agents, folder)
    opponents, self_play = weighted_opponents(file, entrants, folder)
    draws = getattr(trainer, "DRAWS_OPPONENTS", False)
    needed = getattr(trainer, "NEEDS_OPPONENTS", True) and "log" not in file.train
    if needed and not (opponents or self_play):
        raise SettingError(("opponents",), f"list some agents, or {SELF_PLAY}")
    if not draws and (isinstance(file.opponents, dict) or (opponents and self_play)):
        cause = f"{agent_type} takes a plain list of agents, or {SELF_PLAY} alone"
        raise SettingError(("opponents",), cause)
    blueprints = {name: entrant.blueprint for name, (entrant, _) in opponents.items()}
    check_table(blueprints, file.table)
    pool = [each for name in opponents if draws for each in pooled(name, *opponents[name], folder)]
    met = [entrant for entrant, _ in opponents.values()]
    if start := getattr(parameters, "start_from", None):
        met.append(start)
    judges = Judges(file, entrants, folder, met)
    job = Job(file.seed, file.table, blueprints, out, pool, self_play, judges.judge_checkpoint)
    if hasattr(trainer, "check"):
        with _under_train():
            trainer.check(job, parameters)
    seeds = [(file.seed + number) % 2**63 for number in range(file.seeds)]
    jobs = [replace(job, seed=seed, folder=out / f"seed-{seed}") for seed in seeds]
    fixed = file.model_dump(mode="json", exclude={"name", "judges", "judge_hands"})
    fixed["train"] = {"type": agent_type} | parameters.model_dump(mode="json", exclude=_MAY_CHANGE)
    return _Training(trainer, parameters, jobs if file.seeds > 1 else [job], fixed, judges)
