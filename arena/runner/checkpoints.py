"""The scores of each unit in a run's log, from which resuming works the results out again."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.errors import InputError
from arena_envs.files import synced

CHECKPOINTS = "checkpoints"


def write_checkpoint(folder: Path, unit: int, scores: NDArray[Any], seconds: float) -> None:
    """`seconds` are those played until then."""
    (folder / CHECKPOINTS).mkdir(exist_ok=True)
    with synced(_path(folder, unit)) as file:
        np.savez_compressed(file, scores=scores, seconds=seconds)


def read_checkpoint(folder: Path, unit: int) -> tuple[NDArray[Any], float]:
    try:
        with np.load(_path(folder, unit)) as stored:
            return stored["scores"], float(stored["seconds"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{_path(folder, unit)}: missing or damaged") from None


def _path(folder: Path, unit: int) -> Path:
    return folder / CHECKPOINTS / f"{unit:06}.npz"
