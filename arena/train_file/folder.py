"""A training's folder, which keeps its settings so that no other training overwrites it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from arena.log.writer import holds_files
from arena_envs.errors import InputError, refusing_path
from arena_envs.files import write_whole
from arena_envs.settings import Settings

_SETTINGS_FILE = "training.json"
_LOCK = ".lock"


@contextmanager
def training_in(
    out: Path, fixed: dict[str, Any], parameters: Settings, resume: bool
) -> Iterator[None]:
    """Hold the folder for this block. `fixed` is what a resumed training may not change."""
    made_folder, was_empty = not out.exists(), not holds_files(out)
    if (before := _claim(out, fixed)) is not None:
        if not resume:
            raise InputError(
                f"{out} already holds a training; add --resume, or choose a new folder"
            )
        _refuse_changes(out, before, fixed, parameters)
    try:
        with filelock.FileLock(out / _LOCK, blocking=False):
            yield
    except filelock.Timeout:
        raise InputError(f"{out}: another process is training in this folder") from None
    except InputError:
        if was_empty and not any(out.rglob("agent.npz")):
            _withdraw(out, made_folder)
        raise


def _claim(out: Path, fixed: dict[str, Any]) -> dict[str, Any] | None:
    """Make `out` this training's folder, or else give the settings of the one that it holds."""
    record = out / _SETTINGS_FILE
    with refusing_path(lambda error: f"{out}: cannot be used as a folder: {error.strerror}"):
        if not record.exists():
            if holds_files(out):
                raise InputError(f"{out}: this folder holds other files; choose a new one")
            out.mkdir(parents=True, exist_ok=True)
            write_whole(record, json.dumps(fixed, indent=1))
            return None
        stored = record.read_bytes()
    try:
        before = json.loads(stored)
        return {**before, "train": {**before["train"]}}
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{record} is damaged; choose a new folder") from None


def _refuse_changes(
    out: Path, before: dict[str, Any], fixed: dict[str, Any], parameters: Settings
) -> None:
    # A key that is newer than the folder had its default there.
    defaults = fixed["train"].keys() - parameters.model_dump(exclude_defaults=True).keys()
    before["train"] = {key: fixed["train"][key] for key in defaults} | before["train"]
    if changed := [key for key in fixed if fixed[key] != before.get(key)]:
        record = out / _SETTINGS_FILE
        raise InputError(f"cannot resume {out}: `{changed[0]}` is not as it is in {record}")


def _withdraw(out: Path, made_folder: bool) -> None:
    """Undo a new training that learnt nothing, so that the mended one can have its name."""
    for folder in ("tensorboard", "log", *(each.name for each in out.glob("seed-*"))):
        shutil.rmtree(out / folder, ignore_errors=True)
    for file in (_SETTINGS_FILE, _LOCK):
        (out / file).unlink(missing_ok=True)
    if made_folder and not any(out.iterdir()):
        out.rmdir()
