"""Hands imported and exported a second, from files on disk to files on disk."""

import contextlib
import io
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pokerkit import HandHistory

from arena.export.exporting import WRITERS, export_hands
from arena.formats.importing import import_hands
from benchmarks.harness import SCRATCH, Row, rate, real_hands, real_log


def _import(files: list[Path]) -> int:
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        result = import_hands(files, Path(folder, "log"))
    return result.imported + result.duplicates


def _pokerkit_stars(files: list[Path]) -> int:
    """The first 40 hands of each file. pokerkit replays a hand as it reads it."""
    hands = 0
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
        for file in files:
            sample = file.read_text("utf-8-sig", "replace").split("\n\n\n\n", 40)[:40]
            list(HandHistory.from_pokerstars("\n\n\n\n".join(sample)))
            hands += len(sample)
    return hands


def _pokerkit_phh(files: list[Path]) -> int:
    for file in files:
        list(HandHistory.loads(file.read_text()))
    return len(files)


def _export(log: Path, format: str) -> int:
    return export_hands(log, format, SCRATCH / "exported", overwrite=True).exported


def measure() -> Iterator[Row]:
    if folder := real_hands("stars-nl50"):
        files = sorted(folder.rglob("*.txt"))[::3]
        ours, theirs = rate(partial(_import, files)), rate(partial(_pokerkit_stars, files[::3]))
        yield Row("import PokerStars text", ours, "hands/s", "pokerkit", theirs, target=80)
    if folder := real_hands("pluribus"):
        files = sorted(folder.rglob("*.phh"))[::5]
        ours, theirs = rate(partial(_import, files)), rate(partial(_pokerkit_phh, files[::10]))
        yield Row("import PHH", ours, "hands/s", "pokerkit", theirs)
    if folder := real_hands("ipoker"):
        files = sorted(folder.rglob("*.xml"))[::20]
        yield Row("import iPoker XML", rate(partial(_import, files)), "hands/s")
    if log := real_log("stars-nl50"):
        for format in WRITERS:
            yield Row(f"export {format}", rate(partial(_export, log, format), 0.5), "hands/s")
