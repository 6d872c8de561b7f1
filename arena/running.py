"""`arena.run`: play an experiment."""

import hashlib
import json
import math
from collections.abc import Mapping
from contextlib import ExitStack, chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.experiment.bundled import find_experiment
from arena.experiment.entrants import all_settings, check_table, enter_agents
from arena.experiment.file import Experiment, Lineup
from arena.runner.conduct import fault_notes
from arena.runner.contest import Contest
from arena.runner.identity import changed_experiment, fingerprint, first_change
from arena.runner.limits import DEFAULT_MAX_HANDS, MAX_WORKERS
from arena.runner.playing import play_out
from arena.runner.run_folder import Matchups, RunFolder, refuse_used
from arena.runner.standings import Standings
from arena.tournament.resuming import resume_tournament
from arena.tournament.schedule import Schedule
from arena.tournament.tournament import Precision, Tournament
from arena.util.progress import progress
from arena.util.user_files import read_yaml
from arena.version import VERSION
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
    allow_changes: bool = False,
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
    if allow_changes and not resume:
        raise InputError("--allow-changes goes with --resume")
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
            folder = RunFolder(home / out)
            stack.callback(folder.writer.close)
            identity = entry.identity | {"log": log}
            if folder.is_new:
                folder.begin(identity, entry.matchups, entry.files)
            else:
                refuse_used(home / out, resume)  # another run may have come before the lock
                _resume(folder, entry.contest, identity, allow_changes)
            if finished := folder.finished():
                finished.folder = Path(out)
                return finished
        try:
            play = play_out(entry.contest, folder, log, workers, cluster)
        except InputError:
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
            standings.write(folder.folder)
        return standings


@dataclass(frozen=True)
class _Entry:
    name: str
    contest: Contest
    files: dict[str, str]
    identity: dict[str, Any]
    matchups: Matchups | None


def _resume(
    folder: RunFolder, contest: Contest, identity: dict[str, Any], allow_changes: bool
) -> None:
    folder.reopen()
    identity = json.loads(json.dumps(identity))  # as it would be stored
    if isinstance(contest, Tournament):
        resume_tournament(folder, contest.schedule, identity, allow_changes)
    elif change := first_change(folder.identity(), identity):
        raise changed_experiment(folder.folder, change)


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
    for key in ("faults", "shared_deals", "session_numbers"):
        if not getattr(experiment, key):
            del resolved[key]  # so that a run from before the key can be resumed
    resolved["name"] = name = experiment.name or name
    contest: Contest
    matchups = None
    if experiment.pool is None:
        schedule = Schedule(experiment, entrants)
        contest = Tournament(schedule, precision)
        resolved["repeats"] = experiment.repeats if precision else schedule.repeats
        matchups = [matchup.names for matchup in schedule.matchups]
        if isinstance(experiment.matchups, list):
            resolved["matchups"] = matchups
    elif precision:
        raise InputError("--until does not apply to a pool; `hands` sets its size")
    else:
        from arena.cardroom.contest import CardRoom

        contest = CardRoom(experiment, entrants, folder)
        if experiment.pool.like:  # the keys that are left out come from the log
            resolved["table"] = experiment.table.model_dump(mode="json", exclude_unset=True)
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
    return _Entry(name, contest, files, identity, matchups)


def _draw(standings: Standings, folder: Path, tensorboard: bool) -> None:
    from arena.plots.bankroll_files import write_pictures, write_tensorboard

    curves = standings.rows.get("curves", [])
    with progress("Drawing bankrolls"):
        write_pictures(curves, folder)
        if tensorboard:
            write_tensorboard(curves, folder / "tensorboard")
