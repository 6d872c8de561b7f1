"""`arena.run`: play an experiment."""

import hashlib
import importlib
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numba

from arena.experiment.entrants import all_settings, check_table, enter_agents
from arena.experiment.file import Experiment, Lineup, find_experiment
from arena.runner.conduct import fault_notes
from arena.runner.contest import Contest, Round, Task
from arena.runner.limits import DEFAULT_MAX_HANDS, MAX_WORKERS
from arena.runner.remarks import keep_remarks
from arena.runner.run_folder import EXPERIMENT_FILE, RunFolder, fingerprint, refuse_used
from arena.runner.standings import Standings
from arena.runner.workers import Executor, open_executor
from arena.tournament.schedule import Schedule
from arena.tournament.tournament import Precision, Tournament
from arena.util.pools import Tick
from arena.util.progress import progress
from arena.util.user_files import read_yaml, yaml_text
from arena.version import VERSION
from arena_envs.agent.faults import AgentError
from arena_envs.errors import InputError
from arena_envs.settings import SettingError


def run(
    experiment: str | Path | Mapping[str, Any],
    out: str | Path | None = None,
    *,
    hands: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    log: bool = True,
    until: float | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    resume: bool = False,
    cluster: str | None = None,
    tensorboard: bool = False,
) -> Standings:
    """Play an experiment: a YAML file, a bundled one's name, or a dict of the same keys.

    The keywords are the options of `arena run`. With no `out`, nothing is written.
    """
    if until is not None and not (0 < until < math.inf and max_hands > 0):
        raise InputError("--until and --max-hands should be above 0")
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers should be from 1 to {MAX_WORKERS}, not {workers}")
    if resume and not (out and log):
        raise InputError("--resume goes on from a log, so it needs --out and cannot take --no-log")
    if tensorboard and not out:
        raise InputError("--tensorboard needs --out")
    precision = None if until is None else Precision(until, max_hands)
    with ExitStack() as stack:
        home = Path.cwd()
        stack.enter_context(chdir(home))  # an agent may change it
        entry = _enter(experiment, {"hands": hands, "seed": seed}, precision)
        folder = None
        if out is not None:
            refuse_used(home / out, resume)
            folder = RunFolder(home / out, entry.identity | {"log": log}, entry.files, resume)
            stack.callback(folder.writer.close)
            if finished := folder.finished():
                finished.folder = Path(out)
                return finished
        cores = workers or numba.config.NUMBA_DEFAULT_NUM_THREADS
        try:
            play = _play_out(entry.contest, folder, log, cores, cluster)
        except InputError as error:
            if isinstance(error, AgentError) and error.remarks:
                keep_remarks(error.remarks, folder.folder if folder else None)
            if folder:
                folder.withdraw_if_empty()
            raise
        except (OSError, KeyboardInterrupt) as error:
            if folder and log:
                kept = folder.writer.manifest.hands
                error.add_note(f"{out} holds {kept:,} whole hands; --resume goes on from there.")
            raise
        standings = entry.contest.standings()
        standings.name, standings.hands, standings.seconds = entry.name, play.hands, play.seconds
        standings.notes += fault_notes(standings, is_kept=folder is not None)
        if folder and out is not None:
            standings.folder = Path(out)
            _draw(standings, folder.folder, tensorboard)
            folder.finish(standings)
        return standings


@dataclass(frozen=True)
class _Entry:
    name: str
    contest: Contest
    files: dict[str, str]
    identity: dict[str, Any]


def _enter(
    source: str | Path | Mapping[str, Any], options: dict[str, Any], precision: Precision | None
) -> _Entry:
    overrides = {key: value for key, value in options.items() if value is not None}
    try:
        Experiment.checked({"agents": ["random"]} | overrides)
    except SettingError as error:
        raise InputError(f"--{error}") from None
    if isinstance(source, Mapping):
        return _build(dict(source) | overrides, "experiment", Path.cwd(), precision)
    path = find_experiment(source)
    folder = path.parent.absolute()
    return read_yaml(path, lambda keys: _build(keys | overrides, path.stem, folder, precision))


