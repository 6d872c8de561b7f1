"""`import_hands`: from the folder that a poker client wrote to a log."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from arena.formats import duplicates
from arena.formats.check.drafts import check_hands
from arena.formats.clock import find_zone
from arena.formats.decoding import find_encoding
from arena.formats.doubts import OTHER_STACKS, Doubts
from arena.formats.draft import Draft, Refusal
from arena.formats.site import NOT_A_HISTORY, ReadOptions, all_sites
from arena.formats.sources import find_files, read_file
from arena.log.manifest import MANIFEST, RUN_FILE
from arena.log.reader import open_log
from arena.log.writer import LogWriter
from arena.util.progress import progress
from arena_envs.errors import InputError

BATCH_HANDS = 2048


class Skipped(NamedTuple):
    """A hand or a file that was left out. `reason` is `cause`, with the particulars after it."""

    file: str
    line: int
    reason: str

    @property
    def cause(self) -> str:
        return self.reason.partition(": ")[0]


@dataclass
class ImportResult:
    """`ignored` lists the stray files that neither name nor content marks as hand histories."""

    imported: int = 0
    duplicates: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def causes(self) -> dict[str, int]:
        """How many were skipped for each cause, the commonest first."""
        return dict(Counter(skip.cause for skip in self.skipped).most_common())


def import_hands(
    paths: str | Path | Iterable[str | Path],
    out: str | Path,
    time_zone: str = "UTC",
    encoding: str = "utf-8",
    game: str | Path | None = None,
) -> ImportResult:
    """Add the no-limit hold'em cash hands in these files and folders to the log `out`.

    Every hand is replayed through the engine, and those that the log holds already are passed
    over. `time_zone` is the clock of files that do not name theirs, such as iPoker's.
    `encoding` is that of files with neither a byte-order mark nor an XML declaration.
    `game` is an ACPC game definition, for logs that state no stacks or blinds.
    """
    named = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    zone = find_zone(time_zone)
    if zone is None:
        raise InputError(f"--time-zone: {time_zone!r} is unknown; give one such as Europe/Berlin")
    encoding = find_encoding(encoding)
    game_file = None if game is None else Path(game)
    if game_file and not game_file.is_file():
        raise InputError(f"--game: {game_file}: no such file")
    files, alone = find_files(named), set(named)
    size = sum(file.stat().st_size for file in files if file.is_file())
    job = _Import(Path(out))
    try:
        if Path(out, MANIFEST).exists():
            job.open()
        with progress("Importing", size) as advance:
            for path in files:
                for file, found in read_file(ReadOptions(path, zone, game_file), encoding, advance):
                    if isinstance(found, Draft):
                        job.add(file, found)
                    elif file in alone or not _is_stray(file, found):
                        job.skip(file, found)
                    else:
                        job.result.ignored.append(str(file))
            job.commit()
    finally:
        job.close()
    job.result.skipped.sort()
    job.result.warnings = job.doubts.warnings((s.file, s.cause) for s in job.result.skipped)
    if not job.result.imported and not job.result.duplicates:
        raise InputError(_why_nothing(named, job.result))
    return job.result


def _is_stray(file: Path, refusal: Refusal) -> bool:
    is_named_as_one = any(file.suffix.lower() in site.suffixes for site in all_sites())
    return refusal.reason == NOT_A_HISTORY and not is_named_as_one


def _refuse_a_run(folder: Path) -> None:
    """Its results would no longer describe its hands."""
    if (folder / RUN_FILE).exists():
        raise InputError(f"{folder}: `arena run` wrote this log; import into another folder")


def _why_nothing(named: list[Path], result: ImportResult) -> str:
    if not result.skipped:
        return f"{', '.join(map(str, named[:3]))}: no hand histories were found here"
    first = next((s for s in result.skipped if s.cause != NOT_A_HISTORY), result.skipped[0])
    counts = ", ".join(f"{count:,} {cause}" for cause, count in result.causes.items())
    summary = f" ({counts})" if len(result.skipped) > 1 else ""
    return f"no hand could be imported{summary}: {first.file}, line {first.line}: {first.reason}"


class _Import:
    """One import under way. A new log is not made until there is a hand to put in it."""

    def __init__(self, out: Path) -> None:
        self.result = ImportResult()
        self.doubts = Doubts()
        self._out = out
        self._writer: LogWriter | None = None
        self._seen = duplicates.SeenHands()
        self._waiting: list[tuple[Path, Draft]] = []
        self._session = -1
        self._file: Path | None = None
        self._sitting: Path | None = None

    def open(self) -> LogWriter:
        """Take the log's lock, and only then learn what it holds."""
        if self._writer is None:
            self._writer = LogWriter(self._out)
            for batch in open_log(self._out).batches([*duplicates.COLUMNS, "session"]):
                self._seen.add_stored(batch)
                self._session = max(self._session, int(batch["session"].max()))
        return self._writer

    def add(self, file: Path, draft: Draft) -> None:
        # Each file is a session, and so is a folder of files with one hand each.
        if file is not self._file:
            sitting = file.parent if file.suffix == ".phh" else file
            self._session += sitting != self._sitting
            self._file, self._sitting = file, sitting
            self.doubts.note_file(file, draft.site)
        draft.session = self._session
        if draft.second_reading:
            draft.second_reading.session = self._session
        if draft.damaged_names:
            self.doubts.note_damage(file, draft)
        self._waiting.append((file, draft))
        if len(self._waiting) >= BATCH_HANDS:
            self._check_waiting()

    def skip(self, file: Path, refusal: Refusal) -> None:
        reason = f"{refusal.reason}: {refusal.detail}" if refusal.detail else refusal.reason
        self.result.skipped.append(Skipped(str(file), refusal.line, reason))

    def _check_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        batch, sound, refusals = check_hands([draft for _, draft in waiting])
        for index, refusal in refusals.items():
            self.skip(waiting[index][0], refusal)
        if not sound:
            return
        writer = self.open()
        is_new, conflicts = self._seen.add(batch)
        if conflicts.any():
            checked = [hand for index, hand in enumerate(waiting) if index not in refusals]
            for file, draft in compress(checked, conflicts):
                detail = f"hand {draft.hand_id} came before with other stacks, and that is kept"
                self.skip(file, Refusal(draft.line, OTHER_STACKS, detail))
        new = batch.where(is_new)
        if len(new) and writer.manifest.parts:
            _refuse_a_run(self._out)
        writer.add(new)
        for site, owner in dict.fromkeys((d.site, d.owner) for d in sound if d.owner in d.names):
            writer.add_heroes(site, [owner])
        self.result.imported += len(new)
        self.result.duplicates += len(batch) - len(new) - int(conflicts.sum())
        self.doubts.note_hands(sound, new)

    def commit(self) -> None:
        if self._waiting:
            self._check_waiting()
        if self._writer is not None:
            self._writer.commit()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
