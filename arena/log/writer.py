"""Adding hands to a log, so that a crash at any moment leaves a whole one."""

import shutil
import uuid
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

import filelock

from arena.log.batch import Batch
from arena.log.manifest import HANDS, MANIFEST, Manifest
from arena.log.parts import PartWriter, StagedPart, in_time_order
from arena_envs.errors import InputError

PART_HANDS = 1 << 17
LOCK = ".lock"


class LogWriter:
    """The one writer of a log, new or existing. Nothing that it is given counts until `commit`.

    As a context manager it commits on success, and on an error drops what was not committed.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._staging = self.folder / ".staging"
        if self.folder.is_file():
            raise InputError(f"{folder}: this is a file, and a log is a folder")
        is_new = not (self.folder / MANIFEST).exists()
        if is_new and holds_files(self.folder):
            raise InputError(f"{folder}: this folder holds other files; choose a new one")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = filelock.FileLock(self.folder / LOCK, thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f"{folder}: another process is writing to this log") from None
        self._staged: list[StagedPart] = []
        self._waiting: list[Batch] = []
        try:
            if not (self.folder / MANIFEST).exists():
                Manifest().write(self.folder)
            self.manifest = Manifest.read(self.folder)
            self._clear_leftovers()
        except BaseException:
            self._lock.release()
            raise

    def _clear_leftovers(self) -> None:
        """A writer that was killed may have left files that the manifest never got."""
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir()
        (self.folder / HANDS).mkdir(exist_ok=True)
        number = len(self.manifest.parts)
        while (leftover := self.folder / HANDS / _part_name(number)).exists():
            leftover.unlink()
            number += 1

    def staging_path(self) -> Path:
        """A place for a worker to write a part."""
        return self._staging / uuid.uuid4().hex

    def add(self, batch: Batch) -> None:
        """Take hands in any order."""
        self._waiting.append(batch)
        if sum(map(len, self._waiting)) >= PART_HANDS:
            self._write_waiting()

    def add_staged(self, staged: StagedPart) -> None:
        self._staged.append(staged)

    def add_heroes(self, source: str, names: Iterable[str]) -> None:
        """Note whose files these hands came from."""
        heroes = [*self.manifest.heroes, *((source, name) for name in names)]
        self.manifest.heroes = list(dict.fromkeys(heroes))

    def _write_waiting(self) -> None:
        tables, self._waiting = [batch.table for batch in self._waiting if len(batch)], []
        if tables:
            before = self.manifest.hands + sum(staged.part.hands for staged in self._staged)
            with PartWriter(self.staging_path(), before) as part:
                part.add(Batch(in_time_order(tables)))
            self.add_staged(part.staged())

    def commit(self) -> None:
        self._write_waiting()
        parts, players = list(self.manifest.parts), dict.fromkeys(self.manifest.players)
        for staged in self._staged:
            parts.append(replace(staged.part, file=_part_name(len(parts))))
            staged.path.replace(self.folder / HANDS / parts[-1].file)
            players |= dict.fromkeys(staged.players)
        grown = Manifest(parts, list(players), self.manifest.heroes)
        grown.write(self.folder)
        self.manifest, self._staged = grown, []

    def close(self) -> None:
        """Stop writing, and drop what was not committed."""
        if self._lock.is_locked:
            shutil.rmtree(self._staging, ignore_errors=True)
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self.commit()
        finally:
            self.close()


def holds_files(folder: Path) -> bool:
    return folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir())


def _part_name(number: int) -> str:
    return f"part-{number:06}.parquet"
