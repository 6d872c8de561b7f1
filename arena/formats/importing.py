"""`import_hands`: from the folder that a poker client wrote to a log."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from arena.formats import duplicates
from arena.formats.check.drafts import check_hands
from arena.formats.check.packing import Packed
from arena.formats.clock import find_zone
from arena.formats.decoding import find_encoding
from arena.formats.doubts import OTHER_STACKS, Doubts
from arena.formats.draft import Draft, HandError, Refusal
from arena.formats.site import NOT_A_HISTORY, ReadOptions, all_sites
from arena.formats.sources import find_files, read_file
from arena.log.manifest import MANIFEST, RUN_FILE
from arena.log.reader import open_log
from arena.log.writer import LogWriter
from arena.util.progress import progress
from arena_envs.errors import InputError

BATCH_HANDS = 4096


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
        with progress("Importing", size) as advance, _collecting_seldom():
            for path in files:
                for file, found in read_file(ReadOptions(path, zone, game_file), encoding, advance):
                    if not isinstance(found, Refusal):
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


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A batch of drafts holds no garbage, and searching it for some costs a fifth of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], 50 * BATCH_HANDS))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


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
        self._waiting: list[Draft | Packed] = []
        self._files: list[Path] = []  # of each hand that is waiting
        self._sessions: list[int] = []  # likewise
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

    def add(self, file: Path, found: Draft | Packed) -> None:
        # Each file is a session, and so is a folder of files with one hand each.
        if file is not self._file:
            sitting = file.parent if file.suffix == ".phh" else file
            self._session += sitting != self._sitting
            self._file, self._sitting = file, sitting
            source = found.site if isinstance(found, Draft) else found.columns["site"][0]
            self.doubts.note_file(file, source)
        self.doubts.note_damage(file, found.damaged_names)
        self._waiting.append(found)
        count = 1 if isinstance(found, Draft) else len(found)
        self._files += [file] * count
        self._sessions += [self._session] * count
        if len(self._files) >= BATCH_HANDS:
            self._check_waiting()

    def skip(self, file: Path, refusal: Refusal) -> None:
        reason = f"{refusal.reason}: {refusal.detail}" if refusal.detail else refusal.reason
        self.result.skipped.append(Skipped(str(file), refusal.line, reason))

    def _check_waiting(self) -> None:
        batch, packed, refusals = check_hands(self._waiting, self._sessions)
        files, self._waiting, self._files, self._sessions = self._files, [], [], []
        for index, refusal in refusals.items():
            self.skip(files[index], refusal)
        if not len(batch):
            return
        writer, sound = self.open(), packed.unrefused()
        is_new, conflicts = self._seen.add(batch)
        for index in compress(sound, conflicts.tolist()):
            detail = f"hand {packed.columns['hand_id'][index]} came before with other stacks"
            self.skip(files[index], packed.refuse(index, HandError(OTHER_STACKS, detail)))
        new = batch.where(is_new)
        if len(new) and writer.manifest.parts:
            _refuse_a_run(self._out)
        writer.add(new)
        sites, owners, zones = (
            [packed.columns[name][index] for index in sound]
            for name in ("site", "owner", "unknown_zone")
        )
        for site, owner in dict.fromkeys(zip(sites, owners, strict=True)):
            writer.add_heroes(site, [owner] if owner else [])
        self.result.imported += len(new)
        self.result.duplicates += len(batch) - len(new) - int(conflicts.sum())
        self.doubts.note_hands(sites, zones, new)

    def commit(self) -> None:
        if self._waiting:
            self._check_waiting()
        if self._writer is not None:
            self._writer.commit()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
