"""The folder of a run: its log, what it was run from, and what resuming needs."""

import contextlib
import hashlib
import inspect
import json
import shlex
import shutil
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from arena.experiment.entrants import Entrant
from arena.log.manifest import HANDS, MANIFEST, RUN_FILE, Manifest
from arena.log.reader import open_log
from arena.log.writer import LOCK, LogWriter, holds_files
from arena.runner.contest import Done
from arena.runner.remarks import FAULTS_FOLDER, OUTPUT_FOLDER
from arena.runner.standings import RESULTS_FILE, Standings
from arena_envs.agent.contract import CompiledBlueprint
from arena_envs.agent.outside.program import ProgramBlueprint
from arena_envs.errors import InputError
from arena_envs.files import synced, write_whole

EXPERIMENT_FILE = "experiment.yaml"


def fingerprint(entrant: Entrant) -> str:
    """A hash of what an agent is beyond its settings: the user's code, and loaded tables."""
    digest = hashlib.sha256()
    if isinstance(blueprint := entrant.blueprint, CompiledBlueprint):
        for record in (each for each in (blueprint.params, blueprint.memory) if each is not None):
            for name in record.dtype.names:
                digest.update(np.asarray(record[name]).tobytes())
    if isinstance(blueprint, ProgramBlueprint):
        for path in blueprint.program.files():
            with path.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    for value in (entrant.agent_type, *entrant.settings.values()):
        module, colon, _ = str(value).partition(":")
        for name in _with_helpers(module.removesuffix(".py").replace("/", ".")) if colon else ():
            file = getattr(sys.modules.get(name), "__file__", None)
            if file and Path(file).is_file():
                digest.update(Path(file).read_bytes())
    return digest.hexdigest()


def _with_helpers(module: str) -> list[str]:
    """A module, and those of the user's own from which it draws code."""
    users, found = cloudpickle.list_registry_pickle_by_value(), [module]
    for name in found:
        for value in list(getattr(sys.modules.get(name), "__dict__", {}).values()):
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            if home in users and home not in found:
                found.append(home)
    return sorted(found)


def refuse_used(folder: Path, resume: bool) -> None:
    if not holds_files(folder) or (resume and (folder / RUN_FILE).is_file()):
        return
    if resume and (folder / MANIFEST).is_file() and not Manifest.read(folder).parts:
        return  # it was stopped before its first hand
    advice = "choose another --out" + ", or add --resume" * (folder / RUN_FILE).is_file()
    raise InputError(f"{folder}: this folder is not empty, and is never overwritten; {advice}")


def _identity_in(folder: Path) -> Any:
    try:
        return json.loads((folder / RUN_FILE).read_bytes())
    except ValueError as error:
        raise InputError(f"{folder / RUN_FILE}: damaged ({error})") from None


def repeat_command(folder: Path) -> str:
    """The command that plays a run's hands again from its resolved experiment file."""
    until = _identity_in(folder).get("until")
    options = f" --until {until['width']:g} --max-hands {until['max_hands']}" if until else ""
    return f"arena run {EXPERIMENT_FILE}{options} --out {shlex.quote(folder.resolve().name)}"


class RunFolder:
    """Holds the log's lock. `identity` is all that must not change for a run to be resumed."""

    def __init__(
        self, folder: Path, identity: dict[str, Any], files: Mapping[str, str], resume: bool
    ) -> None:
        self.folder, self._checkpoints = folder, folder / "checkpoints"
        self._made_folder = not folder.exists()
        self._own_files: list[str] = []
        self.writer = LogWriter(folder)
        try:
            if (folder / RUN_FILE).exists():
                refuse_used(folder, resume)
                self._refuse_changed(json.loads(json.dumps(identity)))
                open_log(folder).verify()
            else:
                for name, text in files.items():
                    write_whole(folder / name, text)
                write_whole(folder / RUN_FILE, json.dumps(identity, indent=1))
                self._own_files = [RUN_FILE, *files, MANIFEST]
        except BaseException:
            self.writer.close()
            raise

    def _refuse_changed(self, identity: dict[str, Any]) -> None:
        if change := _first_change(_identity_in(self.folder), identity, ()):
            raise InputError(f"{self.folder}: cannot resume a changed experiment: {change}")

    def finished(self) -> Standings | None:
        return Standings.read(self.folder) if (self.folder / RESULTS_FILE).exists() else None

    def earlier(self, unit: int) -> tuple[NDArray[Any], float] | None:
        """The scores of a unit that is in the log already, and the seconds played until then."""
        if unit >= len(self.writer.manifest.parts):
            return None
        try:
            with np.load(self._checkpoint(unit)) as stored:
                return stored["scores"], float(stored["seconds"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            raise InputError(f"{self._checkpoint(unit)}: missing or damaged") from None

    def keep(self, unit: int, done: Done, seconds: float) -> None:
        if done.staged is not None:
            self._checkpoints.mkdir(exist_ok=True)
            with synced(self._checkpoint(unit)) as file:
                np.savez(file, scores=done.scores, seconds=seconds)
            self.writer.add_staged(done.staged)
            self.writer.commit()

    def finish(self, standings: Standings) -> None:
        standings.write(self.folder)
        shutil.rmtree(self._checkpoints, ignore_errors=True)

    def withdraw_if_empty(self) -> None:
        """Undo a new run that kept no hand, so that the mended one can have its name."""
        if self._own_files and not self.writer.manifest.parts:
            with contextlib.suppress(OSError):
                for name in self._own_files:
                    (self.folder / name).unlink()
                for name in (OUTPUT_FOLDER, FAULTS_FOLDER):
                    shutil.rmtree(self.folder / name, ignore_errors=True)
                (self.folder / HANDS).rmdir()
                self.writer.close()
                if self._made_folder:
                    (self.folder / LOCK).unlink(missing_ok=True)
                    self.folder.rmdir()

    def _checkpoint(self, unit: int) -> Path:
        return self._checkpoints / f"{unit:06}.npz"


def _first_change(before: Any, now: Any, place: tuple[str, ...]) -> str | None:
    if isinstance(before, dict) and isinstance(now, dict) and list(before) == list(now):
        changes = (_first_change(before[key], now[key], (*place, key)) for key in now)
        return next(filter(None, changes), None)
    if json.dumps(before) == json.dumps(now):
        return None
    if place[:1] == ("fingerprints",):
        return f"the code or the file behind {'.'.join(place[1:])!r} is different"
    return (
        f"{'.'.join(place).removeprefix('experiment.')} was {before!r:.80} and is now {now!r:.80}"
    )