def _build(keys: dict[str, Any], name: str, folder: Path, precision: Precision | None) -> _Entry:
    if "train" in keys:
        raise SettingError(("train",), "this is a training file; give it to `arena train`")
    experiment = Experiment.checked(keys, {"folder": folder})
    entrants = enter_agents(experiment.agents, folder)
    check_table({each.name: each.blueprint for each in entrants.values()}, experiment.played_table)
    resolved = experiment.model_dump(mode="json", exclude={"agents"}, fallback=repr)
    if experiment.faults is None:
        del resolved["faults"]  # so that a run from before the key can be resumed
    resolved["name"] = name = experiment.name or name
    contest: Contest
    if experiment.pool is None:
        schedule = Schedule(experiment, entrants)
        contest = Tournament(schedule, precision)
        resolved["repeats"] = experiment.repeats if precision else schedule.repeats
        if isinstance(experiment.matchups, list):
            resolved["matchups"] = [matchup.names for matchup in schedule.matchups]
    elif precision:
        raise InputError("--until does not apply to a pool; `hands` sets its size")
    else:
        from arena.cardroom.contest import CardRoom

        contest = CardRoom(experiment, entrants, folder)
    agents = {each.name: all_settings(each, folder) for each in entrants.values()}
    resolved |= Lineup.checked({"agents": agents}).model_dump(
        mode="json", include={"agents"}, fallback=repr
    )
    files = contest.files()
    fingerprints = {each.name: fingerprint(each) for each in entrants.values()}
    fingerprints |= {
        file: hashlib.sha256(text.encode()).hexdigest() for file, text in files.items()
    }
    identity = {
        "version": VERSION,
        "experiment": resolved,
        "until": precision and vars(precision),
        "fingerprints": fingerprints,
    }
    text = yaml_text(resolved)
    header = f"# As played by holdem-arena {VERSION}, with every default filled in.\n"
    return _Entry(name, contest, files | {EXPERIMENT_FILE: header + text}, identity)


class _Play:
    """Hands out the units that the log does not hold yet, and takes in their outcomes."""

    def __init__(
        self, contest: Contest, execute: Executor, folder: RunFolder | None, log: bool
    ) -> None:
        self.contest, self.execute = contest, execute
        self.folder = folder if log else None
        self._remarks_folder = folder.folder if folder else None
        self.hands, self.seconds, self._units_in = 0, 0.0, 0
        self._start = time.perf_counter()

    def all_rounds(self) -> None:
        for number, each in enumerate(self.contest.rounds()):
            task = f"Playing on from {self.hands:,} hands" if number else "Playing"
            with progress(task, each.hands) as advance:
                for done in self.execute(self._tasks(each, advance), advance):
                    unit = self._units_in
                    self._take(done.scores)  # first, as it may refuse them
                    keep_remarks(done.remarks, self._remarks_folder)
                    if self.folder:
                        self.folder.keep(unit, done, time.perf_counter() - self._start)
        self.seconds = time.perf_counter() - self._start

    def _take(self, scores: Any) -> None:
        self.contest.add(scores)
        self._units_in += 1

    def _tasks(self, each: Round, advance: Tick) -> Iterator[Task]:
        folder, replaying = self.folder, True
        for unit in each.units:
            earlier = folder.earlier(self._units_in) if folder and replaying else None
            replaying = earlier is not None
            if earlier is not None:
                scores, seconds = earlier
                self._take(scores)
                self._start = time.perf_counter() - seconds
                advance(unit.hands)
            else:
                yield Task(unit, folder.writer.staging_path() if folder else None, self.hands)
            self.hands += unit.hands


def _play_out(
    contest: Contest, folder: RunFolder | None, log: bool, cores: int, cluster: str | None
) -> _Play:
    with ExitStack() as stack:
        with progress("Getting ready"):
            execute = stack.enter_context(open_executor(contest.plan, cores, cluster))
            # These load on first use, pandas inside Arrow, which would be timed as play.
            for library in ["scipy.special", "pandas"] if folder and log else ["scipy.special"]:
                importlib.import_module(library)
        play = _Play(contest, execute, folder, log)
        play.all_rounds()
        return play


def _draw(standings: Standings, folder: Path, tensorboard: bool) -> None:
    from arena.plots.bankroll import write_tensorboard
    from arena.plots.figures import save

    with progress("Drawing bankrolls"):
        for name, figure in standings.figures().items():
            save(figure, folder, name)
        if tensorboard:
            write_tensorboard(standings.rows.get("curves", []), folder / "tensorboard")
