"""Writing a file so that a crash leaves the old one or the new, never a part."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def naming(path: Path | str, staged: Path | None = None) -> Iterator[None]:
    """A failed write names no file, or the one `staged` in its place. Make it name `path`."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename in (None, staged and str(staged)):
            error.filename = str(path)
        raise


@contextmanager
def synced(path: Path) -> Iterator[BinaryIO]:
    """A new file whose bytes are on the disk by the end of the block."""
    with naming(path), path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` in one step, if the block ends without an error."""
    staged = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with naming(path, staged):
            with synced(staged) as file:
                yield file
            staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
