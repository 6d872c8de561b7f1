"""`export_hands`: from a log to a file that other tools read."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from arena.export import csv_writer, phh_writer, stars_writer
from arena.export.decisions_writer import write_decisions
from arena.export.hand_numbers import fingerprint
from arena.export.layout import Layout
from arena.export.records import Writer
from arena.log.batch import Batch
from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.log.schema import SCHEMA
from arena.util.text_buffer import BUFFER_HANDS
from arena_envs.errors import InputError, refusing_path, suggest
from arena_envs.files import replacing

WRITERS = {"phh": phh_writer.WRITER, "pokerstars": stars_writer.WRITER, "csv": csv_writer.WRITER}
DECISIONS = "decisions"

_SUFFIXES = {name: writer.suffix for name, writer in WRITERS.items()} | {DECISIONS: ".parquet"}
_UNUSED = ("hand_number", "rotation", "learning", "seed", "seat_corrected")


@dataclass(frozen=True)
class ExportResult:
    exported: int  # hands, or else decisions
    file: Path


def export_hands(
    log: str | Path | Log,
    format: str,
    out: str | Path,
    filters: Filters | None = None,
    hero: str | None = None,
    anonymize: bool = False,
    overwrite: bool = False,
) -> ExportResult:
    """Write a log as "phh", "pokerstars", "csv" or "decisions". The file appears only when whole.

    With a `hero`, the only hole cards written are that player's and those that were shown.
    """
    if format not in _SUFFIXES:
        raise InputError(f"--format: {format!r} is unknown; {suggest(format, _SUFFIXES)}")
    log = open_log(log, filters)
    seer = (
        None if hero is None else log.roster.only(log.roster.matching(hero), repr(hero), "--hero")
    )
    name = DECISIONS if format == DECISIONS else "hands"
    file = Path(out, name + _SUFFIXES[format]) if Path(out).is_dir() else Path(out)
    if file.exists() and not file.is_file():
        raise InputError(f"{file}: this is not a regular file")
    if file.exists() and file.stat().st_size and not overwrite:
        raise InputError(f"{file}: this file exists; choose another, or add --overwrite")
    with refusing_path(lambda error: f"{file}: {error.strerror}"):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as stream:
            if format == DECISIONS:
                exported = write_decisions(log, stream, seer, anonymize)
            else:
                heroes = log.heroes if seer is None else [seer]
                hide = seer is not None
                layout = Layout(WRITERS[format], heroes, hide, anonymize, fingerprint(log))
                exported = _write_text(log, WRITERS[format], layout, file, stream)
    return ExportResult(exported, file)


def format_for(file: Path) -> str:
    """The format that a file's name suggests."""
    formats = {suffix: name for name, suffix in _SUFFIXES.items()} | {".phh": "phh"}
    return formats.get(file.suffix.lower(), "pokerstars")


def _write_text(log: Log, writer: Writer, layout: Layout, file: Path, stream: BinaryIO) -> int:
    holds_one_hand = writer is phh_writer.WRITER and file.suffix == ".phh"
    stream.write(writer.header.encode())
    for text in _filled_buffers(log, writer, layout):
        if holds_one_hand and layout.hands_done > 1:
            raise InputError(f"{file}: a .phh file holds one hand; name it .phhs")
        stream.write(bytes(text).partition(b"\n")[2] if holds_one_hand else text)
    return layout.hands_done


def _filled_buffers(log: Log, writer: Writer, layout: Layout) -> Iterator[memoryview]:
    buffer = layout.buffer
    for batch in log.batches([name for name in SCHEMA.names if name not in _UNUSED], "Exporting"):
        if writer is stars_writer.WRITER and batch["decimals"].max() > 2:
            raise InputError(f"{log.folder}: PokerStars text has no amounts below 0.01; use phh")
        for start in range(0, len(batch), BUFFER_HANDS):
            hands, seats, entries = layout.lay_out(
                Batch(batch.table.slice(start, BUFFER_HANDS), log.roster)
            )
            done = 0
            while done < len(hands):
                buffer["size"] = 0
                done = writer.write(buffer, hands, seats, entries, done)
                yield buffer["bytes"][: buffer["size"]].data
