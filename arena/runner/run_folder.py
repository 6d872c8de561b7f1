"""The folder of a run: its log, what it was run from, and what resuming needs."""

import contextlib
import json
import shlex
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from arena.log.manifest import HANDS, MANIFEST, RUN_FILE, Manifest
from arena.log.reader import open_log
from arena.log.writer import LOCK, LogWriter, holds_files
from arena.runner.checkpoints import read_checkpoint, write_checkpoint
from arena.runner.contest import Done
from arena.runner.pruning import adopt_draft, draft_pruned, finish_pruning
from arena.runner.remarks import FAULTS_FOLDER, OUTPUT_FOLDER, remove_remarks
from arena.runner.standings import RESULTS_FILE, Standings
from arena.util.user_files import yaml_text
from arena.version import VERSION
from arena_envs.errors import InputError
from arena_envs.files import write_whole

EXPERIMENT_FILE = "experiment.yaml"

Matchups: TypeAlias = list[list[str]]


class Pruned(NamedTuple):
    """The log's first `kept_units` are from before a change of agents, and belong to no round."""

    kept_units: int = 0
    removed_hands: int = 0  # whose ids are not used again


def refuse_used(folder: Path, resume: bool) -> None:
    if not holds_files(folder) or (resume and (folder / RUN_FILE).is_file()):
        return
    if resume and (folder / MANIFEST).is_file() and not Manifest.read(folder).parts:
        return  # it was stopped before its first hand
    advice = "choose another --out" + ", or add --resume" * (folder / RUN_FILE).is_file()
    raise InputError(f"{folder}: this folder is not empty, and is never overwritten; {advice}")


def _stored_in(folder: Path) -> Any:
    try:
        return json.loads((folder / RUN_FILE).read_bytes())
    except ValueError as error:
        raise InputError(f"{folder / RUN_FILE}: damaged ({error})") from None


def repeat_command(folder: Path) -> str:
    """The command that plays a run's hands again from its resolved experiment file."""
    until = _stored_in(folder).get("until")
    options = f" --until {until['width']:g} --max-hands {until['max_hands']}" if until else ""
    return f"arena run {EXPERIMENT_FILE}{options} --out {shlex.quote(folder.resolve().name)}"


class RunFolder:
    """Holds the log's lock.

    RUN_FILE has the run's identity, a tournament's matchups, and what the last pruning left.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._made_folder = not folder.exists()
        self._own_files: list[str] = []
        self.writer = LogWriter(folder)

    @property
    def is_new(self) -> bool:
        return not (self.folder / RUN_FILE).exists()

    def begin(
        self, identity: dict[str, Any], matchups: Matchups | None, files: Mapping[str, str]
    ) -> None:
        files = {**files, **_description(identity, matchups, Pruned())}
        for name, text in files.items():
            write_whole(self.folder / name, text)
        self._own_files = [*files, MANIFEST]

    def reopen(self) -> None:
        finish_pruning(self.folder)
        self.writer.manifest = Manifest.read(self.folder)
        open_log(self.folder).verify()

    def identity(self) -> dict[str, Any]:
        stored = _stored_in(self.folder)
        return {key: stored[key] for key in stored if key not in ("matchups", "pruned")}

    def matchups(self) -> Matchups | None:
        matchups: Matchups | None = _stored_in(self.folder).get("matchups")
        return matchups

    def pruned(self) -> Pruned:
        return Pruned(**_stored_in(self.folder).get("pruned", {}))

    def prune(
        self,
        stays: Callable[[int], bool],
        agents: Iterable[str],
        identity: dict[str, Any],
        matchups: Matchups,
    ) -> None:
        """Keep only the sessions that stay, for a run in which these agents have changed."""
        kept = draft_pruned(self.folder, stays)
        removed = self.pruned().removed_hands + self.writer.manifest.hands - kept.hands
        remove_remarks(agents, self.folder)
        adopt_draft(self.folder, _description(identity, matchups, Pruned(len(kept.parts), removed)))
        self.writer.manifest = kept

    def finished(self) -> Standings | None:
        return Standings.read(self.folder) if (self.folder / RESULTS_FILE).exists() else None

    def earlier(self, unit: int) -> tuple[NDArray[Any], float, int] | None:
        """For a part of the log: its scores, the seconds played until then, and its hands."""
        parts = self.writer.manifest.parts
        if unit >= len(parts):
            return None
        return *read_checkpoint(self.folder, unit), parts[unit].hands

    def keep(self, unit: int, done: Done, seconds: float) -> None:
        if done.staged is not None:
            write_checkpoint(self.folder, unit, done.scores, seconds)
            self.writer.add_staged(done.staged)
            self.writer.commit()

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


def _description(
    identity: dict[str, Any], matchups: Matchups | None, pruned: Pruned
) -> dict[str, str]:
    """RUN_FILE comes last, since it marks a run as begun."""
    header = f"# As played by holdem-arena {VERSION}, with every default filled in.\n"
    stored = identity | {"matchups": matchups, "pruned": pruned._asdict()}
    return {
        EXPERIMENT_FILE: header + yaml_text(identity["experiment"]),
        RUN_FILE: json.dumps(stored, indent=1),
    }
