"""Taking sessions out of a run's folder, so that a crash at any moment loses no other hand.

What stays is copied to a draft, and one rename makes the draft count. From then on, whoever opens
the folder finishes moving its files into place.
"""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.manifest import HANDS, Manifest
from arena.log.parts import PartWriter
from arena.log.schema import NAME_PATHS, SCHEMA
from arena.log.writer import LogWriter
from arena.runner.checkpoints import CHECKPOINTS, read_checkpoint, write_checkpoint
from arena.runner.standings import RESULTS_FILE
from arena.util.progress import progress
from arena_envs.files import write_whole

_DRAFT = ".pruning"
_PRUNED = ".pruned"
_OUTDATED = (RESULTS_FILE, "bankroll*.png", "tensorboard")


def draft_pruned(folder: Path, stays: Callable[[int], bool]) -> Manifest:
    """Copy the hands and scores of the sessions that stay. Hands keep their ids."""
    draft = folder / _DRAFT
    manifest = Manifest.read(folder)
    with LogWriter(draft) as writer, progress("Keeping what stands", manifest.hands) as advance:
        (draft / CHECKPOINTS).mkdir()
        kept_parts = 0
        for unit, part in enumerate(manifest.parts):
            scores, seconds = read_checkpoint(folder, unit)
            scores = scores[[stays(int(session)) for session in scores["session"]]]
            if len(scores):
                with PartWriter(writer.staging_path(), 0) as copy:
                    _copy_hands(folder / HANDS / part.file, scores["session"], copy)
                writer.add_staged(copy.staged())
                write_checkpoint(draft, kept_parts, scores, seconds)
                kept_parts += 1
            advance(part.hands)
    return writer.manifest


def _copy_hands(path: Path, sessions: NDArray[Any], copy: PartWriter) -> None:
    with pq.ParquetFile(path, read_dictionary=NAME_PATHS) as file:
        for group in range(file.num_row_groups):
            batch = Batch(file.read_row_group(group).cast(SCHEMA))
            copy.add(batch.where(np.isin(batch["session"], sessions)))


def adopt_draft(folder: Path, files: Mapping[str, str]) -> None:
    """Make the draft the run's log, with these files beside it."""
    for name, text in files.items():
        write_whole(folder / _DRAFT / name, text)
    (folder / _DRAFT).rename(folder / _PRUNED)
    finish_pruning(folder)


def finish_pruning(folder: Path) -> None:
    """Each step can be done again, in case this too is interrupted."""
    _remove(folder / _DRAFT)
    if not (folder / _PRUNED).is_dir():
        return
    for pattern in _OUTDATED:
        for path in folder.glob(pattern):
            _remove(path)
    for path in sorted((folder / _PRUNED).glob("[!.]*")):  # not the draft's own lock
        if path.is_dir():
            _remove(folder / path.name)
        path.replace(folder / path.name)
    _remove(folder / _PRUNED)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
