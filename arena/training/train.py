"""Training from a file: find the trainer, seat the opponents, and run it once for each seed."""

import importlib
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import filelock
import pydantic
from pydantic import Field

from arena.experiment.entrants import SELF_PLAY, check_table, enter_agents, find_agents
from arena.experiment.file import Lineup, find_experiment
from arena.log.writer import holds_files
from arena.training.job import Job
from arena.util.user_files import read_yaml
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.faults import AgentError
from arena_envs.errors import InputError, refusing_path, suggest
from arena_envs.files import write_whole
from arena_envs.settings import SettingError, Settings

TRAINERS = ("ppo", "q-learning", "bou", "cfr", "human")
SETTINGS_FILE = "training.json"
_MAY_CHANGE = {"steps", "iterations", "threads"}  # when a training is resumed
_LOCK = ".lock"


class TrainingFile(Lineup):
    train: dict[str, Any]
    opponents: tuple[str, ...] | None = None
    seeds: int = Field(1, ge=1, le=1000)

    @pydantic.field_validator("train", mode="before")
    @classmethod
    def _type_alone(cls, train: Any) -> Any:
        return {"type": train} if isinstance(train, str) else train

    @pydantic.field_validator("opponents", mode="before")
    @classmethod
    def _one_alone(cls, opponents: Any) -> Any:
        return [opponents] if isinstance(opponents, str) else opponents


class _Training(NamedTuple):
    trainer: ModuleType
    parameters: Settings
    jobs: list[Job]
    fixed: dict[str, Any]  # what a resumed training may not change


def train(
    file: str | Path | Mapping[str, Any], out: str | Path, resume: bool = False
) -> list[Path]:
    """Train as a training file says, or the same keys in a mapping. Returns each seed's agent."""
    home = Path.cwd()
    with chdir(home):  # an opponent may change it
        agents = _train(file, home / out, resume)
    return [Path(out) / agent.relative_to(home / out) for agent in agents]


def _train(file: str | Path | Mapping[str, Any], out: Path, resume: bool) -> list[Path]:
    if isinstance(file, Mapping):
        training = _prepare(dict(file), Path.cwd(), out)
    else:
        path = find_experiment(file)
        folder = path.parent.absolute()
        training = read_yaml(path, lambda values: _prepare(values, folder, out))
    made_folder, was_empty = not out.exists(), not holds_files(out)
    _claim(out, training.fixed, resume)
    try:
        with filelock.FileLock(out / _LOCK, blocking=False):
            for job in training.jobs:
                job.folder.mkdir(exist_ok=True)
                training.trainer.train(job, training.parameters)
    except filelock.Timeout:
        raise InputError(f"{out}: another process is training in this folder") from None
    except AgentError:
        if was_empty and not any(out.rglob("agent.npz")):
            _withdraw(out, made_folder)
        raise
    return [job.agent_path for job in training.jobs]


def _withdraw(out: Path, made_folder: bool) -> None:
    """Undo a new training that learnt nothing, so that the mended one can have its name."""
    for folder in ("tensorboard", "log", *(each.name for each in out.glob("seed-*"))):
        shutil.rmtree(out / folder, ignore_errors=True)
    for file in (SETTINGS_FILE, _LOCK):
        (out / file).unlink(missing_ok=True)
    if made_folder and not any(out.iterdir()):
        out.rmdir()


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
    trainer = importlib.import_module(f"{__package__}.{agent_type.replace('-', '_')}")
    with _under_train():
        parameters = trainer.Parameters.checked(settings, {"folder": folder})
    needed = getattr(trainer, "NEEDS_OPPONENTS", True) and "log" not in file.train
    job = Job(file.seed, file.table, _opponents(file, folder, needed), out)
    if hasattr(trainer, "check"):
        with _under_train():
            trainer.check(job, parameters)
    seeds = [(file.seed + number) % 2**63 for number in range(file.seeds)]
    jobs = [replace(job, seed=seed, folder=out / f"seed-{seed}") for seed in seeds]
    fixed = file.model_dump(mode="json", exclude={"name"})
    fixed["train"] = {"type": agent_type} | parameters.model_dump(mode="json", exclude=_MAY_CHANGE)
    return _Training(trainer, parameters, jobs if file.seeds > 1 else [job], fixed)


def _opponents(file: TrainingFile, folder: Path, needed: bool) -> dict[str, Blueprint]:
    """Each is one of the file's agents, or any AGENT. Left out, they are all the file's agents."""
    entrants = enter_agents(file.agents, folder)
    names = list(entrants) if file.opponents is None else list(file.opponents)
    if names == [SELF_PLAY] or not (names or needed):
        return {}
    if not names or SELF_PLAY in names:
        raise SettingError(("opponents",), f"list some agents, or write {SELF_PLAY} alone")
    opponents: dict[str, Blueprint] = {}
    for index, name in enumerate(names):
        try:
            found = find_agents(name, entrants, folder)
        except InputError as error:
            raise SettingError(("opponents", index), str(error)) from error.__cause__
        # An opponent that is listed twice gets twice the seats.
        copies = names[: index + 1].count(name)
        opponents |= {f"{key}#{copies}" if copies > 1 else key: found[key] for key in found}
    check_table(opponents, file.table)
    return opponents


def _claim(out: Path, fixed: dict[str, Any], resume: bool) -> None:
    """Make `out` this training's folder, without overwriting another's work."""
    record = out / SETTINGS_FILE
    with refusing_path(lambda error: f"{out}: cannot be used as a folder: {error.strerror}"):
        if not record.exists():
            if holds_files(out):
                raise InputError(f"{out}: this folder holds other files; choose a new one")
            out.mkdir(parents=True, exist_ok=True)
            write_whole(record, json.dumps(fixed, indent=1))
            return
        stored = record.read_bytes()
    try:
        before = json.loads(stored)
    except json.JSONDecodeError:
        raise InputError(f"{record} is damaged; choose a new folder") from None
    if not resume:
        raise InputError(f"{out} already holds a training; add --resume, or choose a new folder")
    if changed := [key for key in fixed if fixed[key] != before.get(key)]:
        raise InputError(f"cannot resume {out}: `{changed[0]}` is not as it is in {record}")
